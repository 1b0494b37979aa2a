import type { RunMessage } from '../../domain/run-message';
import type { Reason } from '../../domain/run-status';
import { stopFlight } from './flights';
import { markLost } from './losses';
import type { Transition } from './protocol';
import { isOver } from './read';
import { emit } from './transition';

/**
 * Starts no more calls. A read is abandoned, but an action under way is seen through, and a doubt about
 * one stays with its reviewer: the run must not end without knowing what it did.
 */
export function halt(next: Transition, reason: Reason, by?: RunMessage): void {
  if (next.state.halt) return;
  next.state.halt = { reason };
  emit(next, { type: 'run.halted', actor: by?.actor, data: { reason }, parents: by?.cause && [by.cause] });
  for (const step of next.state.steps) {
    const { phase, askedBy } = step;
    if (phase.is === 'sent') {
      for (const flight of step.flights ?? []) stopFlight(next, step.id, flight, reason);
    } else if (phase.is !== 'unknown' && !isOver(step)) {
      if ('waitId' in phase) next.writes.push({ write: 'withdrawal', waitId: phase.waitId });
      if (askedBy?.task) next.effects.push({ do: 'cancel_task', call: askedBy, task: askedBy.task });
      markLost(next, step, reason);
    }
  }
}
