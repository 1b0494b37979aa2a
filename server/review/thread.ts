import { z } from 'zod';
import { principalNames } from '../access/principals';
import { readPayloads } from '../evidence/payloads';
import type { Db } from '../platform/database';
import type { Keys } from '../platform/crypto/keys';

export const commentKindSchema = z.enum(['comment', 'question', 'reply', 'escalation']);
export type CommentKind = z.infer<typeof commentKindSchema>;

export const commentSchema = z.object({
  id: z.string(),
  kind: commentKindSchema,
  authorName: z.string(),
  text: z.string(),
  at: z.string(),
});

/** Every note, answer and comment is stored in this shape. */
export const wordsSchema = z.object({ text: z.string() });

/** What people have said on an item, oldest first. */
export async function readThread(
  db: Db,
  keys: Keys,
  reviewId: string,
  kinds: CommentKind[] = commentKindSchema.options,
): Promise<z.infer<typeof commentSchema>[]> {
  const rows = await db.reviewComment.findMany({
    where: { reviewId, kind: { in: kinds } },
    orderBy: { id: 'asc' },
  });
  if (rows.length === 0) return [];
  const texts = await readPayloads(
    db,
    keys,
    rows.map((row) => row.payloadId),
  );
  const names = await principalNames(
    db,
    rows.map((row) => row.authorId),
  );
  return rows.map(({ id, kind, authorId, payloadId, at }) => ({
    id,
    kind: commentKindSchema.parse(kind),
    authorName: names.get(authorId) ?? '',
    text: wordsSchema.safeParse(texts.get(payloadId)).data?.text ?? '(erased)',
    at: at.toISOString(),
  }));
}
