import type { PayloadRef } from '../../domain/event';
import type { RunMessage } from '../../domain/run-message';
import { halt } from './halt';
import { loseStep } from './losses';
import type { Transition } from './protocol';
import { confidenceBefore, sourcesUpTo } from './read';
import type { Step } from './state';
import { emit, nextWaitId, patchStep, present } from './transition';

type WaitMessage = Extract<RunMessage, { waitId: string }>;
type Decided = Extract<RunMessage, { type: 'decided' }>;

const EXPIRY = { asking: 'input_expired', proposed: 'review_expired', unknown: 'outcome_unknown' } as const;

export function askRequester(next: Transition, step: Step, question: PayloadRef): void {
  const waitId = nextWaitId(next);
  emit(next, { type: 'input.asked', data: { stepId: step.id, waitId }, payloads: { question } });
  patchStep(next, step.id, { phase: { is: 'asking', waitId, question } });
  next.writes.push({ write: 'wait', kind: 'input', stepId: step.id, waitId });
}

/** Calls under way return as usual, and no other starts. */
export function pause(next: Transition, { actor, cause }: RunMessage): void {
  if (next.state.pauseId || next.state.halt) return;
  const waitId = (next.state.pauseId = nextWaitId(next));
  next.state.pausedBy = actor.id;
  emit(next, { type: 'run.paused', actor, parents: cause && [cause] });
  next.writes.push({ write: 'wait', kind: 'pause', waitId });
}

export function resume(next: Transition, { actor, cause }: RunMessage): void {
  if (!next.state.pauseId) return;
  next.writes.push({ write: 'withdrawal', waitId: next.state.pauseId });
  next.state.pauseId = next.state.pausedBy = undefined;
  emit(next, { type: 'run.resumed', actor, parents: cause && [cause] });
}

export function endWait(next: Transition, message: WaitMessage): void {
  if (message.waitId === next.state.pauseId) return halt(next, 'pause_expired');
  const step = next.state.steps.find(({ phase }) => 'waitId' in phase && phase.waitId === message.waitId);
  if (!step || !('waitId' in step.phase)) return;
  if (message.type === 'wait_expired') return loseStep(next, step, EXPIRY[step.phase.is]);
  if (message.type === 'decided') return applyDecision(next, step, message);
  if (step.phase.is !== 'asking') return;
  const { actor, cause, reply } = message;
  emit(next, {
    type: 'input.given',
    actor,
    data: { stepId: step.id },
    payloads: { reply },
    parents: cause && [cause],
  });
  patchStep(next, step.id, { phase: { is: 'pending' }, reply });
}

function applyDecision(next: Transition, step: Step, { decision, reviewId, actor, cause }: Decided): void {
  const { phase } = step;
  const approval = decision.outcome === 'approved' ? decision : undefined;
  const rejection = decision.outcome === 'rejected' ? decision : undefined;
  // An approval must never answer a doubt, or the call would be sent a second time.
  if (phase.is !== (approval || rejection ? 'proposed' : 'unknown')) return;
  const seq = emit(next, {
    type: 'step.reviewed',
    actor,
    data: {
      stepId: step.id,
      capabilityId: step.capabilityId,
      agentId: step.agentId,
      reviewId,
      outcome: decision.outcome,
      edited: approval?.edited ?? false,
      code: rejection?.code,
      digest: approval?.digest,
      approverIds: approval?.approverIds,
    },
    payloads: present({ input: approval?.input, note: rejection?.note }),
    parents: cause && [cause],
  });

  if (approval && phase.is === 'proposed') {
    const action = { ...phase.action, input: approval.input, digest: approval.digest };
    const approved = { action, approval: { reviewId, validUntil: approval.validUntil, seq } };
    patchStep(next, step.id, { phase: { is: 'pending' }, approved });
    if (action.widening?.limit === 'costLimitMicros')
      next.state.raisedMicros = Math.max(action.widening.to, next.state.raisedMicros ?? 0);
  } else if (decision.outcome === 'happened') {
    patchStep(next, step.id, {
      phase: {
        is: 'completed',
        seq,
        confidence: confidenceBefore(next.state, step),
        sources: sourcesUpTo(next.state, step),
      },
    });
  } else if (phase.is === 'unknown' && phase.restored && !next.state.halt) {
    // It was never tried, so it takes its turn at the gate like any other step.
    patchStep(next, step.id, { phase: { is: 'pending' }, cleared: true });
  } else {
    loseStep(next, step, rejection ? 'review_rejected' : 'did_not_happen');
  }
}
