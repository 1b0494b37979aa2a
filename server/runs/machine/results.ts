import type { CallResult, Flight } from '../../calls/call';
import type { Reason } from '../../domain/run-status';
import { stopFlight } from './flights';
import { halt } from './halt';
import { AGENT_FAILURES, loseStep, recoverOrLose } from './losses';
import type { Transition } from './protocol';
import { confidenceBefore, sourcesUpTo, stepOf } from './read';
import type { Step } from './state';
import { troubleAfter } from './supervisor';
import { emit, eventAt, nextWaitId, patchStep, present } from './transition';
import { askRequester } from './waits';

const MAX_ATTEMPTS = 3;
const FIRST_BACKOFF_MS = 100;
const LONGEST_BACKOFF_MS = 120_000;
const FINAL: Reason[] = [
  'agent_refused',
  'invalid_arguments',
  'tool_error',
  'tool_changed',
  'auth_required',
  'cancelled',
  'deadline',
];

type Outcome<Name> = Extract<CallResult, { outcome: Name }>;

/** Settles a call: its event, its row in the journal and its cost. Returns the event. */
function settleCall(next: Transition, step: Step, flight: Flight, result: CallResult): number {
  const { state } = next;
  const { key, attempt, capabilityId, agentId, instanceId, idempotent, priced, reservedMicros } = flight.call;
  const { costMicros, basis, latencyMs, metered } = result;
  const failure = result.outcome === 'failed' ? result : undefined;
  const success = result.outcome === 'succeeded' ? result : undefined;
  const outcome = failure?.reached === 'unknown' && !idempotent ? 'unknown' : result.outcome;
  const ended = { outcome, reason: failure?.reason ?? null, costMicros, latencyMs };
  const overcharged = priced && costMicros > reservedMicros;
  const spent = costMicros + (metered?.meteredMicros ?? 0);

  state.spentMicros += spent;
  if (metered) state.tokens = (state.tokens ?? 0) + metered.tokens;
  if (metered?.fallback && success) state.fallback = true;
  if (overcharged) state.overcharged = true;
  if (failure && AGENT_FAILURES.includes(failure.reason)) state.failedCalls = (state.failedCalls ?? 0) + 1;
  const others = step.flights?.filter(({ call }) => call.attempt !== attempt);
  patchStep(next, step.id, {
    costMicros: step.costMicros + spent,
    flights: others?.length ? others : undefined,
    note: undefined,
  });
  next.writes.push({
    write: 'journal',
    entry: { stepId: step.id, ended: { at: state.clock, ...ended }, ...flight },
  });
  return emit(next, {
    type: 'call.returned',
    data: {
      stepId: step.id,
      key,
      attempt,
      capabilityId,
      agentId,
      instanceId,
      ...ended,
      ...metered,
      costMicros: spent,
      leftMicros: state.envelope.costLimitMicros - state.spentMicros,
      status: success?.status,
      confidence: success?.confidence,
      costBasis: basis,
      overcharged,
    },
    payloads: present({ result: success?.result, detail: failure?.detail }),
    sources: success?.sources,
    parents: [eventAt(next, flight.seq)],
  });
}

export function applyResult(next: Transition, before: Step, flight: Flight, result: CallResult): void {
  const seq = settleCall(next, before, flight, result);
  const step = stepOf(next.state, before.id);
  // Of two hedged calls the first to succeed decides, or else the last to return.
  if (step.phase.is !== 'sent' || (step.flights && result.outcome !== 'succeeded')) return;

  if (result.outcome === 'succeeded') complete(next, step, flight, result, seq);
  else if (result.outcome === 'input_required') passOnQuestion(next, step, flight, result);
  else if (result.reached === 'unknown' && !flight.call.idempotent)
    doubt(next, step, flight, result.reason, seq);
  else retryOrLose(next, step, flight, result);
  const trouble = troubleAfter(next.state, step, result);
  if (trouble) halt(next, trouble);
}

function complete(
  next: Transition,
  step: Step,
  { call }: Flight,
  { result, confidence: own, sources: cited }: Outcome<'succeeded'>,
  seq: number,
): void {
  const earlier = confidenceBefore(next.state, step);
  const confidence = own === undefined ? earlier : Math.min(own, earlier ?? 1);
  const { capabilityId, agentId } = call;
  const sources = sourcesUpTo(next.state, step, cited);
  patchStep(next, step.id, {
    phase: { is: 'completed', result, seq, confidence, sources },
    capabilityId,
    agentId,
  });
  for (const loser of step.flights ?? []) stopFlight(next, step.id, loser, 'outrun');
  if (call.sample)
    next.writes.push({
      write: 'review',
      request: { kind: 'sample', stepId: step.id, action: call, result, seq },
    });
}

function passOnQuestion(
  next: Transition,
  step: Step,
  { call }: Flight,
  { question, task }: Outcome<'input_required'>,
): void {
  if (next.state.halt) return loseStep(next, step, next.state.halt.reason);
  const askedBy = { capabilityId: call.capabilityId, instanceId: call.instanceId, input: call.input, task };
  // The reply makes a new call, which an approval of this one does not cover.
  patchStep(next, step.id, { turn: (step.turn ?? 0) + 1, askedBy, approved: undefined, failures: undefined });
  askRequester(next, step, question);
}

function doubt(
  next: Transition,
  step: Step,
  { call: action, sentAt }: Flight,
  reason: Reason,
  returned: number,
): void {
  const waitId = nextWaitId(next);
  const seq = emit(next, {
    type: 'step.in_doubt',
    data: { stepId: step.id, reason },
    parents: [eventAt(next, returned)],
  });
  patchStep(next, step.id, { phase: { is: 'unknown', waitId } });
  next.writes.push({
    write: 'review',
    request: { kind: 'unknown_outcome', stepId: step.id, waitId, action, reason, sentAt, seq },
  });
}

function retryOrLose(next: Transition, step: Step, { call }: Flight, failure: Outcome<'failed'>): void {
  const { reason, detail, reached, retryAfterMs = 0 } = failure;
  if (next.state.halt) return loseStep(next, step, next.state.halt.reason);
  // A restart is nobody's failure, and uses up no attempt.
  if (reason === 'interrupted') return patchStep(next, step.id, { phase: { is: 'pending' } });
  const failures = [...(step.failures ?? []), { instanceId: call.instanceId, reason, detail }];
  const safe = call.idempotent || reached === 'not_sent';
  const spent = failures.length >= (step.maxAttempts ?? (step.onFailure === 'proceed' ? 1 : MAX_ATTEMPTS));
  // Another instance or agent need not be waited for.
  const ms = call.alone ? Math.max(retryAfterMs, FIRST_BACKOFF_MS * 4 ** (failures.length - 1)) : 0;
  if (!safe || spent || FINAL.includes(reason) || ms > LONGEST_BACKOFF_MS)
    return recoverOrLose(next, step, reason, detail);
  if (ms > 0) emit(next, { type: 'step.backing_off', data: { stepId: step.id, waitMs: ms } });
  patchStep(next, step.id, {
    phase: ms > 0 ? { is: 'backing_off', until: next.state.clock + ms } : { is: 'pending' },
    failures,
  });
}
