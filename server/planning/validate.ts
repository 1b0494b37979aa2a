import { z } from 'zod';
import type { RunContext } from '../calls/context';
import { eligible } from '../calls/eligible';
import { tierSchema, type Capability } from '../domain/capability';
import { fieldsOf } from '../domain/fields';
import { formatUsd, quoteOf, toUsd } from '../domain/money';
import { failurePolicySchema, type Plan, type PlanStep } from '../domain/plan';
import type { Reason } from '../domain/run-status';
import { orderSteps } from './order';

/** What the state machine needs to know of a step. It holds no content. */
export const stepOutlineSchema = z.object({
  id: z.string(),
  capability: z.string(),
  family: z.string(),
  name: z.string(),
  after: z.array(z.string()),
  /** Those of `after` that it cannot do without. */
  needs: z.array(z.string()),
  checks: z.boolean(),
  onFailure: failurePolicySchema,
  maxAttempts: z.int().optional(),
  tier: tierSchema,
  /** The price of the cheapest agent that could serve it. */
  floorMicros: z.int(),
});
export type StepOutline = z.infer<typeof stepOutlineSchema>;

export interface PlanRefusal {
  reason: Reason;
  message: string;
}

function needsOf(step: PlanStep, capability: Capability): string[] {
  // Nothing is changed on part of the facts.
  if (capability.tier > 1 || step.checks) return step.after;
  return fieldsOf(capability.inputSchema).flatMap(({ name, required }) => {
    const wire = step.inputs[name];
    return required && wire?.from === 'step' ? [wire.step] : [];
  });
}

/**
 * Every plan passes here, whoever made it, and each of its calls meets the gate again when it is sent.
 * `settled` are the steps of a revised plan that will make no more calls.
 */
export function validatePlan(
  run: RunContext,
  plan: Plan,
  settled: StepOutline[] = [],
): { plan: Plan; outline: StepOutline[] } | PlanRefusal {
  const { stepLimit, costLimitMicros, widenable } = run.envelope;
  if (plan.steps.length > stepLimit) {
    return {
      reason: 'step_limit',
      message: `It has ${plan.steps.length} steps, and ${stepLimit} are allowed.`,
    };
  }
  const steps = plan.steps.length > 0 ? orderSteps(plan.steps) : 'The plan has no steps.';
  if (typeof steps === 'string') return { reason: 'invalid_plan', message: steps };

  const outline: StepOutline[] = [];
  for (const step of steps) {
    const known = settled.find(({ id }) => id === step.id);
    if (known) {
      outline.push({ ...known, after: step.after });
      continue;
    }
    const members = eligible(run, step, costLimitMicros);
    if (!Array.isArray(members)) return members;
    const riskiest = members.reduce((one, other) => (other.tier > one.tier ? other : one));
    const { id, capability, family, after, checks } = step;
    outline.push({
      id,
      capability,
      family,
      after,
      checks,
      name: riskiest.name,
      tier: riskiest.tier,
      maxAttempts: step.maxAttempts,
      needs: needsOf(step, riskiest),
      onFailure:
        step.onFailure ?? (plan.source === 'workflow' || run.request.agentId ? 'propagate' : 'degrade'),
      floorMicros: Math.min(...members.map(({ priceMicros }) => quoteOf(priceMicros))),
    });
  }
  const done = new Set([
    ...settled.map(({ id }) => id),
    ...(run.request.rerun?.kept ?? []).map(({ stepId }) => stepId),
  ]);
  const floor = outline.reduce((sum, step) => sum + (done.has(step.id) ? 0 : step.floorMicros), 0);
  if (floor > costLimitMicros && !widenable.includes('costLimitMicros')) {
    const [needed, limit] = [floor, costLimitMicros].map((micros) => formatUsd(toUsd(micros)));
    return {
      reason: 'over_budget',
      message: `The plan costs ${needed} at least, and the budget is ${limit}.`,
    };
  }
  return { plan: { ...plan, steps }, outline };
}
