import type { Micros } from '../../domain/money';
import { endStateOf, type RunStatus, type StepStatus } from '../../domain/run-status';
import type { Phase, RunState, Step } from './state';

const STEP_STATUS: Record<Phase['is'], StepStatus> = {
  pending: 'pending',
  backing_off: 'running',
  sent: 'running',
  asking: 'waiting_input',
  proposed: 'waiting_review',
  unknown: 'waiting_review',
  completed: 'completed',
  failed: 'failed',
  skipped: 'skipped',
};

export const stepStatusOf = (step: Step): StepStatus => STEP_STATUS[step.phase.is];

export const isLost = ({ phase }: Step): boolean => phase.is === 'failed' || phase.is === 'skipped';
export const isOver = (step: Step): boolean => step.phase.is === 'completed' || isLost(step);

export function stepOf(state: RunState, id: string): Step {
  const step = state.steps.find((candidate) => candidate.id === id);
  if (!step) throw new Error(`Run ${state.runId} has no step ${id}.`);
  return step;
}

/** What the machine must be told before it can go on. The driver works it out without calling anyone. */
export type Need = { of: 'plan' } | { of: 'preparation'; step: Step } | { of: 'answer' };

export function needOf(state: RunState): Need | null {
  if (state.end) return null;
  if (!state.plan && !state.halt) return { of: 'plan' };
  const over = new Set(state.steps.filter(isOver).map(({ id }) => id));
  if (over.size === state.steps.length) return { of: 'answer' };
  const step = state.steps.find(
    ({ phase, after }) => phase.is === 'pending' && after.every((id) => over.has(id)),
  );
  return step ? { of: 'preparation', step } : null;
}

export function statusOf(state: RunState): RunStatus {
  if (state.end) return endStateOf(state.end.reason);
  if (!state.plan) return 'queued';
  const statuses = state.steps.map(stepStatusOf);
  if (statuses.includes('running') || needOf(state)) return 'running';
  return statuses.includes('waiting_review') ? 'waiting_review' : 'waiting_input';
}

function heldBy({ phase, approved, attempts }: Step): Micros {
  if (phase.is === 'sent') return phase.call.reservedMicros;
  const unsent = phase.is === 'pending' && attempts === 0 ? approved?.action : undefined;
  const held = phase.is === 'proposed' ? phase.action : unsent;
  // Money that a person has yet to grant, or granted for that call alone, is not the other steps' concern.
  return held && held.widening?.limit !== 'costLimitMicros' ? held.reservedMicros : 0;
}

/** The cost limit, less what is spent and what steps other than `stepId` hold. */
export function remainingMicros(state: RunState, stepId?: string): Micros {
  const held = state.steps.reduce((sum, step) => sum + (step.id === stepId ? 0 : heldBy(step)), 0);
  const remaining = state.envelope.costLimitMicros - state.spentMicros - held;
  return state.overcharged ? 0 : remaining;
}
