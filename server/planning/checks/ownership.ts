import type { RunContext } from '../../calls/context';
import { offered } from '../../calls/eligible';
import { lookupWire } from '../../calls/lookups';
import type { Capability } from '../../domain/capability';
import { fieldsOf } from '../../domain/fields';
import { canonicalJson } from '../../evidence/digest';
import type { PlanStep } from '../../domain/plan';
import type { Judged, PlanRefusal } from './judged';

/** A plan that names someone else's record is refused, rather than run on the requester's in its place. */
function boundElsewhere({ principal }: RunContext, step: PlanStep, capability: Capability): PlanRefusal[] {
  return Object.entries(capability.bindings).flatMap(([argument, attribute]): PlanRefusal[] => {
    const [own, wire] = [principal.attributes[attribute], step.inputs[argument]];
    if (own === undefined || wire?.from !== 'value' || wire.value === own) return [];
    const message = `“${capability.name}” may only be used on the requester’s own records.`;
    return [{ reason: 'not_permitted', message, stepId: step.id, argument }];
  });
}

function notLookedUp(steps: PlanStep[], step: PlanStep, capability: Capability): PlanRefusal[] {
  return Object.entries(capability.lookups ?? {}).flatMap(([argument, key]): PlanRefusal[] => {
    if (lookupWire(steps, step, argument, key)) return [];
    const message = `Step “${step.id}” must take “${argument}” from the same field of a “${key}” step, which shows that the record is the requester’s.`;
    return [{ reason: 'not_permitted', message, stepId: step.id, argument }];
  });
}

export function ownershipRefusals(
  run: RunContext,
  { step, members }: Judged,
  steps: PlanStep[],
): PlanRefusal[] {
  for (const capability of members) {
    const refusals = [...boundElsewhere(run, step, capability), ...notLookedUp(steps, step, capability)];
    if (refusals.length > 0) return refusals;
  }
  return [];
}

function lookupFor(run: RunContext, step: PlanStep, argument: string, key: string): PlanStep | undefined {
  const capability = offered(run, run.registry.byKey.get(key)).find(
    ({ tier, inputSchema }) => tier === 1 && fieldsOf(inputSchema).some(({ name }) => name === argument),
  );
  const wire = step.inputs[argument];
  return (
    capability && {
      id: '',
      capability: key,
      family: capability.family,
      instruction: step.instruction,
      inputs: wire ? { [argument]: wire } : {},
      after: wire ? [] : step.after,
      checks: false,
    }
  );
}

/** Sends each argument that needs a lookup through one, for a planner that knows nothing of them. */
export function withLookups(run: RunContext, planned: PlanStep[]): PlanStep[] {
  const steps = [...planned];
  for (const [place, { family }] of planned.entries()) {
    const members = offered(run, run.registry.byFamily.get(family));
    for (const [argument, key] of members.flatMap(({ lookups = {} }) => Object.entries(lookups))) {
      const step = steps[place] as PlanStep;
      const wanted = !lookupWire(steps, step, argument, key) && lookupFor(run, step, argument, key);
      if (!wanted) continue;
      const [wire] = Object.values(wanted.inputs);
      const present = steps.find(
        (other) =>
          wire && other.capability === key && canonicalJson(other.inputs[argument]) === canonicalJson(wire),
      );
      const { id } = present ?? { id: `lookup-${steps.length + 1}` };
      if (!present) steps.push({ ...wanted, id });
      steps[place] = {
        ...step,
        inputs: { ...step.inputs, [argument]: { from: 'step', step: id, path: argument } },
      };
    }
  }
  return steps;
}
