import type { Wire } from './plan';

interface Linked {
  id: string;
  after: string[];
  inputs: Record<string, Wire>;
}

export function wiredSteps(wire: Wire): string[] {
  if (wire.from === 'step') return [wire.step];
  return wire.from === 'text' ? wire.steps : [];
}

/** Why steps have no order, and the step and the field to mend. */
export interface OrderFault {
  message: string;
  place: number;
  field: keyof Linked;
}

function ordered<Step extends Linked>(steps: Step[]): Step[] | OrderFault {
  const ids = new Set<string>();
  for (const [place, { id }] of steps.entries()) {
    if (ids.has(id)) return { message: `Two steps have the id “${id}”.`, place, field: 'id' };
    ids.add(id);
  }
  let waiting = steps.map((step) => ({
    ...step,
    after: [...new Set([...step.after, ...Object.values(step.inputs).flatMap(wiredSteps)])],
  }));
  for (const [place, { id, after }] of waiting.entries()) {
    const unknown = after.find((other) => !ids.has(other));
    if (!unknown) continue;
    const field = steps[place]?.after.includes(unknown) ? 'after' : 'inputs';
    return { message: `Step “${id}” comes after “${unknown}”, which is not in the plan.`, place, field };
  }
  const placed = new Map<string, Step>();
  while (waiting.length > 0) {
    for (const step of waiting) if (step.after.every((id) => placed.has(id))) placed.set(step.id, step);
    const left = waiting.filter(({ id }) => !placed.has(id));
    if (left.length === waiting.length) {
      const cycle = cycleAmong(left);
      const message = `These steps wait for each other in a cycle: ${cycle.join(', ')}.`;
      return { message, place: steps.findIndex(({ id }) => id === cycle[0]), field: 'after' };
    }
    waiting = left;
  }
  return [...placed.values()];
}

/** Each of these steps waits for another of them, so a walk along them comes back on itself. */
function cycleAmong(stuck: Linked[]): string[] {
  const walked: Linked[] = [];
  let step = stuck[0];
  while (step && !walked.includes(step)) {
    walked.push(step);
    const { after } = step;
    step = stuck.find(({ id }) => after.includes(id));
  }
  return walked.slice(walked.findIndex((one) => one === step)).map(({ id }) => id);
}

/**
 * The steps in an order that can be run, each one after every step that it takes input from; or why
 * there is no such order.
 */
export function orderSteps<Step extends Linked>(steps: Step[]): Step[] | string {
  const order = ordered(steps);
  return Array.isArray(order) ? order : order.message;
}

export function orderFault(steps: Linked[]): OrderFault | undefined {
  const order = ordered(steps);
  return Array.isArray(order) ? undefined : order;
}
