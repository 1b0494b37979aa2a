import { applyPreparation } from './dispatch';
import { end } from './ending';
import { flightOf, hear, park, takePush, tick } from './flights';
import { halt } from './halt';
import { applyPlan, applyReplan } from './planned';
import type { Input, Transition } from './protocol';
import { batchOf, stepOf, wakeAtOf } from './read';
import { takeRestore } from './restored';
import { applyResult } from './results';
import type { RunState } from './state';
import { endWait, pause, resume } from './waits';

/** The whole logic of a run: a state and one input in; the next state, its events and its effects out. */
export function advance(state: RunState, input: Input, now: number): Transition {
  // Between drivers, time counts against the deadline only while the run waits for an agent or a retry.
  const activeUntil = input.type === 'resumed' ? Math.min(now, wakeAtOf(state) ?? 0) : now;
  const activeMs = state.activeMs + Math.max(0, activeUntil - (batchOf(state) ?? state.clock));
  const next: Transition = { state: { ...state, clock: now, activeMs }, events: [], writes: [], effects: [] };
  if (state.end) return { ...next, state };
  apply(next, input);
  if (next.writes.some(({ write }) => write === 'review')) next.state.reviewed = true;
  return next;
}

function apply(next: Transition, input: Input): void {
  switch (input.type) {
    case 'resumed':
    case 'tick':
      return tick(next, { all: input.type === 'resumed' });
    case 'planned':
      return applyPlan(next, input.planned);
    case 'replanned':
      return applyReplan(next, stepOf(next.state, input.stepId), input.made, input.trail);
    case 'prepared':
      return applyPreparation(next, stepOf(next.state, input.stepId), input.preparation);
    case 'heard':
    case 'returned': {
      const step = stepOf(next.state, input.stepId);
      const flight = flightOf(step, input.attempt);
      if (!flight) return;
      if (input.type === 'heard') return hear(next, step, flight, input.task, input.note);
      return input.result ? applyResult(next, step, flight, input.result) : park(next, step, flight);
    }
    case 'pushed':
      return takePush(next, input.stepId);
    case 'decided':
    case 'replied':
    case 'wait_expired':
      return endWait(next, input);
    case 'pause':
      return pause(next, input);
    case 'resume':
      return resume(next, input);
    case 'cancel':
      return halt(next, 'cancelled', input);
    case 'restored':
      return takeRestore(next, input);
    case 'discard':
      return halt(next, 'internal_error', input);
    case 'halted':
      return halt(next, input.reason);
    case 'answered':
      return end(next, input.answer, input.partial);
  }
}
