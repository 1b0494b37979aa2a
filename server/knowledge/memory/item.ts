import { z } from 'zod';
import { actorOf, type Actor } from '../../domain/event';
import { plainText } from '../../domain/json';
import { SYSTEM, type Principal } from '../../domain/principal';
import { appendAll } from '../../evidence/append';
import { openPayload } from '../../evidence/payloads';
import type { Payload, Prisma } from '../../platform/generated/client';
import type { Platform } from '../../platform/platform';
import { lockName, type Tx } from '../../platform/transaction';
import { keyedDigest } from '../keys';

export const subjectSchema = plainText(320).min(1);
export const memoryTextSchema = z.string().trim().min(1).max(2000);

const wordsSchema = z.object({ subject: z.string(), text: z.string(), source: z.string().nullable() });
export type Words = z.infer<typeof wordsSchema>;

export const wordsOf = ({ keys }: Platform, { payload }: { payload: Payload }): Words =>
  wordsSchema.parse(openPayload(keys, payload));

/** An item outlives its run's content, so its payload belongs to no run. */
export const MEMORY_SCOPE = { retention: 'content' as const, caseId: null, runId: null, subjects: [] };

/** Named by the item and never by its subject, since events outlast erasure. */
export const memoryStream = (itemId: string): string => `memory:${itemId}`;

const subjectKeyOf = (platform: Platform, identifier: string): string =>
  keyedDigest(platform, 'subject', identifier.normalize('NFKC').toLowerCase());

/** An account is the subject of what is kept under its id. An end user is also that of their own customer number. */
export function ownSubjects({ platform, principal }: { platform: Platform; principal: Principal }): string[] {
  const names = [principal.id, ...(principal.kind === 'end_user' ? Object.values(principal.attributes) : [])];
  return names.map((name) => subjectKeyOf(platform, name));
}

/** An account is one subject, whether it is named by its id or by its e-mail address. */
export async function resolveSubject(
  platform: Platform,
  given: string,
): Promise<{ key: string; name: string }> {
  const account = await platform.db.principal.findFirst({
    where: z.uuid().safeParse(given).success ? { id: given } : { email: given.toLowerCase() },
  });
  return {
    key: subjectKeyOf(platform, account?.id ?? given),
    name: account ? (account.email ?? account.name) : given,
  };
}

/** A correction moves an item to a new payload, which a removal at the same moment would miss. */
export const lockItems = (tx: Tx): Promise<void> => lockName(tx, 'memory');

/** Removes items for good. Their rows, and the record of who read them, cascade from their payloads. */
export async function dropItems(
  tx: Tx,
  where: Prisma.MemoryItemWhereInput,
  reason: 'deleted' | 'expired' | 'erased',
  actor: Actor = actorOf(SYSTEM),
): Promise<number> {
  await lockItems(tx);
  const items = await tx.db.memoryItem.findMany({ where });
  await tx.db.payload.deleteMany({ where: { id: { in: items.map(({ payloadId }) => payloadId) } } });
  const drafts = items.map(({ id }) => ({
    stream: memoryStream(id),
    draft: { type: 'memory.removed', data: { itemId: id, reason } },
  }));
  await appendAll(tx, drafts, actor);
  return items.length;
}
