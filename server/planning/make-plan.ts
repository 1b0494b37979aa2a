import type { RunContext } from '../calls/context';
import type { EventRef, PayloadRef } from '../domain/event';
import type { JsonObject } from '../domain/json';
import type { NearMiss, Plan } from '../domain/plan';
import type { Reason } from '../domain/run-status';
import { sha256 } from '../evidence/digest';
import { planAfresh } from './afresh';
import { decisionOn, type CheckedPlan, type Decision, type PassedOver, type PlanningSpend } from './decision';
import type { StepOutline } from './validate';
import { declaredPlan } from './workflows/declared';

export interface MadePlan {
  plan: PayloadRef;
  source: Plan['source'];
  origin?: Plan['origin'];
  shape: string;
  outline: StepOutline[];
}

/** A finished step of an earlier run, whose result stands in this one. */
export interface KeptStep {
  stepId: string;
  capabilityId?: string;
  agentId?: string;
  result?: PayloadRef;
  confidence?: number;
  cause: EventRef;
}

/** How planning got to its result, for the evidence. */
export interface Trail {
  passedOver?: (Omit<PassedOver, 'message'> & { detail?: PayloadRef })[];
  spend?: PlanningSpend;
  facts?: JsonObject;
}

export type Planned = Trail &
  (
    | ({ ok: true; kept: KeptStep[] } & MadePlan)
    | { ok: false; reason: Reason; detail?: PayloadRef; nearest: NearMiss[] }
  );

/** Names the graph of skills, whatever its steps are called and whatever values they carry. */
function shapeOf(outline: StepOutline[]): string {
  const families = new Map(outline.map(({ id, family }) => [id, family]));
  const edges = outline.map(({ family, after }) =>
    [family, ...after.map((id) => families.get(id)).sort()].join(),
  );
  return sha256(edges.sort().join(' ')).slice(0, 16);
}

export function sealPlan(run: RunContext, { plan, outline }: CheckedPlan): MadePlan {
  return {
    plan: run.content.put(plan),
    source: plan.source,
    origin: plan.origin,
    shape: shapeOf(outline),
    outline,
  };
}

/** The first source with a plan decides: a declared workflow, the cache, a model, the built-in planner. */
export async function propose(run: RunContext): Promise<Decision> {
  const { request } = run;
  if (request.rerun) return decisionOn(run, request.rerun.plan);
  const declared = await declaredPlan(run);
  if (declared?.plan) return decisionOn(run, declared.plan);
  if (declared) return { verdict: null, nearest: declared.nearest, passedOver: [] };
  return planAfresh(run);
}

/** Takes a remembered plan if the validator does, and otherwise plans afresh. `facts` go on the plan's event. */
export async function unlessRefused(run: RunContext, plan: Plan, facts: JsonObject): Promise<Decision> {
  const remembered = decisionOn(run, plan);
  const { verdict } = remembered;
  if (!verdict || !('reason' in verdict)) return { ...remembered, facts };
  const fresh = await planAfresh(run);
  const refused: PassedOver = { source: 'cache', code: verdict.reason, message: verdict.message };
  return { ...fresh, passedOver: [refused, ...fresh.passedOver] };
}

export function trailOf(
  { content }: RunContext,
  { passedOver, spend, facts }: Omit<Decision, 'verdict' | 'nearest'>,
): Trail {
  return {
    spend,
    facts,
    passedOver: passedOver.map(({ message, ...passed }) => ({
      ...passed,
      detail: message ? content.put(message) : undefined,
    })),
  };
}

export async function makePlan(run: RunContext): Promise<Planned> {
  const { content, request } = run;
  const decision = await propose(run);
  const { verdict, nearest } = decision;
  const trail = trailOf(run, decision);
  if (!verdict) return { ok: false, reason: 'nothing_fits', nearest, ...trail };
  if ('reason' in verdict)
    return { ok: false, reason: verdict.reason, detail: content.put(verdict.message), nearest: [], ...trail };
  const kept = (request.rerun?.kept ?? []).map(({ result, ...step }) => ({
    ...step,
    result: result && content.put(result),
    confidence: result?.confidence,
  }));
  return { ok: true, kept, ...sealPlan(run, verdict), ...trail };
}
