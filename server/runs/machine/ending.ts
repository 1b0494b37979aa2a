import type { PayloadRef } from '../../domain/event';
import type { RunMessage } from '../../domain/run-message';
import { endStateOf, type EndState, type Reason } from '../../domain/run-status';
import { canDoWithout, markLost } from './losses';
import type { Transition } from './protocol';
import { isOver } from './read';
import type { RunState } from './state';
import { emit, present } from './transition';

interface Verdict {
  reason: Reason;
  detail?: PayloadRef;
}

/** When steps were lost in different ways, the first of these names the run's end. */
const GRAVITY: EndState[] = ['cancelled', 'expired', 'refused', 'policy_conflict', 'failed'];

/**
 * Starts no more calls. A read is abandoned, but an action under way is seen through, and a doubt about
 * one stays with its reviewer: the run must not end without knowing what it did.
 */
export function halt(next: Transition, reason: Reason, by?: RunMessage): void {
  if (next.state.halt) return;
  next.state.halt = { reason };
  emit(next, { type: 'run.halted', actor: by?.actor, data: { reason }, parents: by?.cause && [by.cause] });
  for (const step of next.state.steps) {
    const { phase } = step;
    if (phase.is === 'sent') {
      if (phase.call.tier === 1 && phase.call.idempotent)
        next.effects.push({ do: 'abort', stepId: step.id, reason });
    } else if (phase.is !== 'unknown' && !isOver(step)) {
      if ('waitId' in phase) next.writes.push({ write: 'withdrawal', waitId: phase.waitId });
      if (phase.is === 'backing_off') next.effects.push({ do: 'abort', stepId: step.id, reason });
      markLost(next, step, reason);
    }
  }
}

function verdictOf(state: RunState, answered: boolean, partial: boolean): Verdict {
  if (!state.plan && state.halt) return state.halt;
  const losses = state.steps.flatMap((step) => ('reason' in step.phase ? { ...step.phase, step } : []));
  const causes = losses.filter(({ reason }) => reason !== 'earlier_step');
  const doubt = causes.find(({ reason }) => reason === 'outcome_unknown');
  if (doubt) return doubt;
  if (answered && losses.every(({ step, reason }) => canDoWithout(state, step, reason))) {
    return { reason: partial ? 'partial_answer' : 'answered' };
  }
  const gravest = GRAVITY.flatMap((end) => causes.filter(({ reason }) => endStateOf(reason) === end));
  return gravest[0] ?? { reason: 'invalid_arguments' };
}

export function end(next: Transition, answer: PayloadRef | undefined, partial: boolean): void {
  const { state } = next;
  const verdict = verdictOf(state, answer !== undefined, partial);
  const allowed = [...state.envelope.endStates, 'cancelled', 'policy_conflict'].includes(
    endStateOf(verdict.reason),
  );
  const reason = allowed ? verdict.reason : 'end_state_forbidden';
  const status = endStateOf(reason);
  const nearest = (state.nearest ?? []).map(({ capabilityId, agentId, score }) => ({
    capabilityId,
    agentId,
    score,
  }));
  state.end = { reason, detail: verdict.detail, answer };
  const seq = emit(next, {
    type: 'run.ended',
    data: { status, reason, spentMicros: state.spentMicros, activeMs: state.activeMs, nearest },
    payloads: present({ answer, detail: verdict.detail }),
  });
  if (status === 'referred')
    next.writes.push({ write: 'review', request: { kind: 'referral', reason, seq } });
}
