import { z } from 'zod';
import type { Caller } from '../access/caller';
import type { Recorded } from '../access/command';
import { loadPrincipal } from '../access/principals';
import { usableAgents } from '../access/visibility';
import { Refusal } from '../domain/errors';
import {
  ACTIONS_OF,
  OUTCOME_OF,
  REVIEW_KINDS,
  choiceSchema,
  outcomeSchema,
  type Choice,
} from '../domain/review';
import { stopOn } from '../domain/stop-switch';
import { readStops } from '../policy/stop-switches';
import { announce } from './announce';
import { applyEdit } from './edit';
import { lacksAuthority } from './people/eligibility';
import { recordFeedback } from './feedback/record';
import { revealSchema, settleSeed } from './seeds/reveal';
import { settle } from './settle';
import { readSnapshot, storeFor } from './snapshot';
import { ableToWork, idsOf, loadStaff } from './people/staff';
import { stopProblem } from './stopped';
import { castVote } from './vote';
import { demandTurn, workOn, type Work } from './work';

export const decideSchema = z.object({
  id: z.uuid(),
  /** The revision that the reviewer saw, so that nobody approves an edit unseen. */
  revision: z.int().min(1).default(1),
  choice: choiceSchema,
});

export const verdictSchema = z.object({
  id: z.string(),
  /** Null while the item stays open: it waits for another approver, a lead or the requester. */
  outcome: outcomeSchema.nullable(),
  /** Set when the item was a seed. */
  seed: revealSchema.nullable(),
});
export type Verdict = z.infer<typeof verdictSchema>;

/** The approvers of the current revision, once there are enough of them; otherwise null. */
async function quorum({ tx, review, queues }: Work): Promise<string[] | null> {
  const votes = await tx.db.vote.findMany({
    where: { reviewId: review.id, revision: review.revision, action: { in: ['approve', 'edit'] } },
    orderBy: { id: 'asc' },
  });
  const staff = await loadStaff(
    tx.db,
    votes.map((vote) => vote.personId),
  );
  // Someone who has lost their authority since they voted no longer counts.
  const standing = votes.filter(({ personId }) =>
    staff.some((member) => member.id === personId && !lacksAuthority(member, queues, review)),
  );
  const enough = standing.length >= review.approvers && standing.some((vote) => !vote.needsSecond);
  return enough ? standing.map((vote) => vote.personId) : null;
}

async function demandUsable({ tx, review }: Work, agentId: string): Promise<void> {
  const requester = await loadPrincipal(tx.db, review.requesterId);
  if (!requester || !(await tx.db.agent.findFirst({ where: { id: agentId, ...usableAgents(requester) } }))) {
    throw new Refusal('invalid', 'That is not an agent that the requester may use.');
  }
}

async function carryOut(before: Work, choice: Choice): Promise<{ result: Verdict; event: Recorded }> {
  const { tx, member, queues } = before;
  const { id, coversId, kind } = before.review;
  const seen = {
    snapshot: await readSnapshot(tx.db, tx.platform.keys, before.review),
    revision: before.review.revision,
  };
  if (choice.action === 'approve' || choice.action === 'edit') {
    const stopped = stopProblem(await readStops(tx.db), kind, seen.snapshot);
    if (stopped) throw new Refusal('conflict', stopped);
  }
  if (choice.action === 'rerun') {
    await demandUsable(before, choice.agentId);
    // The new run would only come back to the queue.
    if (stopOn(await readStops(tx.db), 'divert', seen.snapshot.envelope.useCaseKey))
      throw new Refusal(
        'conflict',
        'This kind of work is diverted to people for now, so no agent can take it.',
      );
  }
  const { review, snapshot } =
    choice.action === 'edit'
      ? await applyEdit(before, seen.snapshot, choice.input)
      : { ...seen, review: before.review };
  const work = { ...before, review };
  const code = 'code' in choice ? choice.code : undefined;
  const note = choice.note ? await storeFor(tx, review, { text: choice.note }) : undefined;
  const counts = !lacksAuthority(member, queues, review);
  const voted = await castVote(work, { action: choice.action, code, note, seen, counts });

  if (coversId) {
    const outcome = OUTCOME_OF[choice.action];
    const { seed, event } = await settleSeed(work, coversId, { outcome, reasonCode: code, noteId: note?.id });
    return { result: { id, outcome, seed }, event };
  }
  if (choice.action === 'edit' || choice.action === 'reject')
    await recordFeedback(work, choice, seen.snapshot);

  const approves = (choice.action === 'approve' || choice.action === 'edit') && kind !== 'sample';
  const approverIds = approves ? await quorum(work) : [];
  if (!approverIds) {
    // A lead has now spoken, and a queue with one lead could otherwise never find the second approver.
    const placed = await tx.db.review.update({ where: { id }, data: { escalated: false } });
    // Whoever voted before the edit, or works the queue that it moved to, has to be told.
    if (choice.action === 'edit') {
      const others = ableToWork(await loadStaff(tx.db), queues, placed);
      await announce(tx, queues, review, 'opened', idsOf(others));
    }
    return { result: { id, outcome: null, seed: null }, event: voted };
  }
  const { outcome, event } = await settle(work, { choice, snapshot, note, approverIds });
  return { result: { id, outcome, seed: null }, event };
}

/** One person's decision on one item. Of any number that race, exactly one settles it. */
export function decide(
  caller: Caller,
  { id, revision, choice }: z.infer<typeof decideSchema>,
): Promise<Verdict> {
  return workOn(caller, id, (work) => {
    const { kind } = work.review;
    demandTurn(work);
    if (!ACTIONS_OF[kind].includes(choice.action)) {
      throw new Refusal(
        'invalid',
        `${REVIEW_KINDS[kind]} items take one of these: ${ACTIONS_OF[kind].join(', ')}.`,
      );
    }
    if (revision !== work.review.revision) {
      throw new Refusal('conflict', 'Someone has edited this item since you opened it. Look at it again.');
    }
    return carryOut(work, choice);
  });
}
