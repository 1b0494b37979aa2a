import type { PayloadRef } from '../../domain/event';
import type { RunMessage } from '../../domain/run-message';
import { loseStep } from './losses';
import type { Transition } from './protocol';
import type { Step } from './state';
import { emit, nextWaitId, patchStep, present } from './transition';

type WaitMessage = Extract<RunMessage, { waitId: string }>;
type Decided = Extract<RunMessage, { type: 'decided' }>;

const EXPIRY = { asking: 'input_expired', proposed: 'review_expired', unknown: 'outcome_unknown' } as const;

export function askRequester(next: Transition, step: Step, question: PayloadRef): void {
  const waitId = nextWaitId(next);
  emit(next, { type: 'input.asked', data: { stepId: step.id, waitId }, payloads: { question } });
  patchStep(next, step.id, { phase: { is: 'asking', waitId, question } });
  next.writes.push({ write: 'question', stepId: step.id, waitId });
}

export function endWait(next: Transition, message: WaitMessage): void {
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
      ...{ stepId: step.id, capabilityId: step.capabilityId, agentId: step.agentId, reviewId },
      ...{ outcome: decision.outcome, edited: approval?.edited ?? false, code: rejection?.code },
      ...{ digest: approval?.digest, approverIds: approval?.approverIds },
    },
    payloads: present({ input: approval?.input, note: rejection?.note }),
    parents: cause && [cause],
  });

  if (approval && phase.is === 'proposed') {
    const action = { ...phase.action, input: approval.input, digest: approval.digest };
    const approved = { action, approval: { reviewId, validUntil: approval.validUntil, seq } };
    patchStep(next, step.id, { phase: { is: 'pending' }, approved });
  } else if (decision.outcome === 'happened') {
    patchStep(next, step.id, { phase: { is: 'completed', seq } });
  } else {
    loseStep(next, step, rejection ? 'review_rejected' : 'did_not_happen');
  }
}
