import type { RunContext } from '../calls/context';
import type { EventRef, PayloadRef } from '../domain/event';
import type { JsonObject } from '../domain/json';
import type { NearMiss, Plan } from '../domain/plan';
import type { Source } from '../domain/result';
import type { Reason } from '../domain/run-status';
import { planFromCacheOrAfresh } from './cache/serve';
import { decisionOn, type CheckedPlan, type Decision, type PassedOver, type PlanningSpend } from './decision';
import { shapeOf } from './shape';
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
  sources?: Source[];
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
  if (declared) return { verdict: null, why: declared.why, nearest: [], passedOver: [] };
  return planFromCacheOrAfresh(run);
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
  const { verdict, nearest, why } = decision;
  const trail = trailOf(run, decision);
  if (!verdict)
    return {
      ok: false,
      reason: 'nothing_fits',
      detail: why ? content.put(why) : undefined,
      nearest,
      ...trail,
    };
  if ('reason' in verdict)
    return { ok: false, reason: verdict.reason, detail: content.put(verdict.message), nearest: [], ...trail };
  const kept = (request.rerun?.kept ?? []).map(({ result, ...step }) => ({
    ...step,
    result: result && content.put(result),
    confidence: result?.confidence,
    sources: result?.sources,
  }));
  return { ok: true, kept, ...sealPlan(run, verdict), ...trail };
}
