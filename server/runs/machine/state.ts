import { z } from 'zod';
import { actionSchema, approvalSchema, callSchema, remoteTaskSchema } from '../../calls/call';
import { envelopeSchema, type Envelope } from '../../domain/envelope';
import { payloadRefSchema } from '../../domain/event';
import { nearMissSchema } from '../../domain/plan';
import { reasonSchema } from '../../domain/run-status';
import { stepOutlineSchema } from '../../planning/validate';

const flightSchema = z.object({
  call: callSchema,
  sentAt: z.number(),
  /** The `call.sent` event. */
  seq: z.int(),
  task: remoteTaskSchema.optional(),
});
export type FlightState = z.infer<typeof flightSchema>;

const phaseSchema = z.discriminatedUnion('is', [
  z.object({ is: z.literal('pending') }),
  z.object({ is: z.literal('backing_off') }),
  z.object({ is: z.literal('asking'), waitId: z.string(), question: payloadRefSchema }),
  z.object({ is: z.literal('proposed'), waitId: z.string(), action: actionSchema }),
  flightSchema.extend({ is: z.literal('sent') }),
  /** The call may or may not have taken effect, and a person has been asked. */
  flightSchema.extend({ is: z.literal('unknown'), waitId: z.string(), reason: reasonSchema }),
  /** With no result, a person confirmed that it happened. */
  z.object({ is: z.literal('completed'), result: payloadRefSchema.optional(), seq: z.int() }),
  z.object({ is: z.enum(['failed', 'skipped']), reason: reasonSchema, detail: payloadRefSchema.optional() }),
]);
export type Phase = z.infer<typeof phaseSchema>;

const stepSchema = stepOutlineSchema.extend({
  phase: phaseSchema,
  agentId: z.string().optional(),
  capabilityId: z.string().optional(),
  attempts: z.int(),
  costMicros: z.int(),
  /** How many questions the agent has asked. */
  turn: z.int().optional(),
  /** Each attempt that failed and was followed by another. */
  failures: z
    .array(z.object({ instanceId: z.string(), reason: reasonSchema, detail: payloadRefSchema.optional() }))
    .optional(),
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
  /** The requester's latest reply. */
  reply: payloadRefSchema.optional(),
});
export type Step = z.infer<typeof stepSchema>;

/** All that a run remembers. It holds ids, codes and figures; content is a payload. */
export const runStateSchema = z.object({
  runId: z.string(),
  envelope: envelopeSchema,
  /** The last event of the run's stream. */
  seq: z.int(),
  /** When the last input arrived. */
  clock: z.number(),
  activeMs: z.number(),
  spentMicros: z.int(),
  /** An agent charged more than its price, so the run spends no further. */
  overcharged: z.boolean().optional(),
  plan: z
    .object({ ref: payloadRefSchema, source: z.string(), shape: z.string(), revision: z.int(), seq: z.int() })
    .optional(),
  steps: z.array(stepSchema),
  /** Why no more calls may start. */
  halt: z.object({ reason: reasonSchema, detail: payloadRefSchema.optional() }).optional(),
  /** Something has been put to a reviewer. */
  reviewed: z.boolean().optional(),
  nearest: z.array(nearMissSchema).optional(),
  end: z
    .object({
      reason: reasonSchema,
      detail: payloadRefSchema.optional(),
      answer: payloadRefSchema.optional(),
    })
    .optional(),
});
export type RunState = z.infer<typeof runStateSchema>;

/** The state that follows `run.created`. */
export function initialState(runId: string, envelope: Envelope, now: number): RunState {
  return { runId, envelope, seq: 1, clock: now, activeMs: 0, spentMicros: 0, steps: [] };
}
