import type { Platform } from '../platform/platform';
import { lacksAuthority } from './eligibility';
import { readQueues } from './queues/configuration';
import { loadStaff } from './staff';

/** Asked just before an approved call is sent: is every approver still active and entitled? */
export async function approvalStands({ db }: Platform, reviewId: string): Promise<boolean> {
  const review = await db.review.findUnique({
    where: { id: reviewId, state: 'decided', outcome: { in: ['approved', 'edited'] }, coversId: null },
    include: { votes: { where: { action: { in: ['approve', 'edit'] } } } },
  });
  if (!review) return false;
  const ids = review.votes.filter((vote) => vote.revision === review.revision).map((vote) => vote.personId);
  const [staff, queues] = [await loadStaff(db, ids), await readQueues(db)];
  const entitled = staff.filter((member) => !lacksAuthority(member, queues, review));
  return entitled.length >= Math.max(review.approvers, ids.length);
}
