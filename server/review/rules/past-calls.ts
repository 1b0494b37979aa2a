import { z } from 'zod';
import { loadPrincipals } from '../../access/principals';
import { eventBodySchema, type EventBody } from '../../domain/event';
import { tierSchema } from '../../domain/capability';
import { lowestConfidence, stepInputSchema, stepResultSchema } from '../../domain/result';
import { readPayloads } from '../../evidence/payloads';
import type { Platform } from '../../platform/platform';
import type { CallFacts } from './expression';

interface PastCall extends CallFacts {
  runId: string;
  at: string;
  skillName: string;
  faulted: boolean;
}

const callSchema = z.object({ stepId: z.string(), capabilityId: z.string(), tier: tierSchema });

/** The results that a call rests on, found by following its causes back. */
function resultsBehind(event: EventBody, byPlace: Map<string, EventBody>): string[] {
  const seen = new Set([event]);
  for (const { parents } of seen) {
    for (const { stream, seq } of parents) {
      const parent = byPlace.get(`${stream} ${seq}`);
      if (parent) seen.add(parent);
    }
  }
  return [...seen].flatMap(({ payloads }) => payloads.result?.id ?? []);
}

/** Each step's first proposal or call. Those whose content is erased or whose requester has left are passed over. */
export async function callsOf(
  { db, keys }: Platform,
  runs: { id: string; principalId: string }[],
): Promise<PastCall[]> {
  const runIds = runs.map(({ id }) => id);
  const rows = await db.event.findMany({
    where: { runId: { in: runIds }, type: { in: ['step.proposed', 'call.sent', 'call.returned'] } },
    orderBy: { id: 'desc' },
    select: { body: true },
  });
  const events = rows.map(({ body }) => eventBodySchema.parse(body));
  const byPlace = new Map(events.map((event) => [`${event.stream} ${event.seq}`, event]));
  const firsts = new Map(
    events
      .filter(({ payloads }) => payloads.input)
      .map((event) => [`${event.runId} ${String(event.data.stepId)}`, event]),
  );
  const contents = await readPayloads(
    db,
    keys,
    events.flatMap(({ payloads }) => payloads.input?.id ?? payloads.result?.id ?? []),
  );
  const principals = await loadPrincipals(
    db,
    runs.map((run) => run.principalId),
  );
  const skills = await db.capability.findMany({
    where: { id: { in: [...new Set(events.map(({ data }) => String(data.capabilityId)))] } },
    select: { id: true, key: true, name: true, agent: { select: { name: true } } },
  });
  const faults = await db.review.findMany({
    where: { runId: { in: runIds }, outcome: { in: ['rejected', 'edited'] } },
  });

  return [...firsts.values()].flatMap((event): PastCall[] => {
    const { stepId, capabilityId, tier } = callSchema.parse(event.data);
    const run = runs.find(({ id }) => id === event.runId);
    const principal = principals.get(run?.principalId ?? '');
    const skill = skills.find(({ id }) => id === capabilityId);
    const input = stepInputSchema.safeParse(contents.get(event.payloads.input?.id ?? '')).data;
    if (!run || !principal || !skill || !input) return [];
    const results = resultsBehind(event, byPlace).flatMap(
      (id) => stepResultSchema.safeParse(contents.get(id)).data ?? [],
    );
    return [
      {
        runId: run.id,
        at: event.at,
        skillName: skill.name,
        principal,
        args: input.data,
        capability: { tier, key: skill.key, agentName: skill.agent.name },
        confidence: lowestConfidence(results),
        faulted: faults.some((review) => review.runId === run.id && review.stepId === stepId),
      },
    ];
  });
}
