import type { Flight, RemoteTask } from '../../calls/call';
import type { PayloadRef } from '../../domain/event';
import type { Reason } from '../../domain/run-status';
import type { Transition } from './protocol';
import { stepOf } from './read';
import type { Step } from './state';
import { emit, eventAt, patchStep } from './transition';

const SOONEST_POLL_MS = 2000;
const LATEST_POLL_MS = 30_000;

export const flightOf = ({ flights }: Step, attempt: number): Flight | undefined =>
  flights?.find(({ call }) => call.attempt === attempt);

function patchFlight(next: Transition, stepId: string, flight: Flight, change: Partial<Flight>): Flight {
  const changed = { ...flight, ...change };
  const flights = stepOf(next.state, stepId).flights?.map((one) =>
    one.call.attempt === flight.call.attempt ? changed : one,
  );
  patchStep(next, stepId, { flights });
  return changed;
}

const isRead = ({ call }: Flight): boolean => call.tier === 1 && call.idempotent;

/** Why a call is no longer wanted, if it may simply be dropped. */
function unwanted({ state }: Transition, stepId: string, flight: Flight): Reason | undefined {
  if (!isRead(flight)) return undefined;
  return stepOf(state, stepId).phase.is === 'sent' ? state.halt?.reason : 'outrun';
}

function askAfter(next: Transition, stepId: string, flight: Flight): void {
  const giveUp = unwanted(next, stepId, flight) ?? (flight.task ? undefined : 'interrupted');
  next.effects.push({
    do: 'send',
    stepId,
    flight: patchFlight(next, stepId, flight, { pollAt: undefined, pushed: undefined }),
    giveUp,
  });
}

/** Drops a read. Of any other call, the agent is asked to cancel it, and its answer is awaited. */
export function stopFlight(next: Transition, stepId: string, flight: Flight, reason: Reason): void {
  if (!isRead(flight) && flight.task)
    next.effects.push({ do: 'cancel_task', call: flight.call, task: flight.task });
  if (flight.pollAt) askAfter(next, stepId, flight);
  else if (isRead(flight)) next.effects.push({ do: 'abort', stepId, flight, reason });
}

export function hear(
  next: Transition,
  step: Step,
  flight: Flight,
  task?: RemoteTask,
  note?: PayloadRef,
): void {
  const heard = patchFlight(next, step.id, flight, {
    task: flight.task ?? task,
    notes: (flight.notes ?? 0) + (note ? 1 : 0),
  });
  if (task) next.writes.push({ write: 'journal', entry: { ...heard, stepId: step.id } });
  if (task && next.state.halt && !isRead(flight))
    next.effects.push({ do: 'cancel_task', call: flight.call, task });
  if (!note || note.digest === step.note?.digest) return;
  const { capabilityId } = flight.call;
  emit(next, {
    type: 'call.progressed',
    data: { stepId: step.id, capabilityId },
    payloads: { note },
    parents: [eventAt(next, flight.seq)],
  });
  patchStep(next, step.id, { note });
}

/** Leaves a long task to a timer. The longer it has taken, the less often it is asked after. */
export function park(next: Transition, step: Step, flight: Flight): void {
  const { clock } = next.state;
  if (flight.pushed || unwanted(next, step.id, flight)) return askAfter(next, step.id, flight);
  const gap = Math.min(Math.max((clock - flight.sentAt) / 4, SOONEST_POLL_MS), LATEST_POLL_MS);
  patchFlight(next, step.id, flight, {
    pollAt: Math.round(Math.min(clock + gap, flight.sentAt + flight.call.timeoutMs + 1)),
  });
}

export function takePush(next: Transition, stepId: string): void {
  for (const flight of stepOf(next.state, stepId).flights ?? []) {
    if (flight.pollAt) askAfter(next, stepId, flight);
    else patchFlight(next, stepId, flight, { pushed: true });
  }
}

/** Acts on the times that have come. After a takeover, `all` also picks up the calls that were under way. */
export function tick(next: Transition, { all }: { all: boolean }): void {
  const { clock, steps } = next.state;
  for (const { id, phase, flights = [] } of steps) {
    if (phase.is === 'backing_off' && phase.until <= clock) patchStep(next, id, { phase: { is: 'pending' } });
    if (phase.is === 'sent' && phase.hedgeAt && phase.hedgeAt <= clock)
      patchStep(next, id, { phase: { is: 'sent', slow: !all } });
    for (const flight of flights)
      if (flight.pollAt ? flight.pollAt <= clock : all) askAfter(next, id, flight);
  }
}
