import { z } from 'zod';

export const templateStatusSchema = z.enum(['learning', 'active', 'retired', 'evicted']);
export type TemplateStatus = z.infer<typeof templateStatusSchema>;

export const retirementSchema = z.enum(['failing', 'marked_wrong', 'disagreement']);
type Retirement = z.infer<typeof retirementSchema>;

const count = z.number().default(0);

/** All that is known of how a template's plan has done, served or planned afresh. */
export const recordSchema = z.object({
  successes: count,
  failures: count,
  markedWrong: count,
  /** What the successes cost and took, planning aside. */
  runMicros: count,
  activeMs: count,
  /** A running mean of what it costs to plan this afresh, which is what a hit saves. */
  planningMicros: count,
  savedMicros: count,
  checks: count,
  disagreements: count,
  /** Successes since it was made, last retired, or a contract changed. */
  proof: count,
  /** The last runs and the last checks, oldest first. True is good. */
  lastRuns: z.array(z.boolean()).default([]),
  lastChecks: z.array(z.boolean()).default([]),
  retiredFor: retirementSchema.nullable().default(null),
  /** The offers under which a planner has chosen this plan. See offer.ts. */
  offers: z.array(z.string()).default([]),
});
export type TemplateRecord = z.infer<typeof recordSchema>;

export interface Standing {
  status: TemplateStatus;
  pinned: boolean;
  record: TemplateRecord;
}

export type Outcome =
  | { is: 'success'; runMicros: number; activeMs: number }
  | { is: 'failure' }
  | { is: 'marked_wrong' }
  | { is: 'check'; agreed: boolean }
  | { is: 'new_contract' };

const FAILING = { of: 10, most: 2 };
const DISAGREEING = { of: 5, most: 1 };
/** A retired template must succeed this many times as often as a new one before it is served again. */
const COMEBACK = 2;

const isPast = (results: boolean[], { most }: { most: number }): boolean =>
  results.filter((good) => !good).length > most;

/** A pinned template stays in service: its lead has taken that decision on. */
function retire(standing: Standing, retiredFor: Retirement): Standing {
  const { status, pinned, record } = standing;
  if (pinned || status === 'evicted') return standing;
  return {
    pinned,
    status: 'retired',
    record: { ...record, retiredFor, proof: 0, lastRuns: [], lastChecks: [] },
  };
}

/** The successes that a template lacks before it is served. */
export function runsNeeded({ status, record }: Standing, proofRuns: number): number {
  if (status === 'active' || status === 'evicted') return 0;
  return Math.max(0, (status === 'retired' ? COMEBACK : 1) * proofRuns - record.proof);
}

export function afterOutcome(before: Standing, outcome: Outcome, proofRuns: number): Standing {
  const record = { ...before.record };
  const standing = { ...before, record };
  switch (outcome.is) {
    case 'success': {
      record.successes += 1;
      record.proof += 1;
      record.runMicros += outcome.runMicros;
      record.activeMs += outcome.activeMs;
      record.lastRuns = [...record.lastRuns, true].slice(-FAILING.of);
      if (before.status === 'evicted' || runsNeeded(standing, proofRuns) > 0) return standing;
      record.retiredFor = null;
      return { ...standing, status: 'active' };
    }
    case 'failure':
      record.failures += 1;
      record.lastRuns = [...record.lastRuns, false].slice(-FAILING.of);
      return isPast(record.lastRuns, FAILING) ? retire(standing, 'failing') : standing;
    case 'marked_wrong':
      record.markedWrong += 1;
      return retire(standing, 'marked_wrong');
    case 'check':
      record.checks += 1;
      record.disagreements += Number(!outcome.agreed);
      record.lastChecks = [...record.lastChecks, outcome.agreed].slice(-DISAGREEING.of);
      return isPast(record.lastChecks, DISAGREEING) ? retire(standing, 'disagreement') : standing;
    case 'new_contract':
      record.proof = 0;
      return before.status === 'active' && !before.pinned ? { ...standing, status: 'learning' } : standing;
  }
}

/** After a disagreement, every hit is checked until two in a row agree. */
export const isDoubted = ({ lastChecks }: TemplateRecord): boolean => lastChecks.slice(-2).includes(false);

export const meanRunMicros = ({ runMicros, successes }: TemplateRecord): number =>
  Math.round(runMicros / (successes || 1));
