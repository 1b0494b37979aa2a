import { z } from 'zod';
import { actorSchema, eventRefSchema, payloadRefSchema } from './event';

/** How a review ended, as far as the run that waits for it needs to know. */
export const decisionSchema = z.discriminatedUnion('outcome', [
  z.object({
    outcome: z.literal('approved'),
    /** The exact input that was approved: the proposal's, or a reviewer's edit of it. */
    input: payloadRefSchema,
    digest: z.string(),
    edited: z.boolean(),
    approverIds: z.array(z.string()),
    /** Milliseconds since the epoch, after which the approval may no longer be used. */
    validUntil: z.number(),
  }),
  z.object({ outcome: z.literal('rejected'), code: z.string(), note: payloadRefSchema.optional() }),
  z.object({ outcome: z.literal('happened') }),
  z.object({ outcome: z.literal('did_not_happen') }),
]);
export type Decision = z.infer<typeof decisionSchema>;

const sent = { actor: actorSchema, cause: eventRefSchema.optional() };

/** What can be put in a run's inbox. */
export const runMessageSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('decided'),
    waitId: z.string(),
    reviewId: z.string(),
    decision: decisionSchema,
    ...sent,
  }),
  z.object({ type: z.literal('replied'), waitId: z.string(), reply: payloadRefSchema, ...sent }),
  z.object({ type: z.literal('wait_expired'), waitId: z.string(), ...sent }),
  z.object({ type: z.literal('cancel'), ...sent }),
  z.object({ type: z.literal('pause'), ...sent }),
  z.object({ type: z.literal('resume'), ...sent }),
  /** An agent has pushed news of a task. The run asks the agent; it does not take the push's word. */
  z.object({ type: z.literal('pushed'), stepId: z.string(), ...sent }),
  /** The database went back to an earlier state. With `erased`, the run's content had been erased since. */
  z.object({
    type: z.literal('restored'),
    erased: z.boolean().optional(),
    /** When each call that the journal knows of was sent in the time that was lost, by its key. */
    lostCalls: z.record(z.string(), z.number()).optional(),
    ...sent,
  }),
  /** An operator has discarded the run as a dead letter. */
  z.object({ type: z.literal('discard'), ...sent }),
]);
export type RunMessage = z.infer<typeof runMessageSchema>;
