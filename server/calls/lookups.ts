import type { Capability } from '../domain/capability';
import type { JsonObject } from '../domain/json';
import type { PlanStep } from '../domain/plan';
import type { ReadyStep } from './ready-step';

/** The step that an argument is taken from, if that is the field of the same name in a step of the skill `key`. */
export function lookupWire(
  steps: PlanStep[],
  step: PlanStep,
  argument: string,
  key: string,
): string | undefined {
  const wire = step.inputs[argument];
  if (wire?.from !== 'step' || wire.path !== argument) return undefined;
  return steps.find(({ id, capability }) => id === wire.step && capability === key)?.id;
}

/** What the lookups that a skill requires have returned. The gate lets no other value through. */
export function lookedUpFor({ lookups = {} }: Capability, { steps, step, earlier }: ReadyStep): JsonObject {
  return Object.fromEntries(
    Object.entries(lookups).map(([argument, key]) => [
      argument,
      earlier.get(lookupWire(steps, step, argument, key) ?? '')?.data?.[argument],
    ]),
  );
}
