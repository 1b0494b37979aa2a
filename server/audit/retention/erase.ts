import { v7 as uuidv7 } from 'uuid';
import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command } from '../../access/command';
import { accessStream } from '../../access/records';
import { notFound } from '../../domain/errors';
import { actorOf } from '../../domain/event';
import { plainText } from '../../domain/json';
import type { Tx } from '../../platform/transaction';
import { closeErased } from '../../review/erased';
import { underReview } from '../population';
import { dropContent } from './drop';
import { heldCases, lockContent } from './holds';
import { casesOfSubject } from './subject';

const PAGE = 100;

export const erasureSchema = z
  .strictObject({
    caseId: z.uuid().optional(),
    /** An account's id or e-mail address, or any identifier that content holds. It is never stored. */
    subject: plainText(320).min(4).optional(),
    /** Counts the cases and runs that would be erased, and erases nothing. */
    dryRun: z.boolean().default(false),
  })
  .refine(({ caseId, subject }) => !caseId !== !subject, 'Give either a caseId or a subject.');

export const erasedSchema = z.object({
  cases: z.int(),
  runs: z.int(),
  payloads: z.int(),
  /** Cases that were left as they are: under a legal hold, or with a run that has not ended. */
  held: z.int(),
  unfinished: z.int(),
  /** Runs that the caller could still review, whose content was not searched for the subject. */
  unsearched: z.int(),
});
type Erased = z.infer<typeof erasedSchema>;

async function erasePage(
  tx: Tx,
  caller: Caller,
  caseIds: string[],
  dryRun: boolean,
): Promise<Omit<Erased, 'unsearched'>> {
  const { db } = tx;
  await lockContent(tx);
  const held = await heldCases(db, caseIds);
  const all = await db.run.findMany({
    where: { caseId: { in: caseIds } },
    select: { id: true, caseId: true, endedAt: true },
  });
  const unfinished = new Set(
    all.flatMap(({ caseId, endedAt }) => (endedAt || held.has(caseId) ? [] : caseId)),
  );
  const free = caseIds.filter((id) => !held.has(id) && !unfinished.has(id));
  const runs = all.filter(({ caseId }) => free.includes(caseId)).map((run) => ({ ...run, all: true }));
  const counts = { cases: free.length, runs: runs.length, held: held.size, unfinished: unfinished.size };
  if (dryRun) return { ...counts, payloads: 0 };
  return { ...counts, payloads: await dropContent(tx, runs, 'erased', actorOf(caller.principal)) };
}

async function casesFor(
  { platform, principal }: Caller,
  { caseId, subject = '' }: z.infer<typeof erasureSchema>,
): Promise<{ caseIds: string[]; unsearched: number }> {
  const { db } = platform;
  if (caseId) {
    const found = await db.case.findUnique({ where: { id: caseId } });
    if (!found) throw notFound('case');
    return { caseIds: [found.id], unsearched: 0 };
  }
  const found = await casesOfSubject(platform, subject);
  // Whether a waiting run names what an item names would tell its reviewer whether the item is a seed.
  const sealed = await db.run.findMany({
    where: { id: { in: await underReview(db, principal) } },
    select: { caseId: true },
  });
  const hidden = new Set(sealed.map((run) => run.caseId));
  return { caseIds: found.filter((id) => !hidden.has(id)), unsearched: sealed.length };
}

/** Erases by case or by data subject. It can be asked again, for what was held or unfinished at first. */
export async function erase(caller: Caller, asked: z.infer<typeof erasureSchema>): Promise<Erased> {
  demand(caller, 'evidence.govern');
  const { dryRun, caseId = null } = asked;
  const { caseIds, unsearched } = await casesFor(caller, asked);
  const total: Erased = { cases: 0, runs: 0, payloads: 0, held: 0, unfinished: 0, unsearched };
  const stream = dryRun ? accessStream(caller.principal.id) : `erasure:${uuidv7()}`;
  do {
    const page = await command(caller, 'evidence.govern', async (tx) => {
      const result = await erasePage(tx, caller, caseIds.splice(0, PAGE), dryRun);
      const data = { by: caseId ? 'case' : 'subject', caseId, ...result };
      return {
        result,
        event: await tx.record(stream, { type: dryRun ? 'erasure.previewed' : 'erasure.made', data }),
      };
    });
    for (const name of ['cases', 'runs', 'payloads', 'held', 'unfinished'] as const)
      total[name] += page[name];
  } while (caseIds.length > 0);
  // A referral, a spot check or a seed can be open still, and now has nothing to show.
  if (!dryRun) await closeErased(caller.platform);
  return total;
}
