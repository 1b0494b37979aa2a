import { createBatcher } from '../../platform/batcher';
import { outbound, OutboundError } from '../../platform/network/outbound';
import type { Platform } from '../../platform/platform';
import { repeat } from '../../platform/repeat';
import { registrySettings } from '../settings';
import { MISSED_PROBES } from './breaker';
import { judgeInstances } from './watch';

const AT_ONCE = 128;
const MAX_WAIT_MS = 5000;

interface Target {
  id: string;
  endpoint: string;
  probeUrl: string | null;
}

export interface ProbeResult {
  id: string;
  /** Null for a good probe. */
  error: string | null;
}

/** Claiming by moving `probedAt` means that each instance is probed by one worker in each interval. */
async function claimDue(platform: Platform, limit: number): Promise<Target[]> {
  const { rows } = await platform.pool.query<Target>({
    name: 'claim-probes',
    text: `
      UPDATE "Instance" SET "probedAt" = now() WHERE id IN (
        SELECT i.id FROM "Instance" i
        WHERE (NOT serverless OR state = 'open') AND "probedAt" <= now() - make_interval(secs => $1)
          AND EXISTS (
            SELECT FROM "AgentVersion" v JOIN "Capability" c ON c."versionId" = v.id
            WHERE v.id = i."versionId" AND v.status <> 'retired' AND NOT c.withdrawn)
        ORDER BY "probedAt" LIMIT $2 FOR UPDATE OF i SKIP LOCKED
      ) RETURNING id, endpoint, "probeUrl"`,
    values: [registrySettings(platform).probeSeconds, limit],
  });
  return rows;
}

/** A probe carries no credential and starts no work. Being turned away still shows that someone is there. */
async function probe(
  platform: Platform,
  { endpoint, probeUrl }: Target,
  signal: AbortSignal,
): Promise<string | null> {
  try {
    const { status } = await outbound(platform, {
      url: probeUrl ?? endpoint,
      headers: { accept: 'application/json', 'a2a-version': '1.0' },
      signal,
      onChunk: (_chunk, headers) => String(headers['content-type']).startsWith('text/event-stream'),
    });
    // An endpoint need not answer GET, but a card that was there must still be.
    const isMiss = probeUrl ? status >= 500 || status === 404 : status >= 500 && status !== 501;
    return isMiss ? `It answered with HTTP ${status}.` : null;
  } catch (error) {
    if (error instanceof OutboundError) return error.message;
    throw error;
  }
}

async function recordProbes(platform: Platform, results: ProbeResult[]): Promise<void> {
  const { rows } = await platform.pool.query<{ id: string; inDoubt: boolean }>(
    `UPDATE "Instance" i SET
       "probeError" = r.error,
       "missedProbes" = CASE WHEN r.error IS NULL THEN 0 ELSE "missedProbes" + 1 END,
       "goodProbes" = CASE WHEN r.error IS NULL THEN "goodProbes" + 1 ELSE 0 END
     FROM unnest($1::uuid[], $2::text[]) AS r(id, error) WHERE i.id = r.id
     RETURNING i.id, state <> 'healthy' OR "missedProbes" >= $3 AS "inDoubt"`,
    [results.map(({ id }) => id), results.map(({ error }) => error), MISSED_PROBES],
  );
  await judgeInstances(
    platform,
    rows.filter(({ inDoubt }) => inDoubt).map(({ id }) => id),
  );
}

export function startProbes(platform: Platform): void {
  const intervalMs = registrySettings(platform).probeSeconds * 1000;
  const underWay = new Map<AbortController, Promise<void>>();
  let closed = false;
  let backlog = false;
  const record = createBatcher<ProbeResult, void>({ maxSize: AT_ONCE }, async (results) => {
    await recordProbes(platform, results);
    return results.map(() => undefined);
  });

  async function run(target: Target, controller: AbortController): Promise<void> {
    const timer = setTimeout(() => controller.abort(), MAX_WAIT_MS);
    try {
      const error = await probe(platform, target, controller.signal);
      if (!closed) await record({ id: target.id, error });
    } catch (err) {
      platform.log.error({ err }, 'A probe could not be recorded');
    } finally {
      clearTimeout(timer);
      underWay.delete(controller);
      if (backlog && underWay.size <= AT_ONCE / 2) again();
    }
  }

  platform.closers.add(() => {
    closed = true;
    for (const controller of underWay.keys()) controller.abort();
    return Promise.all(underWay.values());
  });
  // Probes are not awaited here, so that an instance that hangs does not hold up the others.
  const again = repeat(platform, 'probes', Math.min(intervalMs / 5, 1000), async () => {
    const free = AT_ONCE - underWay.size;
    const due = await claimDue(platform, free);
    backlog = due.length === free;
    for (const target of due) {
      const controller = new AbortController();
      underWay.set(controller, run(target, controller));
    }
  });
}
