import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command } from '../../access/command';
import { principalNames } from '../../access/principals';
import { notFound } from '../../domain/errors';
import { instantSchema } from '../../domain/instant';
import { plainText } from '../../domain/json';
import type { Db } from '../../platform/database';
import { Prisma } from '../../platform/generated/client';
import { lockName, type Tx } from '../../platform/transaction';
import { restoreRuns } from './retire';

/** A hold with no condition keeps everything. */
export const newHoldSchema = z
  .strictObject({
    name: plainText(200).min(1),
    caseId: z.uuid().optional(),
    teamId: z.uuid().optional(),
    principalId: z.uuid().optional(),
    from: instantSchema.optional(),
    to: instantSchema.optional(),
  })
  .refine(
    ({ from, to }) => !from || !to || Date.parse(from) < Date.parse(to),
    'The period must end after it begins.',
  );

export const holdSchema = z.object({
  id: z.string(),
  name: z.string(),
  caseId: z.string().nullable(),
  teamName: z.string().nullable(),
  requesterName: z.string().nullable(),
  from: z.string().nullable(),
  to: z.string().nullable(),
  authorName: z.string(),
  createdAt: z.string(),
});

/** Erasing and placing a hold take turns, so nothing that a hold covers goes once the hold is placed. */
export const lockContent = (tx: Tx): Promise<void> => lockName(tx, 'content');

const HELD_CASES = Prisma.sql`
  SELECT DISTINCT r."caseId" FROM "Run" r JOIN "LegalHold" h ON h."releasedAt" IS NULL
    AND r."caseId" = coalesce(h."caseId", r."caseId") AND r."teamId" = coalesce(h."teamId", r."teamId")
    AND r."principalId" = coalesce(h."principalId", r."principalId")
    AND r."createdAt" >= coalesce(h."from", '-infinity') AND r."createdAt" < coalesce(h."to", 'infinity')`;

export async function heldCases(db: Db, caseIds: string[]): Promise<Set<string>> {
  const rows = await db.$queryRaw<
    { caseId: string }[]
  >`${HELD_CASES} WHERE r."caseId" = ANY(${caseIds}::uuid[])`;
  return new Set(rows.map(({ caseId }) => caseId));
}

export function placeHold(
  caller: Caller,
  { name, ...covers }: z.infer<typeof newHoldSchema>,
): Promise<{ id: string }> {
  return command(caller, 'evidence.govern', async (tx) => {
    const { db } = tx;
    // A mistyped id would hold nothing, and nobody would know until the content was gone.
    const { caseId, teamId, principalId } = covers;
    if (caseId && !(await db.case.count({ where: { id: caseId } }))) throw notFound('case');
    if (teamId && !(await db.team.count({ where: { id: teamId } }))) throw notFound('team');
    if (principalId && !(await db.principal.count({ where: { id: principalId } })))
      throw notFound('requester');
    await lockContent(tx);
    const { id } = await db.legalHold.create({
      data: { name, ...covers, authorId: caller.principal.id, createdAt: tx.now },
    });
    const restoredRuns = await restoreRuns(tx, Prisma.sql`${HELD_CASES} WHERE h.id = ${id}::uuid`);
    const data = { restoredRuns, ...covers };
    return { result: { id }, event: await tx.record(`hold:${id}`, { type: 'hold.placed', data }) };
  });
}

export function releaseHold(caller: Caller, id: string): Promise<{ id: string }> {
  return command(caller, 'evidence.govern', async (tx) => {
    const { count } = await tx.db.legalHold.updateMany({
      where: { id, releasedAt: null },
      data: { releasedAt: tx.now },
    });
    if (count === 0) throw notFound('hold');
    return { result: { id }, event: await tx.record(`hold:${id}`, { type: 'hold.released' }) };
  });
}

export async function listHolds(caller: Caller): Promise<z.infer<typeof holdSchema>[]> {
  demand(caller, 'evidence.oversee');
  const { db } = caller.platform;
  const holds = await db.legalHold.findMany({ where: { releasedAt: null }, orderBy: { id: 'desc' } });
  const people = await principalNames(
    db,
    holds.flatMap((hold) => [hold.authorId, hold.principalId ?? hold.authorId]),
  );
  const teams = new Map((await db.team.findMany()).map(({ id, name }) => [id, name]));
  return holds.map(({ id, name, caseId, teamId, principalId, from, to, authorId, createdAt }) => ({
    id,
    name,
    caseId,
    createdAt: createdAt.toISOString(),
    from: from?.toISOString() ?? null,
    to: to?.toISOString() ?? null,
    teamName: teams.get(teamId ?? '') ?? null,
    requesterName: people.get(principalId ?? '') ?? null,
    authorName: people.get(authorId) ?? '',
  }));
}
