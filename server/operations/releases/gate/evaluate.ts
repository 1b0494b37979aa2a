import { v7 as uuidv7 } from 'uuid';
import { z } from 'zod';
import { demand, systemCaller, type Caller } from '../../../access/caller';
import { command } from '../../../access/command';
import { loadPrincipal } from '../../../access/principals';
import { Refusal } from '../../../domain/errors';
import { can } from '../../../domain/roles';
import { asJson, type Db } from '../../../platform/database';
import type { Candidate } from '../../../platform/generated/client';
import type { Platform } from '../../../platform/platform';
import { candidateStream, demandCandidate } from '../candidate';
import { combinationOf, digestOf } from '../combination';
import { thresholdsAt } from '../thresholds';
import { readOverride, tryCase } from './try-case';
import { evaluationOf, passes, regresses, shortfall, type Evaluation } from './verdict';

const MOST_CASES = 500;
/** Long enough for one case whose planner and agents are slow. */
const LEASE_SECONDS = 300;

export const evaluateSchema = z.strictObject({
  callReads: z
    .boolean()
    .default(false)
    .describe('Calls tier 1 steps again under the candidate, as trial runs in the caller’s name'),
});

/** Starts the gate on the newest overrides. A worker plays them. */
export function evaluate(
  caller: Caller,
  { callReads }: z.infer<typeof evaluateSchema>,
): Promise<{ cases: number }> {
  demand(caller, 'releases.manage');
  if (callReads && !can(caller.principal, 'content.read'))
    throw new Refusal(
      'forbidden',
      'Trial runs would show you other people’s requests. An admin can give you leave to read content.',
    );
  return command(caller, 'releases.manage', async (tx) => {
    const { id, name, baseId, head } = await demandCandidate(tx);
    if (await tx.db.canary.count({ where: { endedAt: null } }))
      throw new Refusal('conflict', 'The candidate has passed, and its canary is running.');
    // A case on an item that is still open would tell of a first vote.
    const cases = await tx.db.$queryRaw<{ id: string }[]>`
      SELECT f.id FROM "FeedbackCase" f JOIN "Review" r ON r.id = f."reviewId"
      WHERE r."closedAt" IS NOT NULL ORDER BY f.id DESC LIMIT ${MOST_CASES}`;
    const { minCases, maxRegressions, minPassRate } = await thresholdsAt(tx.db, baseId);
    const digest = digestOf(await combinationOf(tx.db, head));
    const evaluation: Evaluation = {
      ...{ id: uuidv7(), release: head, digest, callReads, requesterId: caller.principal.id },
      ...{ waiting: cases.map((one) => one.id), results: [], skipped: 0, broken: 0 },
      startedAt: tx.now.toISOString(),
      thresholds: { minCases, maxRegressions, minPassRate },
    };
    await tx.db.candidate.update({
      where: { id },
      data: { evaluation: asJson(evaluation), evaluatingUntil: new Date(0) },
    });
    tx.hint('policy');
    const data = { key: name, digest, callReads, cases: cases.length };
    return {
      result: { cases: cases.length },
      event: await tx.record(candidateStream(id), { type: 'evaluation.started', release: head, data }),
    };
  });
}

/** False when the candidate has closed or another evaluation has taken this one's place. */
async function store(db: Db, evaluation: Evaluation, leaseSeconds: number | null): Promise<boolean> {
  const changed = await db.$executeRaw`
    UPDATE "Candidate" SET evaluation = ${JSON.stringify(evaluation)}::text::jsonb,
      "evaluatingUntil" = clock_timestamp() + make_interval(secs => ${leaseSeconds}::float8)
    WHERE "closedAt" IS NULL AND evaluation->>'id' = ${evaluation.id}`;
  return changed > 0;
}

async function playNext(platform: Platform, baseId: number, evaluation: Evaluation): Promise<void> {
  const id = evaluation.waiting.shift() ?? '';
  try {
    const override = await readOverride(platform, id);
    if (!override) return void evaluation.skipped++;
    const principal = evaluation.callReads
      ? await loadPrincipal(platform.db, evaluation.requesterId)
      : undefined;
    if (principal === null) throw new Error('Whoever asked for the evaluation has been disabled.');
    const live = await tryCase(platform, override, baseId);
    const candidate = await tryCase(
      platform,
      override,
      evaluation.release,
      principal && { platform, principal },
    );
    evaluation.results.push({ id, live, candidate });
  } catch (err) {
    platform.log.error({ err, id }, 'An evaluation case could not be played');
    evaluation.broken++;
  }
}

/** Plays the waiting evaluation for about `ms`, and says whether any of it is left. Progress is kept case by case. */
export async function carryOnEvaluating(platform: Platform, ms: number): Promise<boolean> {
  const { db } = platform;
  const [candidate] = await db.$queryRaw<Candidate[]>`
    UPDATE "Candidate" SET "evaluatingUntil" = clock_timestamp() + make_interval(secs => ${LEASE_SECONDS}::float8)
    WHERE "closedAt" IS NULL AND "evaluatingUntil" <= clock_timestamp() RETURNING *`;
  const evaluation = candidate && evaluationOf(candidate);
  if (!candidate || !evaluation) return false;
  const until = Date.now() + ms;
  while (evaluation.waiting.length > 0) {
    await playNext(platform, candidate.baseId, evaluation);
    if (evaluation.waiting.length === 0) break;
    const pausing = Date.now() >= until;
    if (!(await store(db, evaluation, pausing ? -1 : LEASE_SECONDS))) return false;
    if (pausing) return true;
  }
  const { release, digest, results, skipped, broken } = evaluation;
  await command(systemCaller(platform), 'releases.manage', async (tx) => {
    const current = await store(tx.db, evaluation, null);
    tx.hint('policy');
    const data = {
      ...{
        key: candidate.name,
        digest,
        skipped,
        broken,
        passed: current && results.length > 0 && shortfall(evaluation) === null,
      },
      cases: results.length,
      passing: results.filter(passes).length,
      regressions: results.filter(regresses).map(({ id }) => id),
    };
    const draft = { type: 'evaluation.finished', release, data };
    return { result: null, event: await tx.record(candidateStream(candidate.id), draft) };
  });
  return false;
}
