import { demand, type Caller } from '../../access/caller';
import { VITALS_KEPT_MS, vitalsSchema, type Health, type Vitals } from '../../domain/agent-health';
import { notFound } from '../../domain/errors';
import type { Platform } from '../../platform/platform';
import { repeat } from '../../platform/repeat';
import { spokenForAgents } from '../ownership';
import { paceOf, paces } from './pace';

const SHARE_MS = 1000;
/** Each read reaches back this far, for rows that were stamped before they committed. */
const OVERLAP_MS = 3000;

/** A heartbeat stands in for the next probe, but it cannot close a breaker that calls have opened. */
export async function recordHeartbeat(
  caller: Caller,
  id: string,
  instanceId: string,
  vitals: Vitals,
): Promise<{ state: Health }> {
  demand(caller, 'agents.announce');
  const { platform, principal } = caller;
  const instance = await platform.db.instance.findFirst({
    where: { id: instanceId, version: { agent: { id, ...spokenForAgents(principal) } } },
    select: { state: true },
  });
  if (!instance) throw notFound('instance');
  const now = new Date();
  const alive = instance.state === 'open' ? {} : { probedAt: now, missedProbes: 0, probeError: null };
  await platform.db.instance.updateMany({
    where: { id: instanceId },
    data: { vitals, vitalsAt: now, ...alive },
  });
  paceOf(platform, instanceId).said = { ...vitals, at: now.getTime() };
  return instance;
}

/** Writes what this process has read in response headers, and reads what the others have heard since `since`. */
export async function shareVitals(platform: Platform, since: number): Promise<void> {
  const { all, unshared } = paces(platform);
  const heard = [...unshared].map((id) => ({ id, said: all.get(id)?.said }));
  unshared.clear();
  if (heard.length > 0) {
    await platform.pool.query(
      `UPDATE "Instance" i SET vitals = r.said - 'at', "vitalsAt" = to_timestamp((r.said->>'at')::float8 / 1000)
       FROM jsonb_to_recordset($1::jsonb) AS r(id uuid, said jsonb) WHERE i.id = r.id`,
      [JSON.stringify(heard)],
    );
  }
  const rows = await platform.db.instance.findMany({
    where: { vitalsAt: { gte: new Date(since) } },
    select: { id: true, vitals: true, vitalsAt: true },
  });
  for (const { id, vitals, vitalsAt } of rows) {
    const pace = paceOf(platform, id);
    const at = vitalsAt?.getTime() ?? 0;
    if (at > (pace.said?.at ?? 0)) pace.said = { ...vitalsSchema.parse(vitals), at };
  }
}

export function startVitals(platform: Platform): void {
  let since = Date.now() - VITALS_KEPT_MS;
  repeat(platform, 'vitals', SHARE_MS, async () => {
    const startedAt = Date.now();
    await shareVitals(platform, since);
    since = startedAt - OVERLAP_MS;
  });
}
