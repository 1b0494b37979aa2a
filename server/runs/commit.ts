import type { EventRow } from '../evidence/append';
import type { PayloadRow } from '../evidence/payloads';
import { EVENT_ROWS, PAYLOAD_ROWS } from '../evidence/rows';
import { createBatcher } from '../platform/batcher';
import { perPlatform } from '../platform/platform';
import { insertInto, parameters, rowSet } from '../platform/row-set';
import type { Tx } from '../platform/transaction';
import type { JournalEntry } from './machine/protocol';
import { statusOf } from './machine/read';
import type { RunState } from './machine/state';

/** All that one run writes at once. */
export interface Change {
  /** The version that the driver holds. The write is refused if the row has another. */
  version: number;
  state: RunState;
  headHash: string;
  events: EventRow[];
  payloads: PayloadRow[];
  journal: JournalEntry[];
  /** The inbox messages that it has consumed. */
  inboxIds: string[];
}

const isoOf = (time: number | undefined): string | undefined =>
  time === undefined ? undefined : new Date(time).toISOString();

const RUN_ROWS = rowSet<Change>({
  id: ['uuid', ({ state }) => state.runId],
  version: ['int', ({ version }) => version],
  state: ['json', ({ state }) => JSON.stringify(state)],
  status: ['text', ({ state }) => statusOf(state)],
  reason: ['text', ({ state }) => state.end?.reason],
  spent: ['bigint', ({ state }) => state.spentMicros],
  revision: ['int', ({ state }) => state.plan?.revision ?? 0],
  shape: ['text', ({ state }) => state.plan?.shape],
  seq: ['int', ({ state }) => state.seq],
  hash: ['text', ({ headHash }) => headHash],
  endedAt: ['timestamptz', ({ state }) => isoOf(state.end && state.clock)],
});

const CALL_ROWS = rowSet<[runId: string, entry: JournalEntry]>({
  key: ['text', ([, { call }]) => call.key],
  attempt: ['int', ([, { call }]) => call.attempt],
  runId: ['uuid', ([runId]) => runId],
  stepId: ['text', ([, { stepId }]) => stepId],
  capabilityId: ['uuid', ([, { call }]) => call.capabilityId],
  agentId: ['uuid', ([, { call }]) => call.agentId],
  instanceId: ['uuid', ([, { call }]) => call.instanceId],
  outcome: ['text', ([, { ended }]) => ended?.outcome ?? 'sent'],
  errorCode: ['text', ([, { ended }]) => ended?.reason],
  remoteTaskId: ['text', ([, { task }]) => task?.id],
  reservedMicros: ['bigint', ([, { call }]) => call.reservedMicros],
  costMicros: ['bigint', ([, { ended }]) => ended?.costMicros],
  latencyMs: ['int', ([, { ended }]) => ended?.latencyMs],
  sentAt: ['timestamptz', ([, { sentAt }]) => isoOf(sentAt)],
  endedAt: ['timestamptz', ([, { ended }]) => isoOf(ended?.at)],
});

const IF_WON = 'WHERE "runId" = ANY(ARRAY(SELECT id FROM won))';
const next = parameters(1);
// A plain join would be planned, while the table is small, as a scan of it, and the plan is kept as it grows.
const COMMIT = `
  WITH won AS (
    UPDATE "Run" r
    SET version = r.version + 1, state = c.state, status = c.status, reason = c.reason,
        "spentMicros" = c.spent, "planRevision" = c.revision, shape = c.shape, "headSeq" = c.seq,
        "headHash" = c.hash, "endedAt" = c."endedAt", "jobId" = CASE WHEN c."endedAt" IS NULL THEN r."jobId" END
    FROM ${next(RUN_ROWS)} c
    WHERE r.id = ANY(ARRAY[c.id]) AND r.version = ANY(ARRAY[c.version])
    RETURNING r.id
  ),
  events AS (${insertInto('Event', EVENT_ROWS, next, IF_WON)}),
  payloads AS (${insertInto('Payload', PAYLOAD_ROWS, next, IF_WON)}),
  journal AS (
    ${insertInto('Call', CALL_ROWS, next, IF_WON)}
    ON CONFLICT (key, attempt) DO UPDATE
    SET outcome = excluded.outcome, "errorCode" = excluded."errorCode", "remoteTaskId" = excluded."remoteTaskId",
        "costMicros" = excluded."costMicros", "latencyMs" = excluded."latencyMs", "endedAt" = excluded."endedAt"
  ),
  inbox AS (DELETE FROM "Inbox" ${IF_WON} AND id = ANY($1::text::bigint[]))
  SELECT id FROM won`;

/** One statement cannot write a row twice, and the later entry holds all that the earlier did. */
function latestCalls({ state, journal }: Change): [string, JournalEntry][] {
  const latest = new Map(journal.map((entry) => [`${entry.call.key} ${entry.call.attempt}`, entry]));
  return Array.from(latest.values(), (entry) => [state.runId, entry]);
}

function parametersOf(changes: Change[]): (string | Buffer)[] {
  return [
    `{${changes.flatMap((change) => change.inboxIds).join()}}`,
    ...RUN_ROWS.values(changes),
    ...EVENT_ROWS.values(changes.flatMap((change) => change.events)),
    ...PAYLOAD_ROWS.values(changes.flatMap((change) => change.payloads)),
    ...CALL_ROWS.values(changes.flatMap(latestCalls)),
  ];
}

/**
 * The driver's door for writing. Changes that are ready at the same moment share one statement. It
 * resolves to false when another driver has taken the run, and then nothing of the change is written.
 */
export const committer = perPlatform(({ byKey }) =>
  createBatcher<Change, boolean>({ maxSize: 128 }, async (changes) => {
    // A driver that has been replaced may still be here beside its successor. Only the later can win.
    const newest = new Map<string, Change>();
    for (const change of changes) {
      if (change.version >= (newest.get(change.state.runId)?.version ?? 0))
        newest.set(change.state.runId, change);
    }
    const values = parametersOf([...newest.values()]);
    const { rows } = await byKey.query<{ id: string }>({ name: 'commit', text: COMMIT, values });
    const won = new Set(rows.map(({ id }) => newest.get(id)));
    return changes.map((change) => won.has(change));
  }),
);

/** The same write, for a change that opens or closes a wait and so has more to do in its transaction. */
export async function commitIn(tx: Tx, change: Change): Promise<boolean> {
  const rows = await tx.db.$queryRawUnsafe<unknown[]>(COMMIT, ...parametersOf([change]));
  return rows.length === 1;
}
