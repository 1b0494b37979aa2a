import { v7 as uuidv7 } from 'uuid';
import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command } from '../../access/command';
import { accessStream } from '../../access/records';
import { notFound } from '../../domain/errors';
import { actorOf } from '../../domain/event';
import { plainText } from '../../domain/json';
import { sourceTag } from '../../domain/result';
import { eraseMemory, memoryNaming } from '../../knowledge/memory/forget';
import type { Tx } from '../../platform/transaction';
import { closeErased } from '../../review/erased';
import { sealedRuns } from '../../review/seeds/sealed';
import { indexRuns } from '../index-runs';
import { dropContent } from './drop';
import { heldCases, lockContent } from './holds';
import { eraseLoose } from './loose';
import { findSubject, mentionOf, type Found } from './subject';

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
  /** What the model and tool gateways kept outside any run: those that go, and those under a hold. */
  prompts: z.int(),
  heldPrompts: z.int(),
  /** Runs in whose events the identifier stays for good, because an agent gave it as a source's id. */
  citedIn: z.int(),
  /** Items of long-term memory. They are no evidence, so neither a hold nor an unfinished run keeps them. */
  memories: z.int(),
});
type Erased = z.infer<typeof erasedSchema>;

async function erasePage(
  tx: Tx,
  caller: Caller,
  { caseIds, looseIds }: Found,
  dryRun: boolean,
): Promise<Omit<Erased, 'unsearched' | 'citedIn' | 'memories'>> {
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
  const actor = actorOf(caller.principal);
  const prompts = await eraseLoose(tx, looseIds, dryRun ? null : actor);
  return {
    cases: free.length,
    runs: runs.length,
    held: held.size,
    unfinished: unfinished.size,
    payloads: dryRun ? 0 : prompts + (await dropContent(tx, runs, 'erased', actor)),
    prompts,
    heldPrompts: looseIds.length - prompts,
  };
}

async function casesFor(
  { platform, principal }: Caller,
  { caseId, subject = '' }: z.infer<typeof erasureSchema>,
): Promise<Found & Pick<Erased, 'unsearched' | 'citedIn'>> {
  const { db } = platform;
  if (caseId) {
    const found = await db.case.findUnique({ where: { id: caseId } });
    if (!found) throw notFound('case');
    return { caseIds: [found.id], looseIds: [], unsearched: 0, citedIn: 0 };
  }
  const { caseIds, looseIds } = await findSubject(platform, subject);
  await indexRuns(platform);
  // Whether a waiting run names what an item names would tell its reviewer whether the item is a seed.
  const sealed = await db.run.findMany({
    where: { id: { in: await sealedRuns(db, principal) } },
    select: { id: true, caseId: true },
  });
  const hidden = new Set(sealed.map((run) => run.caseId));
  const citedIn = await db.runTag.count({
    where: { tag: sourceTag(subject), runId: { notIn: sealed.map(({ id }) => id) } },
  });
  return { caseIds: caseIds.filter((id) => !hidden.has(id)), looseIds, citedIn, unsearched: sealed.length };
}

/** Erases by case or by data subject. It can be asked again, for what was held or unfinished at first. */
export async function erase(caller: Caller, asked: z.infer<typeof erasureSchema>): Promise<Erased> {
  demand(caller, 'evidence.govern');
  const { dryRun, caseId = null } = asked;
  const { caseIds, looseIds, ...left } = await casesFor(caller, asked);
  const itemIds = asked.subject
    ? await memoryNaming(caller.platform, asked.subject, mentionOf(asked.subject))
    : [];
  const total: Erased = {
    memories: await eraseMemory(caller, { caseIds, itemIds, dryRun }),
    cases: 0,
    runs: 0,
    payloads: 0,
    held: 0,
    unfinished: 0,
    prompts: 0,
    heldPrompts: 0,
    ...left,
  };
  const stream = dryRun ? accessStream(caller.principal.id) : `erasure:${uuidv7()}`;
  do {
    const page = await command(caller, 'evidence.govern', async (tx) => {
      const found = { caseIds: caseIds.splice(0, PAGE), looseIds: looseIds.splice(0, PAGE) };
      const result = await erasePage(tx, caller, found, dryRun);
      const data = { by: caseId ? 'case' : 'subject', caseId, ...result };
      return {
        result,
        event: await tx.record(stream, { type: dryRun ? 'erasure.previewed' : 'erasure.made', data }),
      };
    });
    for (const name of ['cases', 'runs', 'payloads', 'held', 'unfinished', 'prompts', 'heldPrompts'] as const)
      total[name] += page[name];
  } while (caseIds.length + looseIds.length > 0);
  // A referral, a spot check or a seed can be open still, and now has nothing to show.
  if (!dryRun) await closeErased(caller.platform);
  return total;
}
