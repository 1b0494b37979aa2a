import { z } from 'zod';
import { inputFor } from '../../calls/arguments';
import { chooseAgent, noLuck } from '../../calls/choose';
import type { RunContext } from '../../calls/context';
import { gateFacts } from '../../calls/eligible';
import { tierSchema, type Capability } from '../../domain/capability';
import { fieldsOf } from '../../domain/fields';
import { wideningFor } from '../../domain/gate';
import type { JsonObject } from '../../domain/json';
import { quoteOf, toUsd, type Micros } from '../../domain/money';
import type { PlanStep } from '../../domain/plan';
import type { CheckedPlan } from '../../planning/decision';
import { configurationAt } from '../../policy/configuration';
import { currentQueues, queueOf } from '../../review/queues/configuration';
import { DEFAULT_RULES, REVIEW_RULES } from '../../review/rules/configuration';
import { route } from '../../review/rules/route';

export const stepEstimateSchema = z.object({
  id: z.string(),
  capability: z.string(),
  name: z.string(),
  after: z.array(z.string()),
  tier: tierSchema,
  /** Null when no agent can take the step now. */
  agentName: z.string().nullable(),
  costUsd: z.number(),
  /** False when the skill has no price, and the cost is an assumed one. */
  priced: z.boolean(),
  /** Null for an agent that has not answered a call yet. */
  latencyMs: z.number().nullable(),
  /** The arguments that the requester will be asked for. */
  asks: z.array(z.string()),
  review: z
    .object({
      /** False when it depends on what the steps before it return. */
      certain: z.boolean(),
      why: z.string(),
      queue: z.string(),
      approvers: z.int(),
    })
    .nullable(),
});
export type StepEstimate = z.infer<typeof stepEstimateSchema>;

interface Foreseen {
  capability: Capability;
  args: JsonObject | null;
  /** Some arguments will come from earlier steps. */
  partial: boolean;
  remainingMicros: Micros;
}

async function reviewOf(run: RunContext, step: PlanStep, call: Foreseen): Promise<StepEstimate['review']> {
  const { platform, principal, envelope, release } = run;
  const { capability, args, partial, remainingMicros } = call;
  const rules =
    (await configurationAt(platform, REVIEW_RULES, release)).get(envelope.useCaseKey)?.body ?? DEFAULT_RULES;
  // Earlier steps may report any confidence, or none.
  const routes = (step.after.length > 0 ? [null, 0, 1] : [null]).map((confidence) =>
    route(rules, { principal, capability, args, confidence }),
  );
  const widening = wideningFor(gateFacts(run, capability, remainingMicros));
  const [usual] = routes;
  const routed = routes.find(({ review }) => review) ?? (widening && usual);
  if (!routed) return null;
  const placed = {
    queue: queueOf(await currentQueues(platform), routed.queue).body.name,
    approvers: routed.approvers,
  };
  if (widening) {
    const limit = widening.limit === 'tierCeiling' ? 'highest tier' : 'budget';
    return { ...placed, certain: true, why: `A reviewer must raise the run’s ${limit} for it.` };
  }
  if (partial && routed.failedRule)
    return {
      ...placed,
      certain: false,
      why: `The rule “${routed.failedRule}” reads what earlier steps return.`,
    };
  if (!routes.every(({ review }) => review))
    return { ...placed, certain: false, why: 'It depends on how sure the steps before it are.' };
  const mayBeCleared = partial && rules.eligibility.length > 0;
  return { ...placed, certain: !mayBeCleared, why: routed.why ?? '' };
}

/** Walks a plan as a run would, choosing an agent for each step, and calls nobody. */
export async function estimateSteps(
  run: RunContext,
  { plan, outline }: CheckedPlan,
): Promise<StepEstimate[]> {
  const { request, principal, reputationOf } = run;
  const estimates: StepEstimate[] = [];
  const outputs = new Map<string, string[]>();
  let remainingMicros = run.envelope.costLimitMicros;
  for (const [place, { id, capability: key, name, after, tier }] of outline.entries()) {
    const step = plan.steps[place] as PlanStep;
    const later = outline.slice(place + 1);
    const laterMicros = later.reduce((sum, { floorMicros }) => sum + floorMicros, 0);
    const choice = await chooseAgent(
      run,
      step,
      { remainingMicros, steps: plan.steps, later, laterMicros },
      [],
      noLuck,
    );
    const planned = { id, capability: key, name, after };
    if ('verdict' in choice) {
      estimates.push({
        ...planned,
        tier,
        agentName: null,
        costUsd: 0,
        priced: true,
        latencyMs: null,
        asks: [],
        review: null,
      });
      continue;
    }
    const { capability } = choice;
    outputs.set(
      id,
      fieldsOf(capability.outputSchema).map((field) => field.name),
    );
    const handed = after.flatMap((before) => outputs.get(before) ?? []);
    const { input, missing } = inputFor(capability, {
      step,
      request,
      principal,
      earlier: new Map(),
      lacking: [],
      supplied: {},
    });
    const isHanded = (argument: string): boolean =>
      handed.includes(argument) || ['step', 'text'].includes(step.inputs[argument]?.from ?? '');
    const partial =
      missing.length > 0 || fieldsOf(capability.inputSchema).some((field) => isHanded(field.name));
    const { meanCostMicros, meanLatencyMs = null } = reputationOf?.(capability.id) ?? {};
    // An agent may charge less than its price, and what its step spends through Signalbox comes on top.
    const costMicros = Math.round(meanCostMicros ?? quoteOf(capability.priceMicros));
    estimates.push({
      ...planned,
      tier: capability.tier,
      agentName: capability.agentName,
      costUsd: toUsd(costMicros),
      priced: capability.priceMicros !== null,
      latencyMs: meanLatencyMs,
      asks: missing.filter((field) => !isHanded(field.name)).map(({ label }) => label),
      review: await reviewOf(run, step, { capability, args: input.data, partial, remainingMicros }),
    });
    remainingMicros = Math.max(0, remainingMicros - costMicros);
  }
  return estimates;
}
