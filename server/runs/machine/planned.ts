import type { Planned } from '../../planning/make-plan';
import type { Transition } from './protocol';
import { emit, eventAt } from './transition';

export function applyPlan(next: Transition, planned: Planned): void {
  const { state } = next;
  if (!planned.ok) {
    state.halt = { reason: planned.reason, detail: planned.detail };
    state.nearest = planned.nearest;
    return;
  }
  const { plan, source, shape, outline } = planned;
  const steps = outline.map(({ id, capability, name, family, after }) => ({
    id,
    capability,
    name,
    family,
    after,
  }));
  const seq = emit(next, {
    type: 'plan.made',
    data: { source, shape, revision: 1, steps },
    payloads: { plan },
    parents: [eventAt(next, 1)],
  });
  state.plan = { ref: plan, source, shape, revision: 1, seq };
  state.steps = outline.map((step) => ({ ...step, phase: { is: 'pending' }, attempts: 0, costMicros: 0 }));
}
