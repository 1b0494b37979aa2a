import type { Micros } from '../../domain/money';
import { references, type Source } from '../../domain/result';
import { endStateOf, type RunStatus, type StepStatus } from '../../domain/run-status';
import type { Phase, RunState, Step } from './state';

const STEP_STATUS: Record<Phase['is'], StepStatus> = {
  pending: 'pending',
  backing_off: 'running',
  sent: 'running',
  replanning: 'running',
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
export type Need = { of: 'plan' } | { of: 'preparation' | 'replan'; step: Step } | { of: 'answer' };

/** When the batch that a run is waiting for starts. */
export function batchOf({ envelope: { deferredUntil = 0 }, clock, halt }: RunState): number | undefined {
  return deferredUntil > clock && !halt ? deferredUntil : undefined;
}

export function needOf(state: RunState): Need | null {
  const { steps } = state;
  if (state.end) return null;
  if (!state.plan && !state.halt) return state.pauseId || batchOf(state) ? null : { of: 'plan' };
  const failed = steps.find(({ phase }) => phase.is === 'replanning');
  if (failed) return { of: 'replan', step: failed };
  const over = new Set(steps.filter(isOver).map(({ id }) => id));
  if (over.size === steps.length) return steps.some(({ flights }) => flights) ? null : { of: 'answer' };
  if (state.pauseId || state.halt) return null;
  const step = steps.find(({ phase, after }) =>
    phase.is === 'sent' ? phase.slow : phase.is === 'pending' && after.every((id) => over.has(id)),
  );
  return step ? { of: 'preparation', step } : null;
}

/** When the machine next needs a `tick`, if it waits for a time at all. */
export function wakeAtOf(state: RunState): number | undefined {
  const { steps } = state;
  let soonest = batchOf(state) ?? Infinity;
  for (const { phase, flights = [] } of steps) {
    if (phase.is === 'backing_off') soonest = Math.min(soonest, phase.until);
    if (phase.is === 'sent') soonest = Math.min(soonest, phase.hedgeAt ?? Infinity);
    for (const { pollAt = Infinity } of flights) soonest = Math.min(soonest, pollAt);
  }
  return soonest === Infinity ? undefined : soonest;
}

export function statusOf(state: RunState): RunStatus {
  if (state.end) return endStateOf(state.end.reason);
  if (!state.plan) return state.pauseId ? 'waiting_input' : 'queued';
  if (state.steps.some((step) => step.flights || stepStatusOf(step) === 'running') || needOf(state))
    return 'running';
  return state.steps.some((step) => stepStatusOf(step) === 'waiting_review')
    ? 'waiting_review'
    : 'waiting_input';
}

/** The lowest confidence of all the steps that one rests on. */
export function confidenceBefore(state: RunState, { after }: Step): number | undefined {
  const given = after.flatMap((id) => {
    const { phase } = stepOf(state, id);
    return (phase.is === 'completed' ? phase.confidence : undefined) ?? [];
  });
  return given.length > 0 ? Math.min(...given) : undefined;
}

/** What all the steps that one rests on cited, and then its own. */
export function sourcesUpTo(state: RunState, { after }: Step, own: Source[] = []): Source[] | undefined {
  const earlier = after.flatMap((id) => {
    const { phase } = stepOf(state, id);
    return (phase.is === 'completed' ? phase.sources : undefined) ?? [];
  });
  return references(earlier.concat(own));
}

function proposalHeldBy({ phase, approved, attempts }: Step): Micros {
  const unsent = phase.is === 'pending' && attempts === 0 ? approved?.action : undefined;
  const held = phase.is === 'proposed' ? phase.action : unsent;
  // Money that a person has yet to grant, or granted for that call alone, is not the other steps' concern.
  return held && held.widening?.limit !== 'costLimitMicros' ? held.reservedMicros : 0;
}

/** The limits, less what is spent and held. The proposal of `stepId` is about to be spent, so it is not held. */
export function remaining(state: RunState, stepId?: string): { micros: Micros; tokens: number } {
  let micros = state.envelope.costLimitMicros - state.spentMicros;
  let tokens = state.envelope.tokenLimit - (state.tokens ?? 0);
  for (const step of state.steps) {
    if (step.id !== stepId) micros -= proposalHeldBy(step);
    for (const { call } of step.flights ?? []) {
      micros -= call.reservedMicros + (call.allowance?.micros ?? 0);
      tokens -= call.allowance?.tokens ?? 0;
    }
  }
  return { micros: state.overcharged ? 0 : micros, tokens };
}
