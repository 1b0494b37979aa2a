import type { RunContext } from '../calls/context';
import type { Capability } from '../domain/capability';
import { fieldsOf } from '../domain/fields';
import type { Plan, PlanStep, Wire } from '../domain/plan';
import { findCapabilities, type Found } from '../registry/discovery/find';
import type { Decision } from './decision';
import { sealPlan, trailOf, type MadePlan, type Trail } from './make-plan';
import type { Means } from './model/ask';
import { standInByModel } from './model/stand-in';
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

/**
 * A model chooses among the skills that could stand in. Without one, a stand-in must fit both the step's
 * words and the name of the skill that failed: the nearest is not enough.
 */
async function findStandIn(
  run: RunContext,
  plan: Plan,
  lost: PlanStep & { name: string },
  means: Means,
): Promise<Pick<Decision, 'passedOver' | 'spend'> & { found?: Found }> {
  const search = async (text: string): Promise<Found[]> =>
    (
      await findCapabilities(run.platform, run.principal, { text, limit: SEARCH_DEPTH, within: run.registry })
    ).items.filter(({ capability }) => canStandIn(run, plan, lost, capability));
  const [byWords, byName] = [await search(lost.instruction), await search(lost.name)];
  const near = [...byWords, ...byName].sort((a, b) => b.match - a.match).map(({ capability }) => capability);
  const candidates = near.filter((one, at) => near.findIndex(({ family }) => family === one.family) === at);
  const { chosen, ...asked } = (await standInByModel(run, lost, candidates, means)) ?? { passedOver: [] };
  if (asked.spend && asked.passedOver.length === 0)
    return { ...asked, found: [...byWords, ...byName].find(({ capability }) => capability === chosen) };
  const alike = new Set(byName.flatMap(({ fits, capability }) => (fits ? capability.id : [])));
  return { ...asked, found: byWords.find(({ fits, capability }) => fits && alike.has(capability.id)) };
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
  means: Means,
): Promise<{ made: MadePlan | null; trail?: Trail }> {
  const lost = plan.steps.find(({ id }) => id === failed.id);
  if (!lost) return { made: null };
  const { found, ...asked } = await findStandIn(run, plan, { ...lost, name: failed.name }, means);
  const trail = trailOf(run, asked);
  if (!found) return { made: null, trail };
  const { key, family, inputSchema } = found.capability;
  const wanted = fieldsOf(inputSchema).map(({ name }) => name);
  const standIn: PlanStep = {
    ...lost,
    id: `replan-${plan.steps.length + 1}`,
    capability: key,
    family,
    match: found.fits ? found.match : undefined,
    constraints: undefined,
    inputs: Object.fromEntries(Object.entries(lost.inputs).filter(([name]) => wanted.includes(name))),
  };
  const steps = [...plan.steps.map((step) => rewired(step, lost.id, standIn.id)), standIn];
  const checked = validatePlan(run, { ...plan, steps }, settled);
  return { made: 'reason' in checked ? null : sealPlan(run, checked), trail };
}
