import type { NoticeKind } from '../domain/notice';
import { REVIEW_KINDS, reviewPath } from '../domain/review';
import { notify } from '../notices/notify';
import type { Review } from '../platform/generated/client';
import type { Tx } from '../platform/transaction';
import { queueOf, type Queues } from './queues/configuration';

const SAYS = {
  opened: 'waits for a reviewer',
  assigned: 'was assigned to you',
  reply: 'has a reply from its requester',
  warning: 'is nearly due',
  breach: 'is overdue',
  escalation: 'was escalated',
  expiry: 'expired without a decision',
} satisfies Partial<Record<NoticeKind, string>>;

/** Tells people about an item. The words depend on nothing that could set a seed apart. */
export function announce(
  tx: Tx,
  queues: Queues,
  review: Review,
  kind: keyof typeof SAYS,
  recipientIds: string[],
): Promise<void> {
  const what = `${review.priority === 'urgent' ? 'Urgent: ' : ''}${REVIEW_KINDS[review.kind]}`;
  return notify(tx, recipientIds, {
    kind,
    text: `${what} in ${queueOf(queues, review.queueKey).body.name} ${SAYS[kind]}.`,
    path: reviewPath(review.id),
    queueKey: kind === 'assigned' || kind === 'reply' ? undefined : review.queueKey,
  });
}

/** Takes the run's id, which a seed does not have: no seed can reach a requester. */
export function tellRequester(
  tx: Tx,
  { ownerId, runId }: { ownerId: string; runId: string },
  kind: NoticeKind,
  text: string,
): Promise<void> {
  return notify(tx, [ownerId], { kind, text, path: `/runs/${runId}` });
}
