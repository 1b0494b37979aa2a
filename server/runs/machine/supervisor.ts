import type { CallResult } from '../../calls/call';
import type { Reason } from '../../domain/run-status';
import type { RunState, Step } from './state';

const MAX_QUESTIONS = 10;

/**
 * Why a run must halt after this result, if it must. The budget, the deadline and the depth need no
 * watching here: the gate and the start of a child run refuse on those.
 */
export function troubleAfter(state: RunState, step: Step, result: CallResult): Reason | undefined {
  const { minConfidence, errorLimit } = state.envelope;
  if (result.outcome === 'succeeded')
    return (result.confidence ?? 1) < minConfidence ? 'low_confidence' : undefined;
  if (result.outcome === 'input_required') return (step.turn ?? 0) >= MAX_QUESTIONS ? 'loop' : undefined;
  const { failedCalls = 0 } = state;
  const calls = state.steps.reduce((sum, { attempts }) => sum + attempts, 0);
  return failedCalls >= errorLimit && failedCalls > calls / 2 ? 'error_spike' : undefined;
}
