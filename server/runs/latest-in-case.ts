import { z } from 'zod';
import type { Caller } from '../access/caller';

/**
 * The caller's last ended run in a case, for a new one to follow. The run that `idempotencyKey` has already made
 * is left out, so that a repeated request does not follow itself.
 */
export async function latestInCase(
  { platform, principal }: Caller,
  caseId: string,
  idempotencyKey: string,
): Promise<string | undefined> {
  if (!z.uuid().safeParse(caseId).success) return undefined;
  const runs = await platform.db.run.findMany({
    where: { caseId, principalId: principal.id, parentId: null, retiredAt: null, endedAt: { not: null } },
    orderBy: { id: 'desc' },
    select: { id: true, idempotencyKey: true },
    take: 2,
  });
  return runs.find((run) => run.idempotencyKey !== idempotencyKey)?.id;
}
