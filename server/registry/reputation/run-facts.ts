import { z } from 'zod';
import { candidateSchema } from '../../domain/choice';
import type { EventBody } from '../../domain/event';
import type { Reason } from '../../domain/run-status';
import { readEvents } from '../../evidence/recent';
import type { Db } from '../../platform/database';
import { Prisma } from '../../platform/generated/client';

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

export interface CountedRun {
  id: string;
  teamId: string;
  requestId: string;
}

/** The events that belong to real use, each with its run. Trials and dry runs say nothing of adoption or trust. */
export async function ofCountedRuns(
  db: Db,
  events: EventBody[],
): Promise<{ event: EventBody; run: CountedRun }[]> {
  const rows = await db.run.findMany({
    where: {
      id: { in: [...new Set(events.flatMap((event) => event.runId ?? []))] },
      origin: { in: ['request', 'example'] },
      dry: false,
    },
    select: { id: true, teamId: true, requestId: true },
  });
  const runs = new Map(rows.map((run) => [run.id, run]));
  return events.flatMap((event) => {
    const run = runs.get(event.runId ?? '');
    return run ? [{ event, run }] : [];
  });
}

type Past<T> = T & Pick<EventBody, 'seq' | 'payloads'>;

/** The data of these runs' events of one type, in order, by run id. */
export async function pastOf<T>(
  db: Db,
  runIds: string[],
  type: string,
  schema: z.ZodType<T>,
): Promise<(runId: string) => Past<T>[]> {
  const past = new Map<string, Past<T>[]>();
  if (runIds.length > 0) {
    const ids = `{${[...new Set(runIds)].join()}}`;
    const from = Prisma.sql`unnest(${ids}::text::uuid[]) AS run,
      LATERAL (SELECT id, hash FROM "Event" WHERE "runId" = run AND type = ${type} OFFSET 0) e`;
    for (const { runId, data, seq, payloads } of await readEvents(db, from)) {
      const earlier = past.get(String(runId)) ?? [];
      past.set(String(runId), [...earlier, Object.assign({ seq, payloads }, schema.parse(data))]);
    }
  }
  return (runId) => past.get(runId) ?? [];
}
