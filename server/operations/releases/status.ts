import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { reasonCodeSchema } from '../../domain/review';
import type { Db } from '../../platform/database';
import { latestRelease } from '../../policy/configuration';
import { readRollout } from '../../policy/rollout';
import { proportion, proportionSchema } from '../../review/oversight/proportion';
import { canaryReportSchema, reportOf } from './canary/report';
import { combinationOf, digestOf } from './combination';
import {
  evaluationOf,
  gateProblem,
  isUntested,
  passes,
  regresses,
  resultSchema,
  type Evaluation,
} from './gate/verdict';
import { changeSchema, changesBetween } from './manifest';

const MOST_SHOWN = 50;

const evaluationReportSchema = z.object({
  release: z.int(),
  startedAt: z.string(),
  callReads: z.boolean(),
  /** The candidate has changed since. */
  stale: z.boolean(),
  waiting: z.int(),
  skipped: z.int(),
  passed: proportionSchema,
  regressions: z.int(),
  /** Cases that fail or that fare otherwise than under the live release, regressions first. */
  cases: z.array(
    resultSchema.extend({
      regression: z.boolean(),
      runId: z.string(),
      skillName: z.string(),
      reason: reasonCodeSchema,
    }),
  ),
});

export const statusSchema = z.object({
  live: z.int(),
  candidate: z
    .object({
      id: z.string(),
      name: z.string(),
      openedAt: z.string(),
      release: z.int(),
      changes: z.array(changeSchema),
      evaluation: evaluationReportSchema.nullable(),
      /** Null once it may have a canary. */
      gateProblem: z.string().nullable(),
      /** The evaluation set was empty, so promotion needs a reason. */
      untested: z.boolean(),
      /** The running canary, or else the last one. */
      canary: canaryReportSchema.nullable(),
    })
    .nullable(),
});

async function reportOn(
  db: Db,
  evaluation: Evaluation,
  digest: string,
): Promise<z.infer<typeof evaluationReportSchema>> {
  const { results, waiting } = evaluation;
  const telling = results
    .filter((result) => result.live !== result.candidate || !passes(result))
    .map((result) => ({ ...result, regression: regresses(result) }))
    .sort((a, b) => Number(b.regression) - Number(a.regression))
    .slice(0, MOST_SHOWN);
  const about = await db.$queryRaw<{ id: string }[]>`
    SELECT f.id, r."runId", c.name AS "skillName", f."reasonCode" AS reason
    FROM "FeedbackCase" f JOIN "Review" r ON r.id = f."reviewId" JOIN "Capability" c ON c.id = f."capabilityId"
    WHERE f.id = ANY(${telling.map(({ id }) => id)}::uuid[])`;
  return evaluationReportSchema.parse({
    ...evaluation,
    stale: evaluation.digest !== digest,
    waiting: waiting.length,
    passed: proportion(results.filter(passes).length, results.length),
    regressions: results.filter(regresses).length,
    cases: telling.flatMap((result) =>
      about.filter(({ id }) => id === result.id).map((row) => ({ ...result, ...row })),
    ),
  });
}

/** What is live, and how far the open candidate has come. */
export async function releaseStatus(caller: Caller): Promise<z.infer<typeof statusSchema>> {
  demand(caller, 'releases.read');
  const { platform } = caller;
  const { db } = platform;
  const candidate = await db.candidate.findFirst({
    where: { closedAt: null },
    include: { canaries: { orderBy: { id: 'desc' }, take: 1 } },
  });
  if (!candidate) return { live: (await readRollout(db)).live, candidate: null };
  const { id, name, baseId, openedAt, canaries } = candidate;
  const release = await latestRelease(db);
  const combination = await combinationOf(db, release);
  const [digest, evaluation] = [digestOf(combination), evaluationOf(candidate)];
  return {
    live: baseId,
    candidate: {
      ...{ id, name, release, openedAt: openedAt.toISOString() },
      changes: await changesBetween(platform, await combinationOf(db, baseId), combination),
      evaluation: evaluation && (await reportOn(db, evaluation, digest)),
      gateProblem: gateProblem(candidate, digest),
      untested: isUntested(candidate, digest),
      canary: canaries[0] ? reportOf(canaries[0]) : null,
    },
  };
}

/** For those who can save configuration: the candidate that their changes would go to. */
export async function gathering(caller: Caller): Promise<{ name: string; canary: boolean } | null> {
  demand(caller, 'workflows.manage');
  const candidate = await caller.platform.db.candidate.findFirst({
    where: { closedAt: null },
    select: { name: true, canaries: { where: { endedAt: null }, select: { id: true } } },
  });
  return candidate && { name: candidate.name, canary: candidate.canaries.length > 0 };
}
