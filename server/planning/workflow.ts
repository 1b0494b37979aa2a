import type { RunContext } from '../calls/context';
import { offered } from '../calls/eligible';
import type { Plan, Workflow } from '../domain/plan';
import { findCapabilities } from '../registry/discovery/find';
import { listedAs } from './workflows/skills';

const SEARCH_DEPTH = 50;

/** Skills that share an id need not do the same thing. The words of the step decide; failing that, the newest. */
async function familyOf(run: RunContext, key: string, instruction: string): Promise<string> {
  const up = offered(run, run.registry.byKey.get(key));
  const named = up.length > 0 ? up : offered(run, listedAs(run.registry, key));
  const newest = named.reduce<(typeof named)[number] | undefined>(
    (one, other) => (one && one.id > other.id ? one : other),
    undefined,
  );
  if (!newest || named.every(({ family }) => family === newest.family)) return newest?.family ?? '';
  const { items } = await findCapabilities(run.platform, run.principal, {
    text: instruction,
    limit: SEARCH_DEPTH,
    within: run.registry,
    agentId: run.request.agentId,
  });
  return (items.find(({ capability, fits }) => fits && capability.key === key)?.capability ?? newest).family;
}

export async function planOfWorkflow(run: RunContext, workflow: Workflow): Promise<Plan> {
  const steps: Plan['steps'] = [];
  for (const step of workflow.steps) {
    const instruction = step.instruction ?? run.request.text;
    steps.push(
      Object.assign({}, step, { instruction, family: await familyOf(run, step.capability, instruction) }),
    );
  }
  return { source: 'workflow', steps, uncovered: [] };
}
