import { z } from 'zod';
import type { CallResult } from '../../../calls/call';
import { reasonSchema, type Reason } from '../../../domain/run-status';
import type { Recorded } from '../../story/record';

const returnedSchema = z.object({
  latencyMs: z.number(),
  costMicros: z.number(),
  meteredMicros: z.number().default(0),
  tokens: z.number().default(0),
  fallback: z.boolean().default(false),
  costBasis: z.enum(['reported', 'quoted', 'estimated']),
  status: z.string().default('success'),
  confidence: z.number().optional(),
  reason: reasonSchema.nullable(),
});

/** Calls that say nothing of the run's logic: the loser of a hedge, and one that a restart cut off. */
const NOISE: (string | undefined)[] = ['outrun', 'interrupted'];

/** What the world said to a run, to be played back to the machine one step at a time. */
export interface Tape {
  /** The next event of a type for a step. `take` moves past it. */
  peek(stepId: string, type: string): Recorded | undefined;
  take(stepId: string, type: string): Recorded | undefined;
  /** The `call.sent` that a `call.returned` answers. */
  sentFor(returned: Recorded): Recorded | undefined;
  /** Why a step ended without a result, if it did. */
  lossOf(stepId: string): Reason | undefined;
  resultOf(returned: Recorded): CallResult | undefined;
}

export function tapeOf(events: Recorded[]): Tape {
  const left = events.filter(({ type, facts }) => type !== 'call.returned' || !NOISE.includes(facts.reason));
  const indexOf = (stepId: string, type: string): number =>
    left.findIndex((event) => event.type === type && event.facts.stepId === stepId);
  const peek: Tape['peek'] = (stepId, type) => left[indexOf(stepId, type)];

  function resultOf(returned: Recorded): CallResult | undefined {
    const {
      latencyMs,
      costMicros,
      costBasis: basis,
      status,
      confidence,
      reason,
      ...metered
    } = returnedSchema.parse(returned.data);
    const paid = { latencyMs, basis, metered, costMicros: costMicros - metered.meteredMicros };
    const { stepId = '', outcome } = returned.facts;
    const { result, detail } = returned.payloads;
    if (result)
      return { ...paid, outcome: 'succeeded', result, status, confidence, sources: returned.sources };
    if (outcome === 'input_required') {
      const question = events.find((event) => event.type === 'input.asked' && event.seq > returned.seq)
        ?.payloads.question;
      return question && { ...paid, outcome, question, task: undefined };
    }
    // Whether it reached the agent is not on record, but only a call that was safe to repeat was repeated.
    const reached =
      outcome === 'unknown' ? 'unknown' : peek(stepId, 'call.returned') ? 'not_sent' : 'replied';
    return { ...paid, outcome: 'failed', reason: reason ?? 'agent_error', detail, reached };
  }

  return {
    peek,
    resultOf,
    take: (stepId, type) =>
      indexOf(stepId, type) < 0 ? undefined : left.splice(indexOf(stepId, type), 1)[0],
    sentFor: ({ parents }) => events.find(({ seq }) => seq === parents[0]?.seq),
    lossOf: (stepId) =>
      reasonSchema.safeParse((peek(stepId, 'step.failed') ?? peek(stepId, 'step.skipped'))?.facts.reason)
        .data,
  };
}
