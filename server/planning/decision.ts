import type { RunContext } from '../calls/context';
import type { JsonObject } from '../domain/json';
import type { Micros } from '../domain/money';
import type { NearMiss, Plan } from '../domain/plan';
import { validatePlan, type PlanRefusal, type StepOutline } from './validate';

export interface CheckedPlan {
  plan: Plan;
  outline: StepOutline[];
}

/** A source of plans that was tried, and why the next one was turned to. */
export interface PassedOver {
  source: 'cache' | 'model';
  /** A reason of the validator's, a code of the gateway's, or `nothing_fits`. */
  code: string;
  /** It may quote the plan, so it is content. */
  message?: string;
}

/** All that the run's own model calls have come to so far. It replaces an earlier figure. */
export interface PlanningSpend {
  micros: Micros;
  tokens: number;
}

/** What planning came to, before any of it is recorded. */
export interface Decision {
  /** Null when nothing fits. */
  verdict: CheckedPlan | PlanRefusal | null;
  /** What the requester is told when nothing fits, beyond that. */
  why?: string;
  nearest: NearMiss[];
  passedOver: PassedOver[];
  spend?: PlanningSpend;
  /** Ids and figures for the plan's event. Never content. */
  facts?: JsonObject;
}

/** The run with what planning has spent taken off its budget, which is all that a plan may count on. */
export function afterSpending(run: RunContext, spend: PlanningSpend | undefined): RunContext {
  if (!spend?.micros) return run;
  const costLimitMicros = Math.max(0, run.envelope.costLimitMicros - spend.micros);
  return { ...run, envelope: { ...run.envelope, costLimitMicros } };
}

export function decisionOn(run: RunContext, plan: Plan): Decision {
  return { verdict: validatePlan(run, plan), nearest: [], passedOver: [] };
}
