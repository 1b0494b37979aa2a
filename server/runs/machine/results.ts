import { settle } from '../../budget/settle';
import type { CallResult, RemoteTask } from '../../calls/call';
import type { Reason } from '../../domain/run-status';
import { loseStep } from './losses';
import type { Transition } from './protocol';
import { stepOf } from './read';
import type { FlightState, Step } from './state';
import { emit, eventAt, nextWaitId, patchStep, present } from './transition';
import { askRequester } from './waits';

export const MAX_ATTEMPTS = 3;
const MAX_QUESTIONS = 10;
const FIRST_BACKOFF_MS = 100;
const LONGEST_BACKOFF_MS = 30_000;
const FINAL: Reason[] = ['agent_refused', 'invalid_arguments', 'auth_required', 'cancelled', 'deadline'];

type Failure = Extract<CallResult, { outcome: 'failed' }>;

export function acceptTask(next: Transition, step: Step, task: RemoteTask): void {
  if (step.phase.is !== 'sent') return;
  const phase = { ...step.phase, task };
  patchStep(next, step.id, { phase });
  next.writes.push({ write: 'journal', entry: { ...phase, stepId: step.id, attempt: step.attempts } });
}

/** Picks up what a stopped driver left. An agent that named a task is asked about it. */
export function recoverCalls(next: Transition): void {
  for (const { id } of next.state.steps) {
    const step = stepOf(next.state, id);
    const { phase } = step;
    if (phase.is === 'backing_off') patchStep(next, id, { phase: { is: 'pending' } });
    if (phase.is !== 'sent') continue;
    if (phase.task) next.effects.push({ do: 'send', stepId: id, flight: phase });
    else applyResult(next, step, cutOff(phase, 'interrupted'));
  }
}

export function cutOff({ call }: FlightState, reason: Reason): Failure {
  return {
    ...settle(call.reservedMicros, 'unanswered'),
    latencyMs: 0,
    outcome: 'failed',
    reason,
    reached: 'unknown',
  };
}

/** Settles a call: its event, its row in the journal and its cost. Returns the event. */
export function recordResult(next: Transition, step: Step, flight: FlightState, result: CallResult): number {
  const { state } = next;
  const { key, capabilityId, agentId, instanceId, idempotent, priced, reservedMicros } = flight.call;
  const { costMicros, basis, latencyMs } = result;
  const failure = result.outcome === 'failed' ? result : undefined;
  const success = result.outcome === 'succeeded' ? result : undefined;
  const outcome = failure?.reached === 'unknown' && !idempotent ? 'unknown' : result.outcome;
  const ended = { outcome, reason: failure?.reason ?? null, costMicros, latencyMs };
  const overcharged = priced && costMicros > reservedMicros;
  const attempt = step.attempts;

  state.spentMicros += costMicros;
  if (overcharged) state.overcharged = true;
  patchStep(next, step.id, { costMicros: step.costMicros + costMicros });
  next.writes.push({
    write: 'journal',
    entry: { ...flight, stepId: step.id, attempt, ended: { ...ended, at: state.clock } },
  });
  return emit(next, {
    type: 'call.returned',
    data: {
      ...{ stepId: step.id, key, attempt, capabilityId, agentId, instanceId, ...ended },
      ...{ status: success?.status, costBasis: basis, overcharged },
    },
    payloads: present({ result: success?.result, detail: failure?.detail }),
    sources: success?.sources,
    parents: [eventAt(next, flight.seq)],
  });
}

export function applyResult(next: Transition, step: Step, result: CallResult): void {
  if (step.phase.is !== 'sent') return;
  const flight = step.phase;
  const { call } = flight;
  const seq = recordResult(next, step, flight, result);

  if (result.outcome === 'succeeded') {
    patchStep(next, step.id, { phase: { is: 'completed', result: result.result, seq } });
    if (!call.sample) return;
    next.writes.push({
      write: 'review',
      request: { kind: 'sample', stepId: step.id, action: call, result: result.result, seq },
    });
  } else if (result.outcome === 'input_required') {
    const turn = (step.turn ?? 0) + 1;
    if (next.state.halt || turn > MAX_QUESTIONS)
      return loseStep(next, step, next.state.halt?.reason ?? 'agent_error');
    const { capabilityId, instanceId, input } = call;
    // The reply makes a new call, which an approval of this one does not cover.
    const askedBy = { capabilityId, instanceId, input, task: result.task };
    patchStep(next, step.id, { turn, askedBy, approved: undefined, failures: undefined });
    askRequester(next, step, result.question);
  } else if (result.reached === 'unknown' && !call.idempotent) {
    doubt(next, step, flight, result.reason, seq);
  } else {
    retryOrLose(next, step, flight, result);
  }
}

function doubt(next: Transition, step: Step, flight: FlightState, reason: Reason, seq: number): void {
  const waitId = nextWaitId(next);
  const { call: action, sentAt } = flight;
  const asked = emit(next, {
    type: 'step.in_doubt',
    data: { stepId: step.id, reason },
    parents: [eventAt(next, seq)],
  });
  patchStep(next, step.id, { phase: { ...flight, is: 'unknown', waitId, reason } });
  next.writes.push({
    write: 'review',
    request: { kind: 'unknown_outcome', stepId: step.id, waitId, action, reason, sentAt, seq: asked },
  });
}

function retryOrLose(next: Transition, step: Step, { call }: FlightState, failure: Failure): void {
  const { reason, detail, reached, retryAfterMs = 0 } = failure;
  // A restart is nobody's failure, and uses up no attempt.
  const interrupted = reason === 'interrupted';
  const failures = [
    ...(step.failures ?? []),
    ...(interrupted ? [] : [{ instanceId: call.instanceId, reason, detail }]),
  ];
  const safe = call.idempotent || reached === 'not_sent';
  if (next.state.halt) return loseStep(next, step, next.state.halt.reason);
  if (!safe || FINAL.includes(reason) || failures.length >= MAX_ATTEMPTS)
    return loseStep(next, step, reason, detail);
  if (interrupted) return patchStep(next, step.id, { phase: { is: 'pending' } });

  const ms = Math.min(
    Math.max(call.alone ? retryAfterMs : 0, FIRST_BACKOFF_MS * 4 ** (failures.length - 1)),
    LONGEST_BACKOFF_MS,
  );
  patchStep(next, step.id, { phase: { is: 'backing_off' }, failures });
  next.effects.push({ do: 'back_off', stepId: step.id, ms });
}
