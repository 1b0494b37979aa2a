import { z } from 'zod';
import type { Platform } from '../../platform/platform';
import { lacksAuthority } from './eligibility';
import { reviewStream } from '../lock';
import { readQueues } from '../queues/configuration';
import { loadStaff } from './staff';

const decidedSchema = z.object({ data: z.object({ approverIds: z.array(z.string()) }) });

/** Asked just before an approved call is sent: is every approver still active and entitled? */
export async function approvalStands({ db }: Platform, reviewId: string): Promise<boolean> {
  const review = await db.review.findUnique({
    where: { id: reviewId, state: 'decided', outcome: { in: ['approved', 'edited'] }, coversId: null },
  });
  if (!review) return false;
  const decided = await db.event.findFirst({
    where: { stream: reviewStream(reviewId), type: 'review.decided' },
  });
  const ids = decidedSchema.safeParse(decided?.body).data?.data.approverIds ?? [];
  const [staff, queues] = [await loadStaff(db, ids), await readQueues(db)];
  const entitled = staff.filter((member) => !lacksAuthority(member, queues, review));
  return entitled.length >= Math.max(review.approvers, ids.length);
}
