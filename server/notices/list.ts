import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { noticeKindSchema } from '../domain/notice';

export const noticeQuerySchema = z.object({
  cursor: z.uuid().nullish(),
  limit: z.int().min(1).max(100).default(30),
});

export const noticePageSchema = z.object({
  items: z.array(
    z.object({
      id: z.string(),
      kind: noticeKindSchema,
      text: z.string(),
      path: z.string(),
      at: z.string(),
      read: z.boolean(),
    }),
  ),
  nextCursor: z.string().nullable(),
  unread: z.int(),
});

/** The caller's notices, newest first. */
export async function listNotices(
  caller: Caller,
  { cursor, limit }: z.infer<typeof noticeQuerySchema>,
): Promise<z.infer<typeof noticePageSchema>> {
  demand(caller, 'self.manage');
  const { db } = caller.platform;
  const recipientId = caller.principal.id;
  const rows = await db.notice.findMany({
    where: { recipientId, id: cursor ? { lt: cursor } : undefined },
    orderBy: { id: 'desc' },
    take: limit + 1,
  });
  const items = rows.slice(0, limit).map(({ id, kind, text, path, createdAt, readAt }) => ({
    id,
    kind: noticeKindSchema.parse(kind),
    text,
    path,
    at: createdAt.toISOString(),
    read: readAt !== null,
  }));
  return {
    items,
    nextCursor: rows.length > limit ? (items.at(-1)?.id ?? null) : null,
    unread: await db.notice.count({ where: { recipientId, readAt: null } }),
  };
}

/** Marks some of the caller's notices as read, or all of them. */
export async function markRead(caller: Caller, ids: string[] | undefined): Promise<{ count: number }> {
  demand(caller, 'self.manage');
  const { platform, principal } = caller;
  const marked = await platform.db.notice.updateMany({
    where: { recipientId: principal.id, readAt: null, id: ids && { in: ids } },
    data: { readAt: new Date() },
  });
  platform.bus.publish('notices', principal.id);
  return marked;
}
