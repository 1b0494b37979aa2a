import { randomBytes } from 'node:crypto';
import { v7 as uuidv7 } from 'uuid';
import { INSERT_EVENTS, type EventRow } from '../../server/evidence/append';
import { sha256 } from '../../server/evidence/digest';
import { EVENT_ROWS } from '../../server/evidence/rows';
import type { Platform } from '../../server/platform/platform';

const PAGE = 500;
/** What differs from one real run to the next: digests, payload ids and call keys. */
const UNIQUE = /(?<="digest":")[0-9a-f]{64}|(?<="digest":"[0-9a-f]{64}","id":"|"key":")[0-9a-f-]{36}/g;

type Original = Pick<EventRow, 'seq' | 'type' | 'body'>;

function copyOf(events: Original[], fromId: string, runId: string, at: string): EventRow[] {
  const fresh = new Map<string, string>();
  const renew = (old: string): string =>
    fresh.get(old) ??
    (fresh.set(old, old.length === 64 ? randomBytes(32).toString('hex') : uuidv7()), renew(old));
  let hash = '';
  return events.map(({ seq, type, body: original }) => {
    const body = original
      .replaceAll(fromId, runId)
      .replace(UNIQUE, renew)
      .replace(/"at":"[^"]+"/, `"at":"${at}"`)
      .replace(/"prev":"\w+"/, `"prev":"${hash}"`);
    hash = sha256(body);
    return { stream: `run:${runId}`, seq, type, at, runId, hash, body };
  });
}

/** Copies a finished run, each time with ids, digests and a chain of its own, until there are `total` events. */
export async function copyRun({ pool }: Platform, runId: string, total: number): Promise<void> {
  const { rows: events } = await pool.query<Original>(
    `SELECT seq, type, body::text FROM "Event" WHERE stream = $1 ORDER BY seq`,
    [`run:${runId}`],
  );
  for (let left = Math.ceil(total / events.length); left > 0; left -= PAGE) {
    const runs = Array.from({ length: Math.min(PAGE, left) }, () => ({
      id: uuidv7(),
      createdAt: new Date().toISOString(),
    }));
    await pool.query(
      `INSERT INTO "Run" SELECT copy.* FROM "Run" r, json_array_elements($2) c, json_populate_record(r, c) copy WHERE r.id = $1`,
      [runId, JSON.stringify(runs)],
    );
    await pool.query(
      INSERT_EVENTS,
      EVENT_ROWS.values(runs.flatMap(({ id, createdAt }) => copyOf(events, runId, id, createdAt))),
    );
  }
}
