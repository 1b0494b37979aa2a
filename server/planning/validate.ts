import { z } from 'zod';
import { constrained, unmet } from '../calls/constraints';
import type { RunContext } from '../calls/context';
import { eligible } from '../calls/eligible';
import { tierSchema, type Capability } from '../domain/capability';
import { fieldsOf } from '../domain/fields';
import type { GateRefusal } from '../domain/gate';
import { formatUsd, quoteOf, toUsd } from '../domain/money';
import { orderSteps } from '../domain/order';
import { failurePolicySchema, type Plan, type PlanStep } from '../domain/plan';
import { MODES } from '../domain/priority-mode';
import { contractRefusals } from './checks/contracts';
import type { Judged, PlanRefusal } from './checks/judged';
import { ownershipRefusals, withLookups } from './checks/ownership';
import { deadlineRefusals } from './checks/time';
import { clashRefusal, clashingWrites } from './checks/writes';
import { listedAs } from './workflows/skills';

export type { PlanRefusal };

/** A refusal's message gives this many faults at most. */
const MOST_EXPLAINED = 5;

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

function needsOf(step: PlanStep, capability: Capability): string[] {
  // Nothing is changed on part of the facts.
  if (capability.tier > 1 || step.checks) return step.after;
  return fieldsOf(capability.inputSchema).flatMap(({ name, required }) => {
    const wire = step.inputs[name];
    return required && wire?.from === 'step' ? [wire.step] : [];
  });
}

function outlineOf(run: RunContext, plan: Plan, { step, members, capability }: Judged): StepOutline {
  const { id, family, after, checks } = step;
  const onFailure =
    step.onFailure ?? (plan.source === 'workflow' || run.request.agentId ? 'propagate' : 'degrade');
  return {
    id,
    capability: step.capability,
    family,
    after,
    checks,
    onFailure,
    name: capability.name,
    tier: capability.tier,
    maxAttempts: step.maxAttempts ?? (onFailure === 'proceed' ? 1 : MODES[run.priorityMode].maxAttempts),
    needs: needsOf(step, capability),
    floorMicros: Math.min(...members.map(({ priceMicros }) => quoteOf(priceMicros))),
  };
}

/** The agents that could serve a step. One that its author can do without does not stop a plan by having none now. */
function membersOf(run: RunContext, plan: Plan, step: PlanStep): Capability[] | GateRefusal {
  const { envelope, registry } = run;
  const optional = plan.source === 'workflow' && (step.onFailure ?? 'propagate') !== 'propagate';
  const family =
    registry.byFamily.get(step.family) ??
    (optional ? listedAs(registry, step.capability).filter((one) => one.family === step.family) : []);
  const members = eligible(run, step, envelope.costLimitMicros, family);
  if (!Array.isArray(members)) return members;
  const fit = constrained(run, step, members);
  return fit.length > 0 ? fit : optional ? members : unmet(step);
}

/** What rules a plan out whatever its steps are. */
function frameRefusal({ envelope, registry }: RunContext, plan: Plan): PlanRefusal | undefined {
  const { stepLimit, depthLimit, workflowsOnly, callerAgentIds: callers = [] } = envelope;
  const { length } = plan.steps;
  if (workflowsOnly && !(plan.source === 'workflow' && plan.origin))
    return { reason: 'workflow_required', message: 'This plan is not one of them.' };
  // A tool calls nobody, so an agent at any depth may use one.
  const isTool = ({ family }: PlanStep): boolean => Boolean(registry.byFamily.get(family)?.[0]?.tool);
  if (callers.length > depthLimit && !plan.steps.every(isTool))
    return {
      reason: 'depth_limit',
      message: `It is nested ${callers.length} deep, and ${depthLimit} is allowed.`,
    };
  if (length > stepLimit)
    return { reason: 'step_limit', message: `It has ${length} steps, and ${stepLimit} are allowed.` };
  return length === 0 ? { reason: 'invalid_plan', message: 'The plan has no steps.' } : undefined;
}

function costRefusals({ envelope }: RunContext, toRun: StepOutline[]): PlanRefusal[] {
  const floor = toRun.reduce((sum, { floorMicros }) => sum + floorMicros, 0);
  if (floor <= envelope.costLimitMicros || envelope.widenable.includes('costLimitMicros')) return [];
  const [needed, limit] = [floor, envelope.costLimitMicros].map((micros) => formatUsd(toUsd(micros)));
  return [
    { reason: 'over_budget', message: `The plan costs ${needed} at least, and the budget is ${limit}.` },
  ];
}

/**
 * Every fault of a plan. A planner's plan is first given the lookups and the order between writes that it
 * lacks; a person's is taken as it is.
 */
export function inspectPlan(
  run: RunContext,
  proposed: Plan,
  settled: StepOutline[] = [],
): { plan: Plan; outline: StepOutline[]; refusals: PlanRefusal[] } {
  const mendable = proposed.source !== 'workflow' && settled.length === 0 && !run.request.rerun;
  const plan = mendable ? { ...proposed, steps: withLookups(run, proposed.steps) } : proposed;
  const misframed = frameRefusal(run, plan);
  if (misframed) return { plan, outline: [], refusals: [misframed] };
  const steps = orderSteps(plan.steps);
  if (typeof steps === 'string')
    return { plan, outline: [], refusals: [{ reason: 'invalid_plan', message: steps }] };

  const refusals: PlanRefusal[] = [];
  const judged = new Map<string, Judged>();
  for (const step of steps) {
    if (settled.some(({ id }) => id === step.id)) continue;
    const members = membersOf(run, plan, step);
    if (!Array.isArray(members)) {
      refusals.push({ reason: members.reason, message: members.message, stepId: step.id });
      continue;
    }
    const capability = members.reduce((one, other) => (other.tier > one.tier ? other : one));
    const one = { step, members, capability };
    judged.set(step.id, one);
    refusals.push(...ownershipRefusals(run, one, steps), ...contractRefusals(one, judged));
  }
  for (const [first, second] of clashingWrites(run, steps, judged)) {
    if (mendable) judged.get(second)?.step.after.push(first);
    else refusals.push(clashRefusal([first, second]));
  }

  const outline = steps.flatMap(({ id, after }) => {
    const one = judged.get(id);
    const known = settled.find((step) => step.id === id);
    return one ? outlineOf(run, plan, one) : known ? { ...known, after } : [];
  });
  for (const { stepId } of run.request.rerun?.kept ?? []) judged.delete(stepId);
  const toRun = outline.filter(({ id }) => judged.has(id));
  refusals.push(...costRefusals(run, toRun), ...deadlineRefusals(run, judged));
  return { plan: { ...plan, steps }, outline, refusals };
}

/**
 * Every plan passes here, whoever made it, and each of its calls meets the gate again when it is sent.
 * `settled` are the steps of a revised plan that will make no more calls.
 */
export function validatePlan(
  run: RunContext,
  proposed: Plan,
  settled: StepOutline[] = [],
): { plan: Plan; outline: StepOutline[] } | PlanRefusal {
  const { plan, outline, refusals } = inspectPlan(run, proposed, settled);
  const [first] = refusals;
  if (!first) return { plan, outline };
  const messages = [...new Set(refusals.map(({ message }) => message))];
  return { reason: first.reason, message: messages.slice(0, MOST_EXPLAINED).join(' ') };
}
