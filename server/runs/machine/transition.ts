import { v5 as uuidv5 } from 'uuid';
import { runStream, type EventRef, type PayloadRef } from '../../domain/event';
import type { Transition } from './protocol';
import type { Step } from './state';

// A transition under construction owns a shallow copy of the state. These never touch the original.

/** Adds an event and returns its place in the run's stream. */
export function emit(next: Transition, event: Transition['events'][number]): number {
  next.events.push(event);
  return ++next.state.seq;
}

export function patchStep(next: Transition, id: string, change: Partial<Step>): void {
  next.state.steps = next.state.steps.map((step) =>
    step.id === id ? Object.assign({}, step, change) : step,
  );
}

export function eventAt({ state }: Transition, seq: number): EventRef {
  return { stream: runStream(state.runId), seq };
}

/** The id of the wait that the next event opens. */
export function nextWaitId({ state }: Transition): string {
  return uuidv5(`wait ${state.seq + 1}`, state.runId);
}

export function present(refs: Record<string, PayloadRef | undefined>): Record<string, PayloadRef> {
  return Object.fromEntries(
    Object.entries(refs).filter((entry): entry is [string, PayloadRef] => !!entry[1]),
  );
}
