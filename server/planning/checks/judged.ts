import type { Capability } from '../../domain/capability';
import type { PlanStep } from '../../domain/plan';
import type { Reason } from '../../domain/run-status';

export interface PlanRefusal {
  reason: Reason;
  message: string;
  /** Where the fault lies, when it is not with the plan as a whole. */
  stepId?: string;
  argument?: string;
}

/** A step with the agents that could serve it. They share a contract, so the riskiest speaks for all. */
export interface Judged {
  step: PlanStep;
  members: Capability[];
  capability: Capability;
}

/** By step id, in an order that can be run. */
export type JudgedSteps = ReadonlyMap<string, Judged>;
