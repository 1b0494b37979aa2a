import { z } from 'zod';
import { tierSchema } from './capability';
import { END_STATES, endStateSchema } from './run-status';

export const MAX_STEPS = 200;
export const MAX_DEPTH = 5;

const widenableSchema = z.enum(['costLimitMicros', 'tierCeiling']);

/** One limit, raised by a person for one proposal. */
export const wideningSchema = z.object({ limit: widenableSchema, from: z.int(), to: z.int() });
export type Widening = z.infer<typeof wideningSchema>;

export const limitsSchema = z.object({
  tierCeiling: tierSchema.default(3),
  /** Null allows every domain. */
  dataDomains: z.array(z.string()).nullable().default(null),
  /** Active time only: each wait has an expiry of its own. */
  deadlineMs: z.int().positive().default(600_000),
  costLimitMicros: z.int().nonnegative().default(1_000_000),
  tokenLimit: z.int().positive().default(200_000),
  stepLimit: z.int().min(1).max(MAX_STEPS).default(MAX_STEPS),
  depthLimit: z.int().min(0).max(MAX_DEPTH).default(3),
  /** A result with less confidence than this halts the run and goes to a person. */
  minConfidence: z.number().min(0).max(1).default(0),
  /** This many failed calls halt the run, when they are most of its calls. */
  errorLimit: z.int().positive().default(12),
  /** Whether a slow, idempotent tier 1 call may also be sent to a second instance. */
  hedging: z.boolean().default(false),
  /** Whether only the use case's stored workflows may run: no planner, and no plan of the caller's. */
  workflowsOnly: z.boolean().default(false),
  endStates: z.array(endStateSchema).default([...END_STATES]),
  /** The limits that a run may ask a person to raise, instead of ending. */
  widenable: z.array(widenableSchema).default([]),
});
export type Limits = z.infer<typeof limitsSchema>;

export const envelopeSchema = limitsSchema.extend({
  principalId: z.string(),
  caseId: z.string(),
  useCaseKey: z.string(),
  /** When its batch starts, for a run that waits for one. */
  deferredUntil: z.number().optional(),
  /** In a child run, the agents of the steps that it runs inside, the outermost first. */
  callerAgentIds: z.array(z.string()).optional(),
  /** The database was restored, and this work may have been done in the time that was lost. */
  restored: z.boolean().optional(),
  /** The canary that its case was drawn for. The run's release tells on which side. */
  canaryId: z.string().optional(),
});
export type Envelope = z.infer<typeof envelopeSchema>;

/** The tighter of each limit. Nothing that a caller asks for can widen what it was given. */
export function narrow(limits: Limits, asked: Partial<Limits>): Limits {
  const least = <T extends number>(given: T, wanted: T = given): T => (wanted < given ? wanted : given);
  const common = <T>(given: T[], wanted: T[] = given): T[] => given.filter((item) => wanted.includes(item));
  return {
    tierCeiling: least(limits.tierCeiling, asked.tierCeiling),
    dataDomains: limits.dataDomains
      ? common(limits.dataDomains, asked.dataDomains ?? undefined)
      : (asked.dataDomains ?? null),
    deadlineMs: least(limits.deadlineMs, asked.deadlineMs),
    costLimitMicros: least(limits.costLimitMicros, asked.costLimitMicros),
    tokenLimit: least(limits.tokenLimit, asked.tokenLimit),
    stepLimit: least(limits.stepLimit, asked.stepLimit),
    depthLimit: least(limits.depthLimit, asked.depthLimit),
    minConfidence: Math.max(limits.minConfidence, asked.minConfidence ?? 0),
    errorLimit: least(limits.errorLimit, asked.errorLimit),
    hedging: limits.hedging && asked.hedging !== false,
    workflowsOnly: limits.workflowsOnly || asked.workflowsOnly === true,
    endStates: common(limits.endStates, asked.endStates),
    // A limit that the caller chose is theirs, and not a reviewer's to raise.
    widenable: common(limits.widenable, asked.widenable).filter((limit) => asked[limit] === undefined),
  };
}

export function widen(envelope: Envelope, { limit, to }: Pick<Widening, 'limit' | 'to'>): Envelope {
  return limit === 'tierCeiling'
    ? { ...envelope, tierCeiling: tierSchema.parse(to) }
    : { ...envelope, costLimitMicros: to };
}
