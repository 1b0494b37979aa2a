import type { Wire } from '../domain/plan';

interface Linked {
  id: string;
  after: string[];
  inputs: Record<string, Wire>;
}

export function wiredSteps(wire: Wire): string[] {
  if (wire.from === 'step') return [wire.step];
  return wire.from === 'text' ? wire.steps : [];
}

/**
 * The steps in an order that can be run, each one after every step that it takes input from; or why
 * there is no such order.
 */
export function orderSteps<Step extends Linked>(steps: Step[]): Step[] | string {
  const ids = new Set<string>();
  for (const { id } of steps) {
    if (ids.has(id)) return `Two steps have the id “${id}”.`;
    ids.add(id);
  }
  let waiting = steps.map((step) => ({
    ...step,
    after: [...new Set([...step.after, ...Object.values(step.inputs).flatMap(wiredSteps)])],
  }));
  for (const { id, after } of waiting) {
    const unknown = after.find((other) => !ids.has(other));
    if (unknown) return `Step “${id}” comes after “${unknown}”, which is not in the plan.`;
  }
  const placed = new Map<string, Step>();
  while (waiting.length > 0) {
    for (const step of waiting) if (step.after.every((id) => placed.has(id))) placed.set(step.id, step);
    const left = waiting.filter(({ id }) => !placed.has(id));
    if (left.length === waiting.length) {
      return `These steps wait for each other in a cycle: ${left.map(({ id }) => id).join(', ')}.`;
    }
    waiting = left;
  }
  return [...placed.values()];
}
