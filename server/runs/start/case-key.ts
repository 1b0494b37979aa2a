import { v4 as uuidv4 } from 'uuid';
import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { macOf } from '../../platform/crypto/mac';

/**
 * The case that a caller means by a key: one of their own when the key is its id, and otherwise one that derives
 * from the key. Two callers who choose the same key get different cases, so no key leads into another's.
 */
export async function caseOfKey({ platform, principal }: Caller, key: string): Promise<string> {
  const own =
    z.uuid().safeParse(key).success &&
    (await platform.db.run.findFirst({
      where: { caseId: key, principalId: principal.id },
      select: { caseId: true },
    }));
  if (own) return own.caseId;
  return uuidv4({
    random: Buffer.from(macOf(platform.keys, 'case key', `${principal.id} ${key}`), 'base64url'),
  });
}

/**
 * The caller's last ended run in a case, for a new one to follow. When `idempotencyKey` has already made a run,
 * only what had ended before it counts, so that a repeated request follows the same run as the first time.
 */
export async function latestInCase(
  caller: Caller,
  caseKey: string,
  idempotencyKey: string,
): Promise<string | undefined> {
  const { run } = caller.platform.db;
  const principalId = caller.principal.id;
  const first = await run.findUnique({
    where: { principalId_idempotencyKey: { principalId, idempotencyKey } },
    select: { id: true, createdAt: true },
  });
  const latest = await run.findFirst({
    where: {
      caseId: await caseOfKey(caller, caseKey),
      principalId,
      parentId: null,
      retiredAt: null,
      endedAt: first ? { lte: first.createdAt } : { not: null },
      id: first ? { not: first.id } : undefined,
    },
    orderBy: { id: 'desc' },
    select: { id: true },
  });
  return latest?.id;
}
