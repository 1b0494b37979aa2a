import type { RunContext } from '../calls/context';
import type { Capability } from '../domain/capability';
import { fieldsOf } from '../domain/fields';
import type { Plan, PlanStep, Wire } from '../domain/plan';
import { findCapabilities, type Found } from '../registry/discovery/find';
import { sealPlan, type MadePlan } from './make-plan';
import { validatePlan, type StepOutline } from './validate';

const SEARCH_DEPTH = 20;

/** Whether a skill can be given what it needs from the lost step's inputs, and gives what its followers read. */
function canStandIn(run: RunContext, plan: Plan, lost: PlanStep, capability: Capability): boolean {
  const supplied = [
    ...Object.keys(lost.inputs),
    ...Object.keys(run.request.input),
    ...Object.keys(capability.bindings),
  ];
  const given = fieldsOf(capability.outputSchema).map(({ name }) => name);
  const read = plan.steps
    .flatMap(({ inputs }) => Object.values(inputs))
    .flatMap((wire) => (wire.from === 'step' && wire.step === lost.id ? wire.path.split('.', 1) : []));
  return (
    capability.tier === 1 &&
    plan.steps.every(({ family }) => family !== capability.family) &&
    fieldsOf(capability.inputSchema).every(({ name, required }) => !required || supplied.includes(name)) &&
    read.every((name) => given.includes(name))
  );
}

/** A stand-in must fit both the step's words and the name of the skill that failed. The nearest is not enough. */
async function findStandIn(
  run: RunContext,
  plan: Plan,
  lost: PlanStep,
  name: string,
): Promise<Found | undefined> {
  const search = async (text: string): Promise<Found[]> =>
    (await findCapabilities(run.platform, run.principal, { text, limit: SEARCH_DEPTH })).items.filter(
      ({ fits }) => fits,
    );
  const alike = new Set((await search(name)).map(({ capability }) => capability.id));
  return (await search(lost.instruction)).find(
    ({ capability }) => alike.has(capability.id) && canStandIn(run, plan, lost, capability),
  );
}

function rewired(step: PlanStep, from: string, to: string): PlanStep {
  const swap = (id: string): string => (id === from ? to : id);
  const rewire = (wire: Wire): Wire => {
    if (wire.from === 'step') return { ...wire, step: swap(wire.step) };
    return wire.from === 'text' ? { ...wire, steps: wire.steps.map(swap) } : wire;
  };
  const inputs = Object.fromEntries(Object.entries(step.inputs).map(([name, wire]) => [name, rewire(wire)]));
  return { ...step, after: step.after.map(swap), inputs };
}

/**
 * The plan with another skill in place of a step that failed, or null when none can take its place. The
 * failed step stays in the plan with nothing after it. `settled` are the steps that have begun or ended.
 */
export async function replan(
  run: RunContext,
  plan: Plan,
  failed: StepOutline,
  settled: StepOutline[],
): Promise<MadePlan | null> {
  const lost = plan.steps.find(({ id }) => id === failed.id);
  const found = lost && (await findStandIn(run, plan, lost, failed.name));
  if (!lost || !found) return null;
  const { key, family, inputSchema } = found.capability;
  const wanted = fieldsOf(inputSchema).map(({ name }) => name);
  const standIn: PlanStep = {
    ...lost,

    id: `replan-${plan.steps.length + 1}`,
    capability: key,
    family,
    match: found.match,
    constraints: undefined,
    inputs: Object.fromEntries(Object.entries(lost.inputs).filter(([name]) => wanted.includes(name))),
  };
  const steps = [...plan.steps.map((step) => rewired(step, lost.id, standIn.id)), standIn];
  const checked = validatePlan(run, { ...plan, steps }, settled);
  return 'reason' in checked ? null : sealPlan(run, checked);
}
