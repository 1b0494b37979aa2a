import type { PayloadRef } from '../../domain/event';
import { endStateOf, type Reason } from '../../domain/run-status';
import type { Transition } from './protocol';
import { isLost, stepOf } from './read';
import type { RunState, Step } from './state';
import { emit, patchStep, present } from './transition';

/** Whether the run may still answer in part after losing a step for this reason. */
export function canDoWithout(state: RunState, step: Step, reason: Reason): boolean {
  if (endStateOf(reason) === 'completed') return true;
  return endStateOf(reason) === 'failed' && step.tier === 1 && state.plan?.source !== 'workflow';
}

export function markLost(next: Transition, step: Step, reason: Reason, detail?: PayloadRef): void {
  const is =
    step.attempts > 0 || !['earlier_step', 'input_missing', 'cancelled'].includes(reason)
      ? 'failed'
      : 'skipped';
  patchStep(next, step.id, { phase: { is, reason, detail } });
  emit(next, { type: `step.${is}`, data: { stepId: step.id, reason }, payloads: present({ detail }) });
}

/** Ends a step without a result, and with it every step that cannot go on without it. */
export function loseStep(next: Transition, lost: Step, reason: Reason, detail?: PayloadRef): void {
  const { state } = next;
  markLost(next, lost, reason, detail);
  const tolerable = canDoWithout(state, lost, reason);
  const passedOn = reason === 'input_missing' ? reason : 'earlier_step';
  const gone = (id: string): boolean => isLost(stepOf(state, id));
  const dropped = [lost.id];
  let goesOn = false;

  // Steps are in plan order, so one pass reaches all that follow.
  for (const step of state.steps) {
    if (step.phase.is !== 'pending' || !step.after.some((id) => dropped.includes(id))) continue;
    if (tolerable && !step.needs.some(gone) && !step.after.every(gone)) {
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
