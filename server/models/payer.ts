import type { Allowance } from '../budget/allowance';
import type { Spender } from '../budget/in-force';
import { actorOf, type Actor, type EventRef } from '../domain/event';
import type { Principal } from '../domain/principal';
import { DEFAULT_USE_CASE, type PriorityMode } from '../domain/use-case';

/** Who a model call is charged to, and whose rules it follows. */
export interface Payer extends Spender {
  actor: Actor;
  /** For a call outside a run that tries another release than the live one. */
  release?: number;
  /** Absent for a call outside a run. */
  run?: {
    runId: string;
    /** Absent when the run itself calls, as it does to plan. */
    stepId?: string;
    caseId: string;
    principalId: string;
    release: number;
    priorityMode: PriorityMode;
    parents: EventRef[];
    allowance: Allowance;
  };
}

export const agentActor = (id: string): Actor => ({ id, kind: 'agent', roles: [] });

export function payerOfPrincipal(principal: Principal): Payer {
  const { teamId, useCaseKeys } = principal;
  return { actor: actorOf(principal), agentId: null, teamId, useCaseKey: useCaseKeys[0] ?? DEFAULT_USE_CASE };
}
