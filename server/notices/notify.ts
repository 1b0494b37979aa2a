import { v7 as uuidv7 } from 'uuid';
import type { NoticeKind } from '../domain/notice';
import { DELIVERY_QUEUE } from '../platform/jobs';
import type { Tx } from '../platform/transaction';
import { mailSettings } from './mail';

/** It leaves the installation, so its text must say what happened and never quote content. */
export interface Message {
  kind: NoticeKind;
  text: string;
  /** Where in the console it leads. */
  path: string;
  /** Set on what concerns a whole queue, which also goes to that queue's webhooks. */
  queueKey?: string;
  /** For a JSON webhook, when it is no notice about a review: its type, and more fields. */
  event?: { type: string; data: object };
}

export type Delivery = { id: string; at: string; message: Message } & (
  { by: 'mail'; personId: string } | { by: 'webhook'; webhookId: string }
);

/** Tells people in the console, and queues their e-mail and the webhooks in the same transaction. */
export async function notify(tx: Tx, recipientIds: string[], message: Message): Promise<void> {
  // Generated history is over by the time it is written.
  if (tx.clockOffsetMs > 0) return;
  const { kind, text, path, queueKey } = message;
  const ids = [...new Set(recipientIds)];
  await tx.db.notice.createMany({
    data: ids.map((recipientId) => ({ id: uuidv7(), recipientId, kind, text, path, createdAt: tx.now })),
  });
  for (const id of ids) tx.hint('notices', id);

  const webhooks = queueKey
    ? await tx.db.webhook.findMany({
        where: {
          endStates: { isEmpty: true },
          OR: [{ queueKeys: { isEmpty: true } }, { queueKeys: { has: queueKey } }],
        },
        select: { id: true },
      })
    : [];
  const stamp = (): Pick<Delivery, 'id' | 'at' | 'message'> => ({
    id: uuidv7(),
    at: tx.now.toISOString(),
    message,
  });
  const deliveries = [
    ...(mailSettings(tx.platform) ? ids : []).map((personId): Delivery => ({
      ...stamp(),
      by: 'mail',
      personId,
    })),
    ...webhooks.map(({ id }): Delivery => ({ ...stamp(), by: 'webhook', webhookId: id })),
  ];
  if (deliveries.length === 0) return;
  await tx.platform.jobs.insert(
    DELIVERY_QUEUE,
    deliveries.map((data) => ({ data })),
    { db: tx.jobDb },
  );
}

/** Marks the notices that lead to `path` as read, because nothing waits there any more. */
export async function retractNotices(tx: Tx, path: string): Promise<void> {
  const rows = await tx.db.notice.updateManyAndReturn({
    where: { path, readAt: null },
    data: { readAt: tx.now },
    select: { recipientId: true },
  });
  for (const { recipientId } of rows) tx.hint('notices', recipientId);
}
