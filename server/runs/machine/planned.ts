import type { MadePlan, Planned, Trail } from '../../planning/make-plan';
import type { StepOutline } from '../../planning/validate';
import { halt } from './halt';
import { loseStep, markLost } from './losses';
import type { Transition } from './protocol';
import { sourcesUpTo, stepOf } from './read';
import type { Step } from './state';
import { emit, eventAt, patchStep, present } from './transition';

const MAX_STAND_INS = 2;

const unstarted = (step: StepOutline): Step => ({
  phase: { is: 'pending' },
  attempts: 0,
  costMicros: 0,
  ...step,
});

const graphOf = (outline: StepOutline[]): object[] =>
  outline.map(({ id, capability, name, family, after }) => ({ id, capability, name, family, after }));

/** Charges the run for planning, says which sources were passed over, and returns the facts for the plan's event. */
function applyTrail(next: Transition, { passedOver = [], spend, facts }: Trail): object {
  const { state } = next;
  const before = state.planning ?? { micros: 0, tokens: 0 };
  if (spend) {
    state.spentMicros += spend.micros - before.micros;
    state.tokens = (state.tokens ?? 0) + spend.tokens - before.tokens;
    state.planning = spend;
  }
  for (const { source, code, detail } of passedOver)
    emit(next, { type: 'plan.passed_over', data: { source, code }, payloads: present({ detail }) });
  const { micros, tokens } = spend ?? before;
  return { ...facts, planningMicros: micros - before.micros, planningTokens: tokens - before.tokens };
}

export function applyPlan(next: Transition, planned: Planned): void {
  const { state } = next;
  const facts = applyTrail(next, planned);
  if (!planned.ok) {
    state.halt = { reason: planned.reason, detail: planned.detail };
    state.nearest = planned.nearest;
    return;
  }
  const { plan, source, origin, shape, outline, kept } = planned;
  const seq = emit(next, {
    type: 'plan.made',
    data: { source, planOrigin: origin, shape, revision: 1, steps: graphOf(outline), ...facts },
    payloads: { plan },
    parents: [eventAt(next, 1)],
  });
  state.plan = { ref: plan, source, origin, shape, revision: 1, seq };
  state.steps = outline.map(unstarted);
  for (const { stepId, capabilityId, agentId, result, confidence, sources, cause } of kept) {
    const data = { stepId, capabilityId, agentId };
    const keptSeq = emit(next, {
      type: 'step.kept',
      data,
      payloads: present({ result }),
      sources,
      parents: [cause],
    });
    patchStep(next, stepId, {
      phase: {
        is: 'completed',
        result,
        confidence,
        sources: sourcesUpTo(state, stepOf(state, stepId), sources),
        seq: keptSeq,
      },
      capabilityId,
      agentId,
    });
  }
}

/** Takes on a plan in which another skill stands in for a failed step. Every other step keeps its state. */
export function applyReplan(next: Transition, failed: Step, made: MadePlan | null, trail: Trail = {}): void {
  const { state } = next;
  const facts = applyTrail(next, trail);
  if (failed.phase.is !== 'replanning' || !state.plan) return;
  const { reason, detail } = failed.phase;
  if (!made) return loseStep(next, failed, reason, detail);
  markLost(next, failed, reason, detail);
  state.standIns = (state.standIns ?? 0) + 1;
  if (state.standIns > MAX_STAND_INS) return halt(next, 'replan_limit');

  patchStep(next, failed.id, { phase: { is: 'failed', reason, detail, replaced: true } });
  const before = new Map(state.steps.map((step) => [step.id, step]));
  const standIn = made.outline.find(({ id }) => !before.has(id));
  state.steps = made.outline.map((step) => ({
    ...(before.get(step.id) ?? unstarted(step)),
    after: step.after,
    needs: step.needs,
  }));
  const revision = state.plan.revision + 1;
  const { id: stepId, capabilityId, agentId } = failed;
  const seq = emit(next, {
    type: 'plan.revised',
    data: {
      revision,
      stepId,
      capabilityId,
      agentId,
      dropped: [stepId],
      standInId: standIn?.id,
      steps: graphOf(made.outline),
      ...facts,
    },
    payloads: { plan: made.plan },
  });
  state.plan = { ...state.plan, ref: made.plan, revision, seq };
}
