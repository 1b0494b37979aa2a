import type { Preparation } from '../../calls/call';
import type { EventRef } from '../../domain/event';
import { recoverOrLose } from './losses';
import type { Transition } from './protocol';
import { stepOf } from './read';
import { doubtAfterRestore } from './restored';
import type { Step } from './state';
import { emit, eventAt, nextWaitId, patchStep } from './transition';
import { askRequester } from './waits';

type Of<Next> = Extract<Preparation, { next: Next }>;

/** The events that a call follows from: the plan, the results before it, and its approval. */
function causesOf(next: Transition, step: Step): EventRef[] {
  const results = step.after.flatMap((id) => {
    const { phase } = stepOf(next.state, id);
    return phase.is === 'completed' ? phase.seq : [];
  });
  return [next.state.plan?.seq, ...results, step.approved?.approval.seq].flatMap((seq) =>
    seq ? eventAt(next, seq) : [],
  );
}

function send(next: Transition, step: Step, { call, candidates, rule, clearedBy }: Of<'send'>): void {
  const { key, attempt, capabilityId, agentId, instanceId, tier, digest, reservedMicros, allowance } = call;
  const hedge = step.phase.is === 'sent' || undefined;
  const reviewId = step.approved?.approval.reviewId ?? null;
  const seq = emit(next, {
    type: 'call.sent',
    data: {
      stepId: step.id,
      key,
      attempt,
      capabilityId,
      agentId,
      instanceId,
      tier,
      digest,
      reservedMicros,
      skill: step.capability,
      version: call.version,
      contract: call.contract,
      candidates,
      rule,
      clearedBy,
      reviewId,
      allowance,
      hedge,
    },
    payloads: { input: call.input },
    parents: causesOf(next, step),
  });
  const flight = { call, seq, sentAt: next.state.clock };
  const hedgeAt = hedge || !call.hedgeAfterMs ? undefined : flight.sentAt + call.hedgeAfterMs;
  const flights = [...(step.flights ?? []), flight];
  patchStep(next, step.id, {
    phase: { is: 'sent', hedgeAt },
    flights,
    attempts: attempt,
    agentId,
    capabilityId,
    deferrals: undefined,
  });
  next.writes.push({ write: 'journal', entry: { stepId: step.id, ...flight } });
  next.effects.push({ do: 'send', stepId: step.id, flight });
}

function propose(next: Transition, step: Step, { action, candidates, rule }: Of<'review'>): void {
  const { capabilityId, agentId, version, contract, tier, digest, reservedMicros, widening } = action;
  const waitId = nextWaitId(next);
  const seq = emit(next, {
    type: 'step.proposed',
    data: {
      stepId: step.id,
      capabilityId,
      agentId,
      skill: step.capability,
      version,
      contract,
      tier,
      digest,
      reservedMicros,
      widening,
      candidates,
      rule,
    },
    payloads: { input: action.input },
    parents: causesOf(next, step),
  });
  patchStep(next, step.id, {
    phase: { is: 'proposed', waitId, action },
    agentId,
    capabilityId,
    approved: undefined,
  });
  next.writes.push({ write: 'review', request: { kind: 'approval', stepId: step.id, waitId, action, seq } });
}

function defer(next: Transition, step: Step, { ms, why }: Of<'defer'>): void {
  if (!step.deferrals) emit(next, { type: 'step.deferred', data: { stepId: step.id, why } });
  patchStep(next, step.id, {
    phase: { is: 'backing_off', until: next.state.clock + ms },
    deferrals: (step.deferrals ?? 0) + 1,
  });
}

export function applyPreparation(next: Transition, step: Step, preparation: Preparation): void {
  // A hedge is sent if it can be sent at once. Nothing else that might be done for it is worth doing.
  if (step.phase.is === 'sent' && preparation.next !== 'send')
    return patchStep(next, step.id, { phase: { is: 'sent' } });
  switch (preparation.next) {
    case 'send':
      return send(next, step, preparation);
    case 'review':
      return propose(next, step, preparation);
    case 'doubt':
      return doubtAfterRestore(next, step, preparation.action);
    case 'defer':
      return defer(next, step, preparation);
    case 'ask':
      return askRequester(next, step, preparation.question);
    case 'refuse': {
      // When another attempt cannot be had, the step ends for the reason that the last one failed.
      const noRetry = preparation.reason === 'over_budget' || preparation.reason === 'unknown_capability';
      const last = noRetry ? step.failures?.at(-1) : undefined;
      if (last)
        emit(next, { type: 'step.not_retried', data: { stepId: step.id, reason: preparation.reason } });
      const { reason, detail } = last ?? preparation;
      return recoverOrLose(next, step, reason, detail);
    }
  }
}
