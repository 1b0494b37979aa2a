import { z } from 'zod';
import { FATES, fateSchema, thresholdsSchema } from '../../../domain/release';
import type { Candidate } from '../../../platform/generated/client';

export const resultSchema = z.object({ id: z.string(), live: fateSchema, candidate: fateSchema });
export type Result = z.infer<typeof resultSchema>;

export const evaluationSchema = z.object({
  id: z.string(),
  release: z.int(),
  /** Of the combination that was evaluated. Any later change makes the result stale. */
  digest: z.string(),
  requesterId: z.string(),
  callReads: z.boolean(),
  startedAt: z.string(),
  thresholds: thresholdsSchema.pick({ minCases: true, maxRegressions: true, minPassRate: true }),
  /** The cases still to do. */
  waiting: z.array(z.string()),
  results: z.array(resultSchema),
  /** Cases whose content has gone. */
  skipped: z.int(),
  /** Cases that could not be played. They fail the gate. */
  broken: z.int(),
});
export type Evaluation = z.infer<typeof evaluationSchema>;

export const evaluationOf = ({ evaluation }: Pick<Candidate, 'evaluation'>): Evaluation | null =>
  evaluationSchema.nullable().parse(evaluation);

export const passes = ({ candidate }: Result): boolean => FATES[candidate][0];
export const regresses = (result: Result): boolean => FATES[result.live][0] && !passes(result);

/** Why a finished evaluation misses its thresholds, or null when it meets them. */
export function shortfall({ results, thresholds, broken }: Evaluation): string | null {
  const { minCases, maxRegressions, minPassRate } = thresholds;
  const [regressed, passed] = [results.filter(regresses).length, results.filter(passes).length];
  if (broken > 0) return `${broken} of the cases could not be played. The server log has the cause.`;
  if (results.length < minCases)
    return `The gate needs ${minCases} case${minCases === 1 ? '' : 's'}, and the set has ${results.length}.`;
  if (regressed > maxRegressions)
    return `It fails ${regressed} of the cases that the live release passes, and the thresholds allow ${maxRegressions || 'none'}.`;
  if (passed < minPassRate * results.length)
    return `It passes ${passed} of ${results.length} cases, and ${Math.round(minPassRate * 100)}% must pass.`;
  return null;
}

/** Why the combination with this digest may not go in front of users yet, or null when it may. */
export function gateProblem(candidate: Pick<Candidate, 'evaluation'>, digest: string): string | null {
  const evaluation = evaluationOf(candidate);
  if (!evaluation) return 'The candidate has not been evaluated.';
  if (evaluation.digest !== digest) return 'The candidate has changed since it was evaluated.';
  return evaluation.waiting.length > 0 ? 'The evaluation has not finished.' : shortfall(evaluation);
}

/** Whether it has got through the gate only because the set is empty. */
export function isUntested(candidate: Pick<Candidate, 'evaluation'>, digest: string): boolean {
  return gateProblem(candidate, digest) === null && evaluationOf(candidate)?.results.length === 0;
}
