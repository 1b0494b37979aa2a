import type { PayloadRef } from '../../domain/event';
import { endStateOf, type EndState, type Reason } from '../../domain/run-status';
import { AGENT_FAILURES, canDoWithout } from './losses';
import type { Transition } from './protocol';
import type { RunState } from './state';
import { emit, present } from './transition';

type Verdict = Omit<NonNullable<RunState['end']>, 'answer'>;

/** When steps were lost in different ways, the first of these names the run's end. */
const GRAVITY: EndState[] = ['cancelled', 'expired', 'refused', 'policy_conflict', 'referred', 'failed'];

function verdictOf(state: RunState, answered: boolean, partial: boolean): Verdict {
  const { halt } = state;
  const losses = state.steps.flatMap((step) =>
    ('replaced' in step.phase && step.phase.replaced) || !('reason' in step.phase)
      ? []
      : { ...step.phase, step },
  );
  const causes = losses.filter(({ reason }) => reason !== 'earlier_step');
  const doubt = causes.find(({ reason }) => reason === 'outcome_unknown');
  if (doubt) return doubt;
  // A run that was told to stop after its last call had gone out has still done all of its work.
  const cutShort = !state.plan || losses.length > 0 || halt?.reason === 'low_confidence' || !answered;
  if (halt && cutShort) return halt;
  if (answered && losses.every(({ step, reason }) => canDoWithout(step, reason))) {
    return { reason: partial ? 'partial_answer' : 'answered' };
  }
  const [gravest] = GRAVITY.flatMap((end) => causes.filter(({ reason }) => endStateOf(reason) === end));
  if (!gravest) return { reason: 'invalid_arguments' };
  const { reason, detail, step } = gravest;
  const referable =
    step.onFailure === 'degrade' &&
    AGENT_FAILURES.includes(reason) &&
    state.envelope.endStates.includes('referred');
  return referable ? { reason: 'not_recovered', cause: reason, detail } : { reason, detail };
}

export function end(next: Transition, answer: PayloadRef | undefined, partial: boolean): void {
  const { state } = next;
  const { reason: wanted, cause, detail } = verdictOf(state, answer !== undefined, partial);
  const allowed = [...state.envelope.endStates, 'cancelled', 'policy_conflict'].includes(endStateOf(wanted));
  const reason: Reason = allowed ? wanted : 'end_state_forbidden';
  const status = endStateOf(reason);
  const nearest = (state.nearest ?? []).map(({ capabilityId, agentId, score }) => ({
    capabilityId,
    agentId,
    score,
  }));
  if (state.pauseId) next.writes.push({ write: 'withdrawal', waitId: state.pauseId });
  state.pauseId = undefined;
  state.end = { reason, cause, detail, answer };
  const seq = emit(next, {
    type: 'run.ended',
    data: { status, reason, cause, spentMicros: state.spentMicros, activeMs: state.activeMs, nearest },
    payloads: present({ answer, detail }),
  });
  // A child run answers to the agent that started it, and not to a person.
  if (status === 'referred' && !state.envelope.callerAgentIds) {
    next.writes.push({ write: 'review', request: { kind: 'referral', reason, seq } });
  }
}
