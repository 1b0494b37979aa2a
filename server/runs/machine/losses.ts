import type { PayloadRef } from '../../domain/event';
import { endStateOf, type Reason } from '../../domain/run-status';
import type { Transition } from './protocol';
import { isLost, stepOf } from './read';
import type { Step } from './state';
import { emit, patchStep, present } from './transition';

/** The failures that another skill, or a person, might get round. */
export const AGENT_FAILURES: Reason[] = [
  ...(['agent_unreachable', 'agent_timeout', 'agent_error', 'agent_throttled', 'auth_required'] as const),
  ...(['bad_reply', 'contract_violation', 'unknown_capability'] as const),
];

/** Whether the run may still answer in part after losing a step for this reason. */
export function canDoWithout(step: Step, reason: Reason): boolean {
  if (endStateOf(reason) === 'completed') return true;
  const excused = step.onFailure !== 'propagate' || reason === 'earlier_step';
  return endStateOf(reason) === 'failed' && step.tier === 1 && excused;
}

/** For a step that will get no more attempts. */
export function recoverOrLose(next: Transition, step: Step, reason: Reason, detail?: PayloadRef): void {
  const replaceable =
    step.onFailure === 'degrade' && step.tier === 1 && next.state.plan?.source !== 'workflow';
  if (replaceable && AGENT_FAILURES.includes(reason))
    patchStep(next, step.id, { phase: { is: 'replanning', reason, detail } });
  else loseStep(next, step, reason, detail);
}

export function markLost(next: Transition, step: Step, reason: Reason, detail?: PayloadRef): void {
  const is =
    step.attempts > 0 || !(next.state.halt || reason === 'earlier_step' || reason === 'input_missing')
      ? 'failed'
      : 'skipped';
  patchStep(next, step.id, { phase: { is, reason, detail } });
  emit(next, { type: `step.${is}`, data: { stepId: step.id, reason }, payloads: present({ detail }) });
}

/** Ends a step without a result, and with it every step that cannot go on without it. */
export function loseStep(next: Transition, lost: Step, reason: Reason, detail?: PayloadRef): void {
  const { state } = next;
  markLost(next, lost, reason, detail);
  const tolerable = canDoWithout(lost, reason);
  const passedOn = reason === 'input_missing' ? reason : 'earlier_step';
  const gone = (id: string): boolean => isLost(stepOf(state, id));
  const dropped = [lost.id];
  let goesOn = false;

  // Steps are in plan order, so one pass reaches all that follow.
  for (const step of state.steps) {
    if (step.phase.is !== 'pending' || !step.after.some((id) => dropped.includes(id))) continue;
    const hasInput = lost.onFailure === 'proceed' || !step.after.every(gone);
    if (tolerable && hasInput && !step.needs.some(gone)) {
      goesOn = true;
    } else {
      markLost(next, step, passedOn);
      dropped.push(step.id);
    }
  }
  if (!goesOn || !state.plan) return;
  const revision = state.plan.revision + 1;
  const { capabilityId, agentId } = stepOf(state, lost.id);
  const seq = emit(next, {
    type: 'plan.revised',
    data: { revision, stepId: lost.id, capabilityId, agentId, dropped },
  });
  state.plan = { ...state.plan, revision, seq };
}
