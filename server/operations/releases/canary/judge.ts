import { z } from 'zod';
import { measureSchema, thresholdsSchema, type Measure } from '../../../domain/release';
import { costEvidence, countEvidence, lowerBound, type Evidence } from './sequential';
import type { Tally } from './tally';

export const termsSchema = thresholdsSchema.pick({ falseAlarmRate: true, tolerance: true }).extend({
  /** Measures that the release is meant to raise. They are shown, and never roll it back. */
  expected: z.array(measureSchema),
});

export interface Trial extends z.infer<typeof termsSchema> {
  share: number;
  tally: Tally;
}

const MEASURES = measureSchema.options;

/** The risk of a false alarm is split evenly, which holds however the measures depend on each other. */
const barOf = ({ falseAlarmRate }: Trial): number => Math.log(MEASURES.length / falseAlarmRate);

function evidenceOn(measure: Measure, { canary, live }: Tally, share: number): Evidence {
  if (measure === 'cost') return costEvidence(canary.spend, live.spend);
  const counts = [canary.marks[measure] ?? 0, live.marks[measure] ?? 0] as const;
  const perCase = countEvidence(...counts, share);
  if (measure !== 'unsourced') return perCase;
  // A release that fails less gives more answers, so it must be worse for each answer as well as for each case.
  const perAnswer = countEvidence(...counts, canary.answers / (canary.answers + live.answers || 1));
  return (ratio) => Math.min(perCase(ratio), perAnswer(ratio));
}

/** The measures on which the canary is shown to be worse than is tolerated. A gain on one never offsets another. */
export function regressions(trial: Trial): Measure[] {
  const { tally, share, tolerance, expected } = trial;
  return MEASURES.filter(
    (measure) =>
      !expected.includes(measure) &&
      evidenceOn(measure, tally, share)(1 + tolerance[measure]) >= barOf(trial),
  );
}

/** The canary's figure over the live release's. `high` is null while nothing bounds it. */
export function intervalOf(measure: Measure, trial: Trial): { low: number; high: number | null } {
  const { tally, share } = trial;
  const swapped = { canary: tally.live, live: tally.canary };
  const inverse = lowerBound(evidenceOn(measure, swapped, 1 - share), barOf(trial));
  return {
    low: lowerBound(evidenceOn(measure, tally, share), barOf(trial)),
    high: inverse ? 1 / inverse : null,
  };
}
