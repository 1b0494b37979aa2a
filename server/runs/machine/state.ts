import { z } from 'zod';
import { actionSchema, approvalSchema, flightSchema, remoteTaskSchema } from '../../calls/call';
import { envelopeSchema, type Envelope } from '../../domain/envelope';
import { payloadRefSchema } from '../../domain/event';
import { nearMissSchema, planOriginSchema } from '../../domain/plan';
import { sourceSchema } from '../../domain/result';
import { reasonSchema } from '../../domain/run-status';
import { stepOutlineSchema } from '../../planning/validate';

const failure = { reason: reasonSchema, detail: payloadRefSchema.optional() };

const phaseSchema = z.discriminatedUnion('is', [
  z.object({ is: z.literal('pending') }),
  z.object({ is: z.literal('backing_off'), until: z.number() }),
  z.object({ is: z.literal('asking'), waitId: z.string(), question: payloadRefSchema }),
  z.object({ is: z.literal('proposed'), waitId: z.string(), action: actionSchema }),
  /** At `hedgeAt` the call becomes `slow`, and a second one is prepared. */
  z.object({ is: z.literal('sent'), hedgeAt: z.number().optional(), slow: z.boolean().optional() }),
  /** The call may or may not have taken effect, and a person has been asked. */
  z.object({ is: z.literal('unknown'), waitId: z.string(), restored: z.boolean().optional() }),
  /** It has failed, and the planner is asked for a skill to take its place. */
  z.object({ is: z.literal('replanning'), ...failure }),
  /** With no result, a person confirmed that it happened. `confidence` is the lowest up to and including it. */
  z.object({
    is: z.literal('completed'),
    result: payloadRefSchema.optional(),
    seq: z.int(),
    confidence: z.number().optional(),
    /** The ids and dates of what it and the steps before it cited. */
    sources: z.array(sourceSchema).optional(),
  }),
  z.object({ is: z.enum(['failed', 'skipped']), ...failure, replaced: z.boolean().optional() }),
]);
export type Phase = z.infer<typeof phaseSchema>;

const stepSchema = stepOutlineSchema.extend({
  phase: phaseSchema,
  /** The calls that have not returned: one, or two when it is hedged. */
  flights: z.array(flightSchema).optional(),
  /** The agent's latest word on its progress. */
  note: payloadRefSchema.optional(),
  deferrals: z.int().optional(),
  agentId: z.string().optional(),
  capabilityId: z.string().optional(),
  attempts: z.int(),
  costMicros: z.int(),
  /** How many questions the agent has asked. */
  turn: z.int().optional(),
  /** Each attempt that failed and was followed by another. */
  failures: z.array(z.object({ instanceId: z.string(), ...failure })).optional(),
  approved: z.object({ action: actionSchema, approval: approvalSchema }).optional(),
  /** The call whose agent asked a question. */
  askedBy: z
    .object({
      capabilityId: z.string(),
      instanceId: z.string(),
      input: payloadRefSchema,
      task: remoteTaskSchema.optional(),
    })
    .optional(),
  /** A person found that it was not taken in the time that a restore lost. */
  cleared: z.boolean().optional(),
  /** The requester's latest reply. */
  reply: payloadRefSchema.optional(),
});
export type Step = z.infer<typeof stepSchema>;

/** All that a run remembers. It holds ids, codes and figures; content is a payload. */
export const runStateSchema = z.object({
  runId: z.string(),
  envelope: envelopeSchema,
  /** The traceparent that its spans continue. The machine only carries it. */
  trace: z.string().optional(),
  /** The last event of the run's stream. */
  seq: z.int(),
  /** When the last input arrived. */
  clock: z.number(),
  activeMs: z.number(),
  spentMicros: z.int(),
  /** The highest cost limit that a reviewer has granted. Each grant is for one action, so the gate never reads it. */
  raisedMicros: z.int().optional(),
  tokens: z.int().optional(),
  /** The part of the money and tokens that went on the run's own model calls. */
  planning: z.object({ micros: z.int(), tokens: z.int() }).optional(),
  failedCalls: z.int().optional(),
  standIns: z.int().optional(),
  /** A model that stood in for another served one of its steps. */
  fallback: z.boolean().optional(),
  /** An agent charged more than its price, so the run spends no further. */
  overcharged: z.boolean().optional(),
  plan: z
    .object({
      ref: payloadRefSchema,
      source: z.string(),
      origin: planOriginSchema.optional(),
      shape: z.string(),
      revision: z.int(),
      seq: z.int(),
    })
    .optional(),
  steps: z.array(stepSchema),
  /** Why no more calls may start. */
  halt: z.object(failure).optional(),
  /** While a person holds the run, the id of that wait. */
  pauseId: z.string().optional(),
  pausedBy: z.string().optional(),
  /** When the calls that a restore lost were sent, by key, as far as the journal knows. */
  lostCalls: z.record(z.string(), z.number()).optional(),
  /** Something has been put to a reviewer. */
  reviewed: z.boolean().optional(),
  nearest: z.array(nearMissSchema).optional(),
  /** `cause` is the failure that led to a referral. */
  end: z
    .object({ ...failure, cause: reasonSchema.optional(), answer: payloadRefSchema.optional() })
    .optional(),
});
export type RunState = z.infer<typeof runStateSchema>;

/** The state that follows `run.created`. */
export function initialState(runId: string, envelope: Envelope, now: number): RunState {
  return { runId, envelope, seq: 1, clock: now, activeMs: 0, spentMicros: 0, steps: [] };
}
