import type { PlanStep } from '../domain/plan';
import type { Source, StepInput } from '../domain/result';
import type { Material } from './arguments';
import type { Action, Approval, RemoteTask } from './call';
import type { Choice, Means } from './choose';

/** A step whose turn has come, with what the run knows that bears on it. */
export interface ReadyStep extends Means, Pick<Material, 'earlier' | 'lacking' | 'supplied'> {
  step: PlanStep;
  /** This one included. */
  stepsLeft: number;
  attempt: number;
  /** How many questions its agent has asked. */
  turn: number;
  /** How many times in a row it has been held back. */
  deferrals: number;
  /** The instances that it has failed on, or is waiting on now. */
  avoid: string[];
  /** The lowest confidence of all the steps that it rests on. */
  confidence: number | null;
  /** What those steps cited. */
  sources?: Source[];
  remainingMs: number;
  remainingTokens: number;
  /** What the requester has replied to a question of the agent's. */
  continuation?: { capabilityId: string; instanceId: string; task?: RemoteTask; reply: StepInput };
  /** It may have been taken in the time that a restore lost. */
  suspect?: boolean;
  approved?: { action: Action; approval: Approval };
}

/** Who would be sent what. */
export type Intent = Choice & { input: StepInput };
