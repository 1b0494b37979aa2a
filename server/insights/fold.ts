import type { z } from 'zod';
import type { Candidate } from '../domain/choice';
import type { EventBody } from '../domain/event';
import { followEvents } from '../evidence/follow';
import type { Platform } from '../platform/platform';
import { repeat } from '../platform/repeat';
import type { Tx } from '../platform/transaction';
import {
  callReturnedSchema,
  callSentSchema,
  isAgentFault,
  ofCountedRuns,
  pastOf,
  planMadeSchema,
  planRevisedSchema,
  runEndedSchema,
  type CallReturned,
} from '../registry/reputation/run-facts';
import { HANDOFFS, RUNS, USAGE, addFacts, type Fact, type Usage } from './rollups';

type AgentFact = { agentId: string } & Partial<Usage>;

function lossOf(loser: Candidate, winner: Candidate): Partial<Usage> {
  if (loser.note === 'degraded' || loser.note === 'on trial') return { lostOnHealth: 1 };
  const [reliability, price] = [winner.reputation - loser.reputation, winner.budgetFit - loser.budgetFit];
  // A tie, or a turn given to a newcomer, is nothing that the loser could mend.
  if (loser.score >= winner.score || Math.max(reliability, price) <= 0) return {};
  return reliability >= price ? { lostOnReliability: 1 } : { lostOnPrice: 1 };
}

function choiceFacts({
  attempt,
  capabilityId,
  agentId,
  candidates,
}: z.infer<typeof callSentSchema>): AgentFact[] {
  if (attempt > 1) return [];
  const winner = candidates.find((candidate) => candidate.capabilityId === capabilityId);
  // An agent stands once, with the best of its versions.
  const losers = candidates.filter(
    (candidate, index) =>
      candidate.agentId !== agentId &&
      index === candidates.findIndex((other) => other.agentId === candidate.agentId),
  );
  return [
    { agentId, found: 1, picked: 1 },
    ...losers.map((loser) => ({ agentId: loser.agentId, found: 1, ...(winner && lossOf(loser, winner)) })),
  ];
}

function callFact(call: CallReturned): AgentFact {
  const succeeded = call.outcome === 'succeeded';
  return {
    agentId: call.agentId,
    calls: 1,
    successes: Number(succeeded),
    failures: Number(isAgentFault(call)),
    costMicros: call.costMicros ?? 0,
    latencyMs: succeeded ? Math.round(call.latencyMs ?? 0) : 0,
  };
}

function handoffsOf(
  steps: z.infer<typeof planMadeSchema>['steps'],
  calls: CallReturned[],
): { fromAgentId: string; toAgentId: string }[] {
  const agentOf = new Map(
    calls.flatMap((call) => (call.outcome === 'succeeded' ? [[call.stepId, call.agentId]] : [])),
  );
  return steps.flatMap((step) =>
    step.after.flatMap((before) => {
      const [fromAgentId, toAgentId] = [agentOf.get(before), agentOf.get(step.id)];
      return fromAgentId && toAgentId && fromAgentId !== toAgentId ? [{ fromAgentId, toAgentId }] : [];
    }),
  );
}

async function fold({ db }: Tx, events: EventBody[]): Promise<void> {
  const counted = await ofCountedRuns(db, events);
  const ended = counted.filter(({ event }) => event.type === 'run.ended');
  const plansOf = await pastOf(db, counted, 'plan.made', planMadeSchema);
  const callsOf = await pastOf(db, ended, 'call.returned', callReturnedSchema);
  const revisionsOf = await pastOf(db, ended, 'plan.revised', planRevisedSchema);
  const usage: Fact<typeof USAGE>[] = [];
  const runs: Fact<typeof RUNS>[] = [];
  const handoffs: Fact<typeof HANDOFFS>[] = [];
  const shapes = new Map<string, z.infer<typeof planMadeSchema>['steps']>();

  for (const { event, run } of counted) {
    const plan = plansOf(run.id).findLast(({ seq }) => seq < event.seq);
    if (plan) shapes.set(plan.shape, plan.steps);
    const where = { at: Date.parse(event.at), teamId: run.teamId, shape: plan?.shape ?? '' };
    const place = <T>(facts: T[]): (T & typeof where)[] =>
      facts.map((fact) => Object.assign({}, fact, where));

    if (event.type === 'call.sent') usage.push(...place(choiceFacts(callSentSchema.parse(event.data))));
    else if (event.type === 'call.returned')
      usage.push(...place([callFact(callReturnedSchema.parse(event.data))]));
    else {
      const { status, reason, spentMicros, nearest } = runEndedSchema.parse(event.data);
      const unserved = reason === 'nothing_fits';
      runs.push({
        runs: 1,
        completed: Number(status === 'completed'),
        unserved: Number(unserved),
        spentMicros,
        ...where,
      });
      if (unserved && nearest?.[0]) usage.push({ ...where, agentId: nearest[0].agentId, nearMisses: 1 });
      const finalSteps = (revisionsOf(run.id).findLast(({ steps }) => steps) ?? plan)?.steps ?? [];
      handoffs.push(
        ...place(handoffsOf(finalSteps, callsOf(run.id)).map((pair) => ({ handoffs: 1, ...pair }))),
      );
    }
  }
  await addFacts(db, USAGE, usage);
  await addFacts(db, RUNS, runs);
  await addFacts(db, HANDOFFS, handoffs);
  await db.planShape.createMany({
    data: [...shapes].map(([shape, steps]) => ({ shape, steps })),
    skipDuplicates: true,
  });
}

export function foldUsage(platform: Platform): Promise<void> {
  return followEvents(platform, 'usage', ['call.sent', 'call.returned', 'run.ended'], fold);
}

export function startUsage(platform: Platform): void {
  repeat(platform, 'usage', 1000, () => foldUsage(platform));
}
