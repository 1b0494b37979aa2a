import type { Caller } from '../access/caller';
import { Refusal } from '../domain/errors';
import { announce } from './announce';
import type { Verdict } from './decide';
import { addComment, challenge, type Remark } from './discuss';
import { queueOf } from './queues/configuration';
import { ableToWork, idsOf, loadStaff } from './people/staff';
import { demandTurn, workOn } from './work';

/** Passes an item to the next step of its queue's chain and to its leads. Only they can then decide it. */
export function escalate(caller: Caller, { id, text }: Remark): Promise<Verdict> {
  return workOn(caller, id, async (work) => {
    const { tx, review, member, queues } = work;
    demandTurn(work);
    const step = queueOf(queues, review.queueKey).body.escalation[review.escalations];
    const raised = {
      escalated: true,
      escalations: review.escalations + (step ? 1 : 0),
      invitedIds: [...new Set([...review.invitedIds, ...(step?.personIds ?? [])])],
    };
    const passedIds = [...review.passedIds, member.id];
    const above = ableToWork(await loadStaff(tx.db), queues, { ...review, ...raised, passedIds });
    if (above.length === 0) {
      throw new Refusal(
        'conflict',
        'There is nobody to escalate this to: no other lead or member of the chain can review it now.',
      );
    }
    const { words } = await addComment(tx, review, { kind: 'escalation', authorId: member.id, text });
    const done = await challenge(work, 'escalate', words);
    if (done.result.seed) return done;
    await tx.db.review.update({ where: { id }, data: raised });
    await announce(tx, queues, review, 'escalation', idsOf(above));
    return done;
  });
}
