import { z } from 'zod';
import { demand, systemCaller, type Caller } from '../../access/caller';
import { command, type CommandTx, type Recorded } from '../../access/command';
import { Refusal } from '../../domain/errors';
import type { JsonObject } from '../../domain/json';
import { MEASURES, PARTS, rollbackPath, type Measure } from '../../domain/release';
import { can } from '../../domain/roles';
import { listOf } from '../../domain/words';
import type { Platform } from '../../platform/platform';
import { latestRelease, saveConfiguration } from '../../policy/configuration';
import { tellBoundary } from '../boundaries';
import { candidateStream, closeCandidate, lockCandidate, reasonPayload, reasonSchema } from './candidate';
import { combinationOf, differences } from './combination';
import { describer } from './describe';
import { collectEffects } from './effects/collect';
import { releaseIdSchema } from './manifest';
import { previousLive } from './previous';

export const rollbackSchema = z.strictObject({
  to: releaseIdSchema().describe('The release to restore. The live release, to give up an open candidate'),
  reason: reasonSchema,
});

export const rolledBackSchema = z.object({
  /** Null when a candidate with no changes was closed. */
  id: z.string().nullable(),
  release: z.int(),
});
type RolledBack = z.infer<typeof rolledBackSchema>;

interface Order {
  to: number;
  authorId: string;
  reason?: string;
  measures?: Measure[];
  /** What the judge saw. */
  figures?: JsonObject;
}

/** Saves what differs as new versions, in one new release. Fields that no release decides keep today's values. */
async function restore(tx: CommandTx, head: number, { to, authorId }: Order): Promise<void> {
  const changed = differences(await combinationOf(tx.db, head), await combinationOf(tx.db, to));
  for (const { kind, key, before, after } of changed) {
    const today = Object.entries(before?.body ?? {}).filter(([field]) =>
      PARTS[kind.name]?.atOnce?.includes(field),
    );
    const body = after ? { ...after.body, ...Object.fromEntries(today) } : null;
    await saveConfiguration(tx, kind, { key, body, authorId });
  }
}

async function carryOut(tx: CommandTx, order: Order): Promise<{ result: RolledBack; event: Recorded }> {
  const { to, authorId, reason, measures = [], figures } = order;
  const candidate = await lockCandidate(tx);
  const head = await latestRelease(tx.db);
  if (candidate) await closeCandidate(tx, candidate, 'rolled_back');
  // Releases before this one changed only what a manifest leaves out, so their runs ran as those of `to` did.
  const first = await tx.db.configuration.findFirst({
    where: { releaseId: { gt: to }, kind: { in: Object.keys(PARTS) } },
    orderBy: { releaseId: 'asc' },
  });
  await restore(tx, head, order);
  const release = await latestRelease(tx.db);
  if (release === head && !candidate)
    throw new Refusal('conflict', `The live release already has the combination of release ${to}.`);
  const rollback =
    first &&
    (await tx.db.rollback.create({
      data: {
        ...{ reason, measures, authorId, candidateId: candidate?.id, createdAt: tx.now },
        ...{ firstId: first.releaseId, lastId: head, toId: to, releaseId: release },
        ...{ scanFrom: first.createdAt, openCaseIds: [] },
      },
    }));
  if (rollback) {
    const why = listOf(measures.map((measure) => MEASURES[measure][0].toLowerCase()));
    await tellBoundary(
      tx,
      'orchestration',
      { owners: ['runtimeOwnerId', 'decisionOwnerId'], otherwise: ['operator', 'admin'], exceptId: authorId },
      {
        kind: 'release',
        text: `Release ${head} was rolled back to the combination of release ${to}${why && `: its canary was worse on ${why}`}.`,
        path: rollbackPath(rollback.id),
      },
    );
  }
  const data = { key: candidate?.name, rollbackId: rollback?.id, from: head, to, measures, figures };
  const stream = candidate ? candidateStream(candidate.id) : `release:${release}`;
  return {
    result: { id: rollback?.id ?? null, release },
    event: await tx.record(stream, {
      type: 'release.rolled_back',
      release,
      data,
      payloads: await reasonPayload(tx, reason),
    }),
  };
}

/** A release that would not work today is no way out of an incident. */
async function demandWorking(platform: Platform, to: number): Promise<void> {
  const { db } = platform;
  if (await db.candidate.findFirst({ where: { closedAt: null, baseId: to } })) return;
  const describe = await describer(platform);
  const changed = differences(await combinationOf(db, await latestRelease(db)), await combinationOf(db, to));
  const broken = changed
    .flatMap(({ after }) => (after ? describe(after) : []))
    .find(({ problem }) => problem);
  if (broken)
    throw new Refusal('conflict', `Release ${to} cannot be restored. ${broken.name}: ${broken.problem}`);
}

/** Restores an earlier combination as a new release. An open candidate is given up with it. */
export async function rollBack(
  caller: Caller,
  { to, reason }: z.infer<typeof rollbackSchema>,
): Promise<RolledBack> {
  demand(caller, 'releases.manage');
  const { platform, principal } = caller;
  await demandWorking(platform, to);
  const done = await command(caller, 'releases.manage', async (tx) => {
    const live = (await lockCandidate(tx))?.baseId ?? (await latestRelease(tx.db));
    if (to > live)
      throw new Refusal('conflict', `Release ${to} has not been live. Promote its candidate instead.`);
    // An old release may hold rules that clear tier 3 actions, which only an admin may bring in.
    if (to !== live && to !== (await previousLive(tx.db, live)) && !can(principal, 'policy.manage'))
      throw new Refusal(
        'forbidden',
        'Only an admin may go back further than the combination that was live last.',
      );
    return carryOut(tx, { to, reason, authorId: principal.id });
  });
  await collectEffects(platform);
  return done;
}

class Overtaken extends Error {}

/** For the judge. It does nothing if a person or another worker has ended the canary first. */
export async function rollBackCanary(
  platform: Platform,
  canaryId: string,
  found: Required<Pick<Order, 'measures' | 'figures'>>,
): Promise<void> {
  const caller = systemCaller(platform);
  await command(caller, 'releases.manage', async (tx) => {
    const candidate = await lockCandidate(tx);
    if (!candidate || !(await tx.db.canary.count({ where: { id: canaryId, endedAt: null } })))
      throw new Overtaken();
    return carryOut(tx, { ...found, to: candidate.baseId, authorId: caller.principal.id });
  }).catch((error: unknown) => {
    if (!(error instanceof Overtaken)) throw error;
  });
  await collectEffects(platform);
}
