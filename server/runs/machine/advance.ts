import { applyPreparation } from './dispatch';
import { end, halt } from './ending';
import { applyPlan } from './planned';
import type { Input, Transition } from './protocol';
import { stepOf } from './read';
import { acceptTask, applyResult, recoverCalls } from './results';
import type { RunState } from './state';
import { patchStep } from './transition';
import { endWait } from './waits';

/** The whole logic of a run: a state and one input in; the next state, its events and its effects out. */
export function advance(state: RunState, input: Input, now: number): Transition {
  // Time counts against the deadline only while a driver holds the run.
  const activeMs = state.activeMs + (input.type === 'resumed' ? 0 : Math.max(0, now - state.clock));
  const next: Transition = { state: { ...state, clock: now, activeMs }, events: [], writes: [], effects: [] };
  if (state.end) return { ...next, state };
  apply(next, input);
  if (next.writes.some(({ write }) => write === 'review')) next.state.reviewed = true;
  return next;
}

function apply(next: Transition, input: Input): void {
  switch (input.type) {
    case 'resumed':
      return recoverCalls(next);
    case 'planned':
      return applyPlan(next, input.planned);
    case 'prepared':
      return applyPreparation(next, stepOf(next.state, input.stepId), input.preparation);
    case 'accepted':
      return acceptTask(next, stepOf(next.state, input.stepId), input.task);
    case 'returned':
      return applyResult(next, stepOf(next.state, input.stepId), input.result);
    case 'backed_off':
      if (stepOf(next.state, input.stepId).phase.is !== 'backing_off') return;
      return patchStep(next, input.stepId, { phase: { is: 'pending' } });
    case 'decided':
    case 'replied':
    case 'wait_expired':
      return endWait(next, input);
    case 'cancel':
      return halt(next, 'cancelled', input);
    case 'halted':
      return halt(next, input.reason);
    case 'answered':
      return end(next, input.answer, input.partial);
  }
}
