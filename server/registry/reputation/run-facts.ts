import { z } from 'zod';
import { candidateSchema } from '../../domain/choice';
import { runStream, type EventBody } from '../../domain/event';
import type { Reason } from '../../domain/run-status';
import { eventsBefore } from '../../evidence/recent';
import { withRuns, type RunEvent } from '../../evidence/run-origins';
import type { Db } from '../../platform/database';

const served = { capabilityId: z.string(), agentId: z.string() };

/** What the folds read of a run's events. */
export const planMadeSchema = z.object({
  source: z.string(),
  shape: z.string(),
  steps: z.array(
    z.object({ id: z.string(), name: z.string(), family: z.string(), after: z.array(z.string()) }),
  ),
});
/** It has steps when another skill stood in for a failed one. The shape stays that of the first plan. */
export const planRevisedSchema = planMadeSchema.pick({ steps: true }).partial();
export const callSentSchema = z.object({ ...served, attempt: z.int(), candidates: z.array(candidateSchema) });
export const callReturnedSchema = z.object({
  ...served,
  stepId: z.string(),
  outcome: z.string(),
  reason: z.string().nullish(),
  status: z.string().nullish(),
  latencyMs: z.number().nullish(),
  costMicros: z.number().nullish(),
});
export type CallReturned = z.infer<typeof callReturnedSchema>;
export const stepReviewedSchema = z.object({
  capabilityId: z.string(),
  outcome: z.string(),
  edited: z.boolean().nullish(),
});
export const markedWrongSchema = z.object({ served: z.array(z.object(served)) });
export const runEndedSchema = z.object({
  status: z.string(),
  reason: z.string().nullish(),
  spentMicros: z.number(),
  nearest: z.array(z.object(served)).nullish(),
});

/** A caller's bad input, a cancellation, a business "no" and Signalbox's own restart are not among these. */
export const AGENT_FAULTS: readonly string[] = [
  'agent_unreachable',
  'agent_timeout',
  'agent_error',
  'agent_throttled',
  'auth_required',
  'bad_reply',
  'contract_violation',
] satisfies Reason[];

export function isAgentFault({ outcome, reason }: Pick<CallReturned, 'outcome' | 'reason'>): boolean {
  return (outcome === 'failed' || outcome === 'unknown') && AGENT_FAULTS.includes(reason ?? '');
}

/** The events that belong to real use, each with its run. Trials and dry runs say nothing of adoption or trust. */
export async function ofCountedRuns(db: Db, events: EventBody[]): Promise<RunEvent[]> {
  return (await withRuns(db, events)).filter(
    ({ run }) => !run.dry && (run.origin === 'request' || run.origin === 'example'),
  );
}

type Past<T> = T & Pick<EventBody, 'seq' | 'payloads'>;

/** By run id, the data of the events of one type that came before these in their runs' own streams. */
export async function pastOf<T>(
  db: Db,
  later: RunEvent[],
  type: string,
  schema: z.ZodType<T>,
): Promise<(runId: string) => Past<T>[]> {
  const streams = await eventsBefore(
    db,
    later.map(({ event }) => event),
    type,
  );
  const past = new Map<string, Past<T>[]>();
  for (const [stream, events] of streams)
    past.set(
      stream,
      events.map(({ data, seq, payloads }) => Object.assign({ seq, payloads }, schema.parse(data))),
    );
  return (runId) => past.get(runStream(runId)) ?? [];
}
