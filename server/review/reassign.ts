import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { HOUR_MS } from '../domain/durations';
import { Refusal, notFound } from '../domain/errors';
import { can } from '../domain/roles';
import { announce } from './announce';
import { existsFor } from './people/eligibility';
import { reviewStream } from './lock';
import { currentQueues } from './queues/configuration';
import { ableToWork, loadStaff } from './people/staff';
import { demandTurn, workOn } from './work';

/** After this long an assigned item goes back to everyone, so that it cannot be lost with one person. */
const ASSIGNMENT_MS = 4 * HOUR_MS;

export const reassignSchema = z.object({ id: z.uuid(), personId: z.uuid() });
export const assigneeSchema = z.object({ id: z.string(), name: z.string() });

/** Hands an item to someone who can work it. Only a lead can take it from whoever holds it. */
export function reassign(
  caller: Caller,
  { id, personId }: z.infer<typeof reassignSchema>,
): Promise<{ id: string }> {
  return workOn(caller, id, async (work) => {
    const { tx, review, member, queues, now } = work;
    if (!can(member, 'queues.manage')) demandTurn(work);
    if (review.ownerId === member.id)
      throw new Refusal('forbidden', 'You cannot choose who reviews your own request.');
    if (ableToWork(await loadStaff(tx.db, [personId]), queues, review).length === 0) {
      throw new Refusal('invalid', 'That person is away, or cannot review this item.');
    }
    const leaseUntil = new Date(now.getTime() + ASSIGNMENT_MS);
    await tx.db.review.update({ where: { id }, data: { holderId: personId, leaseUntil, claimedAt: null } });
    if (personId !== member.id) await announce(tx, queues, review, 'assigned', [personId]);
    return {
      result: { id },
      event: await tx.record(reviewStream(id), { type: 'review.reassigned', data: { personId } }),
    };
  });
}

/** Those who could be given an item. One who has voted is listed too, or the list would tell of the vote. */
export async function listAssignees(caller: Caller, id: string): Promise<z.infer<typeof assigneeSchema>[]> {
  demand(caller, 'reviews.decide');
  const { db } = caller.platform;
  const [review, queues] = [
    await db.review.findUnique({ where: { id } }),
    await currentQueues(caller.platform),
  ];
  if (!review || !existsFor(caller.principal, queues, review)) throw notFound('item');
  return ableToWork(await loadStaff(db), queues, { ...review, passedIds: [] }).map(({ id, name }) => ({
    id,
    name,
  }));
}
