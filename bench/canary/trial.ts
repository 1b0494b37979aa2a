import type { JsonObject } from '../../server/domain/json';
import { thresholdsSchema, type Measure, type Rate, type Thresholds } from '../../server/domain/release';
import { regressions } from '../../server/operations/releases/canary/judge';
import { markOf } from '../../server/operations/releases/canary/marks';
import { count, tallySchema, type Outcome } from '../../server/operations/releases/canary/tally';
import { place } from '../../server/policy/rollout';
import { seededRandom } from '../support/random';

/** The share of cases that each thing happens to, and a factor on what they cost. */
export type Behaviour = Record<Measure, number>;

export const USUAL: Behaviour = {
  errors: 0.06,
  referrals: 0.05,
  invalidCalls: 0.02,
  unsourced: 0.3,
  denials: 0.01,
  overrides: 0.03,
  queueLoad: 0.2,
  cost: 1,
};

export const DEFAULTS = thresholdsSchema.parse({});
export const NO_TOLERANCE = thresholdsSchema.parse({
  tolerance: Object.fromEntries(Object.keys(USUAL).map((measure) => [measure, 0])),
});

export interface Setting {
  canary: Behaviour;
  cases: number;
  share: number;
  thresholds: Thresholds;
}

/** How many cases later a reviewer's decision arrives. */
const REVIEW_LAG = 200;

const happened = (type: string, data: JsonObject): Rate[] => [markOf({ type, data }) ?? []].flat();

/** One case. Hard ones go wrong in several ways at once and cost more, so the measures are not independent. */
function playCase(rates: Behaviour, hardShare: number, random: () => number): Omit<Outcome, 'onCanary'> {
  // The weights average 1 over a whole swing of the traffic.
  const weight = random() < hardShare ? 3 : 0.5;
  const befalls = (rate: Rate): boolean => random() < rates[rate] * weight;
  const reason = befalls('errors') ? 'agent_error' : befalls('referrals') ? 'nothing_fits' : 'answered';
  const marks = happened('run.ended', { reason });
  if (befalls('invalidCalls'))
    marks.push(...happened('tool.refused', { capabilityId: 'a', reason: 'invalid_arguments' }));
  if (befalls('denials'))
    marks.push(...happened('tool.refused', { capabilityId: 'a', reason: 'tier_ceiling' }));
  if (befalls('overrides')) marks.push(...happened('step.reviewed', { outcome: 'rejected' }));
  if (befalls('queueLoad') || marks.includes('referrals') || marks.includes('overrides'))
    marks.push('queueLoad');
  if (reason === 'answered' && befalls('unsourced')) marks.push('unsourced');
  const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return {
    marks,
    resolved: reason === 'answered',
    costMicros: 20_000 * rates.cost * weight * Math.exp(normal),
  };
}

/** Draws, counts and judges with the product's own code, looking after every case. Null if it is never rolled back. */
export function trial(
  { canary, cases, share, thresholds }: Setting,
  seed: number,
): { at: number; measures: Measure[] } | null {
  const random = seededRandom(seed);
  const rollout = {
    live: 1,
    evaluating: false,
    canary: { id: 'trial', release: 2, share, useCaseKeys: ['all'] },
  };
  const tally = tallySchema.parse({});
  const judged = { ...thresholds, share, tally, expected: [] };
  const reviews = new Map<number, [Outcome, Outcome]>();
  for (let at = 1; at <= cases; at++) {
    const onCanary = place(rollout, 'all', undefined, random).release === 2;
    const hardShare = 0.2 + 0.15 * Math.sin(at / 150);
    const outcome = { onCanary, ...playCase(onCanary ? canary : USUAL, hardShare, random) };
    const waiting: Outcome = { onCanary, marks: ['queueLoad'], costMicros: 0, resolved: null };
    const waits = outcome.marks.includes('queueLoad') && !outcome.marks.includes('referrals');
    count(tally, waits ? waiting : outcome);
    if (waits) reviews.set(at + REVIEW_LAG, [waiting, outcome]);
    const [before, decided] = reviews.get(at) ?? [];
    if (before && decided) {
      count(tally, before, -1);
      count(tally, decided);
    }
    const measures = regressions(judged);
    if (measures.length > 0) return { at, measures };
  }
  return null;
}

/** It halves the errors and triples the invalid tool calls. */
export const FEWER_ERRORS_MORE_INVALID: Behaviour = { ...USUAL, errors: 0.03, invalidCalls: 0.06 };
