import type { Recorded } from '../access/command';
import { Refusal } from '../domain/errors';
import { actorOf, type PayloadRef } from '../domain/event';
import { OUTCOME_OF, REASON_CODES, type Choice, type Outcome } from '../domain/review';
import type { Decision } from '../domain/run-message';
import { RERUN_QUEUE, type RerunJob } from '../platform/jobs';
import { resolveWait } from '../platform/run-inbox';
import { tellRequester } from './announce';
import { closeReview } from './close';
import { reviewStream } from './lock';
import { queueOf } from './queues/configuration';
import type { Snapshot } from './snapshot';
import type { Work } from './work';

export interface Settlement {
  choice: Choice;
  snapshot: Snapshot;
  note: PayloadRef | undefined;
  approverIds: string[];
}

const TOLD: Record<Exclude<Outcome, 'challenged'>, string> = {
  approved: 'A reviewer approved your request.',
  edited: 'A reviewer changed your request and approved it.',
  rejected: 'A reviewer rejected your request.',
  happened: 'A reviewer confirmed that the action you asked for happened.',
  did_not_happen: 'A reviewer found that the action you asked for did not happen.',
  answered: 'A person answered your request.',
  rerun: 'A reviewer sent your request to an agent of their choice.',
  closed: 'A reviewer closed your request without an answer.',
};

function decisionOf(
  { tx, review, queues }: Work,
  { choice, snapshot, note, approverIds }: Settlement,
): Decision {
  if (choice.action === 'reject') return { outcome: 'rejected', code: choice.code, note };
  if (choice.action === 'happened' || choice.action === 'did_not_happen') return { outcome: choice.action };
  const grant = snapshot.call?.grant;
  if (!grant) throw new Error('Only a proposal that a run made can be approved for it.');
  const validUntil = tx.now.getTime() + queueOf(queues, review.queueKey).body.approvalValidMinutes * 60_000;
  return { outcome: 'approved', ...grant, edited: review.revision > 1, approverIds, validUntil };
}

/** Closes a real item with its outcome, wakes its run and tells its requester. */
export async function settle(
  work: Work,
  settlement: Settlement,
): Promise<{ outcome: Outcome; event: Recorded }> {
  const { tx, review, wait, member } = work;
  const { choice, snapshot, note, approverIds } = settlement;
  const outcome = choice.action === 'approve' && review.revision > 1 ? 'edited' : OUTCOME_OF[choice.action];
  const code = 'code' in choice ? choice.code : null;
  const { runId } = await closeReview(tx, work, {
    state: 'decided',
    outcome,
    reasonCode: code,
    noteId: note?.id,
  });
  if (!runId) throw new Error('A real item always has a run.');

  const event = await tx.record(reviewStream(review.id), {
    type: 'review.decided',
    runId,
    release: snapshot.release,
    parents: snapshot.cause ? [snapshot.cause] : [],
    sources: snapshot.call?.basis.flatMap(({ result }) => result.sources),
    payloads: note && { note },
    data: {
      ...{
        kind: review.kind,
        outcome,
        code,
        approverIds,
        queueKey: review.queueKey,
        revision: review.revision,
      },
      ...{
        digest: snapshot.call?.grant?.digest ?? null,
        waitedMs: tx.now.getTime() - review.openedAt.getTime(),
      },
      ...(choice.action === 'rerun' && { agentId: choice.agentId }),
    },
  });

  if (wait) {
    const message = { waitId: wait.id, reviewId: review.id, decision: decisionOf(work, settlement) };
    const won = await resolveWait(tx, runId, {
      type: 'decided',
      ...message,
      actor: actorOf(member),
      cause: event,
    });
    if (!won) throw new Refusal('conflict', 'The run no longer waits for this item.');
  } else if (choice.action === 'rerun') {
    const data: RerunJob = { runId, agentId: choice.agentId, reviewId: review.id };
    await tx.platform.jobs.insert(RERUN_QUEUE, [{ data }], { db: tx.jobDb });
  }
  // A spot check changes nothing for the requester.
  if (review.kind !== 'sample') {
    const reason = code && choice.action === 'reject' ? ` Reason: ${REASON_CODES[code].toLowerCase()}.` : '';
    await tellRequester(tx, { ...review, runId }, 'outcome', TOLD[outcome] + reason);
  }
  return { outcome, event };
}
