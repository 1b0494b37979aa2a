import type { RunContext } from '../../calls/context';
import type { Plan, PlanStep, Wire } from '../../domain/plan';
import { draftSlot, findingsSlot } from '../builtin/cards/finishers';
import { profileOf, type Profile } from '../builtin/cards/profile';
import type { Slot } from '../builtin/cards/slots';
import { clausesOf } from '../builtin/text/clauses';
import { tokenize, type Token } from '../builtin/text/tokens';
import { argumentsIn } from '../builtin/values/arguments';
import { wiredSteps } from '../../domain/order';
import { listedAs } from './skills';

function wiresFor(step: PlanStep, profile: Profile, open: Slot[], tokens: Token[]): Record<string, Wire> {
  const said = argumentsIn(profile, tokens);
  function wireOf(slot: Slot): Wire | undefined {
    const readsEarlier = slot === findingsSlot(profile) || slot === draftSlot(profile);
    if (readsEarlier) return step.after.length > 0 ? { from: 'text', steps: step.after } : undefined;
    const values = [...new Set(said.get(slot)?.map(({ value }) => value))];
    if (slot.list && values.length > 0) return { from: 'value', value: values };
    // Of two values for one argument, neither is guessed.
    if (values.length === 1) return { from: 'value', value: values[0] };
    const takesWords = slot.kind === 'prose' && slot.required && !slot.list;
    return takesWords ? { from: 'value', value: step.instruction } : undefined;
  }
  return Object.fromEntries(
    open.map((slot) => [slot.name, wireOf(slot)]).filter(([, wire]) => wire),
  ) as Record<string, Wire>;
}

/**
 * Reads from the request's words the arguments that a stored workflow leaves open: those with no wire and no
 * binding, which neither the request's input nor an earlier step has by name.
 */
export function filledFromText({ request, registry, principal }: RunContext, plan: Plan): Plan {
  const profiles = new Map(
    plan.steps.flatMap(({ id, capability, family }) => {
      const skill = listedAs(registry, capability).find((one) => one.family === family);
      return skill ? [[id, profileOf(skill)] as const] : [];
    }),
  );
  const tokens = clausesOf(request.text, tokenize(request.text), () => false).flatMap((clause) =>
    clause.forbids ? [] : clause.tokens,
  );
  const steps = plan.steps.map((step) => {
    const profile = profiles.get(step.id);
    if (!profile) return step;
    const before = [...step.after, ...Object.values(step.inputs).flatMap(wiredSteps)];
    const handed = before.flatMap((id) => profiles.get(id)?.outputs.map(({ name }) => name) ?? []);
    const open = profile.inputs.filter(
      ({ name }) =>
        !Object.hasOwn(step.inputs, name) &&
        !Object.hasOwn(request.input, name) &&
        !handed.includes(name) &&
        principal.attributes[profile.capability.bindings[name] ?? ''] === undefined,
    );
    return { ...step, inputs: { ...step.inputs, ...wiresFor(step, profile, open, tokens) } };
  });
  return { ...plan, steps };
}
