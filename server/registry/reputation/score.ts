import { z } from 'zod';
import { DAY_MS } from '../../domain/durations';

export const WINDOW_DAYS = 30;
const HALF_LIFE_DAYS = 7;
export const NEUTRAL = 0.5;
/** Every skill starts with this many imagined calls of neutral quality, which a few real ones barely move. */
const PRIOR_CALLS = 5;

const count = z.number().default(0);
export const tallySchema = z.object({
  successes: count,
  /** Only those that are the agent's doing. */
  failures: count,
  /** Both summed over the successes. */
  latencyMs: count,
  costMicros: count,
  /** Successes that took over half of the time-out. */
  slow: count,
  /** Successes that cost more than the skill's price. */
  overPrice: count,
  violations: count,
  replans: count,
  reviews: count,
  /** Reviews that rejected or edited the action. */
  overrides: count,
  markedWrong: count,
});
export type Tally = z.infer<typeof tallySchema>;
const MEASURES = tallySchema.keyof().options;

const failureSchema = z.object({ at: z.string(), reason: z.string() });

export const trackRecordSchema = z.object({
  /** By `dayOf`. */
  days: z.record(z.string(), tallySchema).default({}),
  lastFailure: failureSchema.nullable().default(null),
});
export type TrackRecord = z.infer<typeof trackRecordSchema>;

export const reputationSchema = tallySchema
  .pick({ violations: true, replans: true, reviews: true, overrides: true, markedWrong: true })
  .extend({
    score: z.number(),
    /** How many calls the score rests on. */
    samples: z.number(),
    successRate: z.number().nullable(),
    meanLatencyMs: z.number().nullable(),
    meanCostMicros: z.number().nullable(),
    lastFailure: failureSchema.nullable(),
  });
export type Reputation = z.infer<typeof reputationSchema>;

export const dayOf = (time: number): number => Math.floor(time / DAY_MS);

export function addTally(into: Tally, more: Partial<Tally>, weight = 1): void {
  for (const measure of MEASURES) into[measure] += (more[measure] ?? 0) * weight;
}

function scoreOf(recent: Tally): number {
  const calls = recent.successes + recent.failures;
  if (calls === 0) return NEUTRAL;
  const less = (cost: number, times: number, outOf = calls): number => 1 - cost * Math.min(1, times / outOf);
  // Squared, so that failing three calls in ten is no better than being unknown.
  const quality =
    (recent.successes / calls) ** 2 *
    less(0.8, recent.markedWrong) *
    less(0.5, recent.violations) *
    less(0.25, recent.replans) *
    less(0.25, recent.overrides, recent.reviews + PRIOR_CALLS) *
    less(0.2, recent.overPrice) *
    less(0.1, recent.slow);
  return (calls * quality + PRIOR_CALLS * NEUTRAL) / (calls + PRIOR_CALLS);
}

/** The score weighs recent days more. The figures beside it are plain counts over the window. */
export function reputationOf({ days, lastFailure }: TrackRecord, today: number): Reputation {
  const [total, recent] = [tallySchema.parse({}), tallySchema.parse({})];
  for (const [day, tally] of Object.entries(days)) {
    const age = Math.max(0, today - Number(day));
    if (age >= WINDOW_DAYS) continue;
    addTally(total, tally);
    addTally(recent, tally, 0.5 ** (age / HALF_LIFE_DAYS));
  }
  const { successes, failures, violations, replans, reviews, overrides, markedWrong } = total;
  const samples = successes + failures;
  return {
    violations,
    replans,
    reviews,
    overrides,
    markedWrong,
    lastFailure,
    samples,
    score: scoreOf(recent),
    successRate: samples > 0 ? successes / samples : null,
    meanLatencyMs: successes > 0 ? total.latencyMs / successes : null,
    meanCostMicros: successes > 0 ? total.costMicros / successes : null,
  };
}

export const NEWCOMER: Reputation = reputationOf(trackRecordSchema.parse({}), 0);

type Headline = Pick<Reputation, 'score' | 'samples' | 'meanLatencyMs' | 'meanCostMicros'>;

/** One figure for several skills, each counting as much as it is called. */
export function pooled(skills: Reputation[]): Headline {
  const mean = (figure: keyof Headline): number | null => {
    const known = skills.filter((skill) => skill[figure] !== null);
    const calls = known.reduce((sum, skill) => sum + skill.samples, 0);
    return calls > 0
      ? known.reduce((sum, skill) => sum + Number(skill[figure]) * skill.samples, 0) / calls
      : null;
  };
  return {
    score: mean('score') ?? NEUTRAL,
    samples: skills.reduce((sum, skill) => sum + skill.samples, 0),
    meanLatencyMs: mean('meanLatencyMs'),
    meanCostMicros: mean('meanCostMicros'),
  };
}
