import type { EventRow } from '../evidence/append';
import type { PayloadRow } from '../evidence/payloads';
import { createBatcher } from '../platform/batcher';
import { perPlatform } from '../platform/platform';
import type { Tx } from '../platform/transaction';
import type { JournalEntry } from './machine/protocol';
import { statusOf } from './machine/read';
import type { RunState } from './machine/state';
import { eventsParameter, insertEvents, insertPayloads, payloadsParameter } from '../evidence/rows';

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

const IF_WON = 'WHERE "runId" IN (SELECT id FROM won)';
const COMMIT = `
  WITH won AS (
    UPDATE "Run" r
    SET version = r.version + 1, state = c.state, status = c.status, reason = c.reason,
        "spentMicros" = c.spent, "planRevision" = c.revision, shape = c.shape, "headSeq" = c.seq,
        "headHash" = c.hash, "endedAt" = c."endedAt", "jobId" = CASE WHEN c."endedAt" IS NULL THEN r."jobId" END
    FROM json_to_recordset($1::text::json)
      AS c(id uuid, version int, state json, status text, reason text, spent bigint, revision int, shape text,
           seq int, hash text, "endedAt" timestamptz)
    WHERE r.id = c.id AND r.version = c.version
    RETURNING r.id
  ),
  events AS (${insertEvents('$2', IF_WON)}),
  payloads AS (${insertPayloads('$3', IF_WON)}),
  journal AS (
    INSERT INTO "Call" (key, attempt, "runId", "stepId", "capabilityId", "agentId", "instanceId", outcome,
      "errorCode", "remoteTaskId", "reservedMicros", "costMicros", "latencyMs", "sentAt", "endedAt")
    SELECT key, attempt, "runId", "stepId", "capabilityId", "agentId", "instanceId", outcome,
      "errorCode", "remoteTaskId", "reservedMicros", "costMicros", "latencyMs", "sentAt", "endedAt"
    FROM json_populate_recordset(null::"Call", $4::text::json) ${IF_WON}
    ON CONFLICT (key, attempt) DO UPDATE
    SET outcome = excluded.outcome, "errorCode" = excluded."errorCode", "remoteTaskId" = excluded."remoteTaskId",
        "costMicros" = excluded."costMicros", "latencyMs" = excluded."latencyMs", "endedAt" = excluded."endedAt"
  ),
  inbox AS (DELETE FROM "Inbox" ${IF_WON} AND id = ANY($5::text::bigint[]))
  SELECT id FROM won`;

function runRow({ state, version, headHash }: Change): object {
  return {
    id: state.runId,
    version,
    state,
    status: statusOf(state),
    reason: state.end?.reason,
    spent: state.spentMicros,
    revision: state.plan?.revision ?? 0,
    shape: state.plan?.shape,
    seq: state.seq,
    hash: headHash,
    endedAt: state.end && new Date(state.clock),
  };
}

function callRows({ state, journal }: Change): object[] {
  // One statement cannot write a row twice, and the later entry holds all that the earlier did.
  const latest = new Map(journal.map((entry) => [`${entry.call.key} ${entry.call.attempt}`, entry]));
  return [...latest.values()].map(({ call, stepId, task, sentAt, ended }) => ({
    key: call.key,
    attempt: call.attempt,
    runId: state.runId,
    stepId,
    capabilityId: call.capabilityId,
    agentId: call.agentId,
    instanceId: call.instanceId,
    outcome: ended?.outcome ?? 'sent',
    errorCode: ended?.reason,
    remoteTaskId: task?.id,
    reservedMicros: call.reservedMicros,
    costMicros: ended?.costMicros,
    latencyMs: ended?.latencyMs,
    sentAt: new Date(sentAt).toISOString(),
    endedAt: ended && new Date(ended.at).toISOString(),
  }));
}

function parametersOf(changes: Change[]): string[] {
  return [
    JSON.stringify(changes.map(runRow)),
    eventsParameter(changes.flatMap((change) => change.events)),
    payloadsParameter(changes.flatMap((change) => change.payloads)),
    JSON.stringify(changes.flatMap(callRows)),
    `{${changes.flatMap((change) => change.inboxIds).join()}}`,
  ];
}

/**
 * The driver's door for writing. Changes that are ready at the same moment share one statement. It
 * resolves to false when another driver has taken the run, and then nothing of the change is written.
 */
export const committer = perPlatform(({ pool }) =>
  createBatcher<Change, boolean>({ maxSize: 128 }, async (changes) => {
    // A driver that has been replaced may still be here beside its successor. Only the later can win.
    const newest = new Map<string, Change>();
    for (const change of changes) {
      if (change.version >= (newest.get(change.state.runId)?.version ?? 0))
        newest.set(change.state.runId, change);
    }
    const values = parametersOf([...newest.values()]);
    const { rows } = await pool.query<{ id: string }>({ name: 'commit', text: COMMIT, values });
    const won = new Set(rows.map(({ id }) => newest.get(id)));
    return changes.map((change) => won.has(change));
  }),
);

/** The same write, for a change that opens or closes a wait and so has more to do in its transaction. */
export async function commitIn(tx: Tx, change: Change): Promise<boolean> {
  const rows = await tx.db.$queryRawUnsafe<unknown[]>(COMMIT, ...parametersOf([change]));
  return rows.length === 1;
}
