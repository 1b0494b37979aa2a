import { z } from 'zod';
import type { Metered } from '../budget/allowance';
import type { Settlement } from '../budget/settle';
import { tierSchema } from '../domain/capability';
import type { Candidate } from '../domain/choice';
import { wideningSchema } from '../domain/envelope';
import { payloadRefSchema, type PayloadRef } from '../domain/event';
import { sourceSchema, type Source } from '../domain/result';
import type { Reason } from '../domain/run-status';

/** One capability with one exact input. */
export const actionSchema = z.object({
  capabilityId: z.string(),
  agentId: z.string(),
  version: z.string(),
  /** The digest of the skill's contract. */
  contract: z.string(),
  tier: tierSchema,
  idempotent: z.boolean(),
  input: payloadRefSchema,
  digest: z.string(),
  reservedMicros: z.int(),
  /** False when the reservation is the default estimate. */
  priced: z.boolean(),
  widening: wideningSchema.optional(),
});
export type Action = z.infer<typeof actionSchema>;

/** After a restore, an idempotent tier 3 call could go to another agent or with other arguments than it had. */
export const mayRepeatBlindly = ({ idempotent, tier }: Action): boolean => idempotent && tier < 3;

export const remoteTaskSchema = z.object({ id: z.string(), contextId: z.string().optional() });
export type RemoteTask = z.infer<typeof remoteTaskSchema>;

/** An action on its way to one instance. */
export const callSchema = actionSchema.extend({
  /** The same on every attempt. */
  key: z.string(),
  attempt: z.int(),
  instanceId: z.string(),
  /** No other instance or agent could take a retry, so one must wait as long as this instance asks. */
  alone: z.boolean(),
  timeoutMs: z.int(),
  /** True when the run's deadline, not the skill's time-out, set `timeoutMs`. */
  cutShort: z.boolean(),
  /** A person checks the result afterwards. */
  sample: z.boolean(),
  /** What the agent may spend on models and child runs. It is held from the run's budget. */
  allowance: z.object({ micros: z.int(), tokens: z.int() }).optional(),
  /** How long to wait before sending the same call to a second instance too. */
  hedgeAfterMs: z.int().optional(),
  /** The ids and dates of what the earlier steps cited, which the agent is told. */
  sources: z.array(sourceSchema).optional(),
  /** The task that this call answers a question of. */
  continues: remoteTaskSchema.optional(),
});
export type Call = z.infer<typeof callSchema>;

/** A call that has been recorded and has not returned. */
export const flightSchema = z.object({
  call: callSchema,
  sentAt: z.number(),
  /** The `call.sent` event. */
  seq: z.int(),
  task: remoteTaskSchema.optional(),
  /** Set while nobody is waiting on the task: when to ask after it again. */
  pollAt: z.number().optional(),
  /** The agent pushed news while it was being asked, so the answer may be stale. */
  pushed: z.boolean().optional(),
  /** How many reports of progress have been recorded. */
  notes: z.int().optional(),
});
export type Flight = z.infer<typeof flightSchema>;

export const approvalSchema = z.object({ reviewId: z.string(), validUntil: z.number(), seq: z.int() });
export type Approval = z.infer<typeof approvalSchema>;

/** What should happen to a step that is ready. */
export type Preparation =
  | { next: 'send'; call: Call; candidates: Candidate[]; rule: string | null; clearedBy: string | null }
  | { next: 'review'; action: Action; candidates: Candidate[]; rule: string | null }
  | { next: 'doubt'; action: Action }
  | { next: 'defer'; ms: number; why: 'agent_busy' | 'rate_limited' }
  | { next: 'ask'; question: PayloadRef }
  | { next: 'refuse'; reason: Reason; detail?: PayloadRef };

export type CallResult = Settlement & { latencyMs: number; metered?: Metered } & (
    | { outcome: 'succeeded'; result: PayloadRef; status: string; sources: Source[]; confidence?: number }
    | { outcome: 'input_required'; question: PayloadRef; task: RemoteTask | undefined }
    | {
        outcome: 'failed';
        reason: Reason;
        detail?: PayloadRef;
        /** What is known of the agent's side. Only `not_sent` proves that nothing happened there. */
        reached: 'not_sent' | 'replied' | 'unknown';
        retryAfterMs?: number;
      }
  );
