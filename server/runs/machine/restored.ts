import { mayRepeatBlindly, type Action } from '../../calls/call';
import { callKey } from '../../calls/call-key';
import type { RunMessage } from '../../domain/run-message';
import { markLost } from './losses';
import type { Transition } from './protocol';
import { isOver } from './read';
import type { Step } from './state';
import { emit, nextWaitId, patchStep } from './transition';

// After the state that was restored, the run may have gone on to its end. So any step that had not finished
// may have been taken, even one that was not yet planned. Each is put to a person when its turn comes.

export function doubtAfterRestore(next: Transition, step: Step, action: Action): void {
  const { capabilityId, agentId, tier, version, contract } = action;
  const key = callKey(next.state.runId, step.id, step.turn ?? 0);
  const sentAt = next.state.lostCalls?.[key];
  const [stepId, reason, waitId] = [step.id, 'restored' as const, nextWaitId(next)];
  const seq = emit(next, {
    type: 'step.in_doubt',
    data: { stepId, reason, capabilityId, agentId, tier, version, contract },
    payloads: { input: action.input },
  });
  patchStep(next, stepId, { phase: { is: 'unknown', waitId, restored: true }, capabilityId, agentId });
  next.writes.push({
    write: 'review',
    request: { kind: 'unknown_outcome', stepId, waitId, action: { ...action, key }, reason, sentAt, seq },
  });
}

/** With its content gone, nobody can be shown anything, so the run ends where it stands. */
function abandon(next: Transition): void {
  next.state.halt = { reason: 'erased' };
  emit(next, { type: 'run.halted', data: { reason: 'erased' } });
  for (const step of next.state.steps) {
    if ('waitId' in step.phase) next.writes.push({ write: 'withdrawal', waitId: step.phase.waitId });
    patchStep(next, step.id, { flights: undefined });
    if (!isOver(step)) markLost(next, step, 'erased');
  }
}

export function takeRestore(
  next: Transition,
  { erased, lostCalls, cause }: Extract<RunMessage, { type: 'restored' }>,
): void {
  if (erased) return abandon(next);
  next.state.envelope = { ...next.state.envelope, restored: true };
  next.state.lostCalls = { ...next.state.lostCalls, ...lostCalls };
  emit(next, { type: 'run.restored', parents: cause && [cause] });
  for (const step of next.state.steps) {
    const { id, phase, approved } = step;
    patchStep(next, id, { approved: undefined, cleared: undefined });
    if (phase.is === 'proposed') {
      next.writes.push({ write: 'withdrawal', waitId: phase.waitId });
      patchStep(next, id, { phase: { is: 'pending' } });
    }
    // Where the exact action is known, that is the one to ask about, whichever agent would be chosen now.
    const waited = phase.is === 'pending' || phase.is === 'backing_off';
    const action = phase.is === 'proposed' ? phase.action : waited && approved?.action;
    if (action && !mayRepeatBlindly(action)) doubtAfterRestore(next, step, action);
  }
}
