import type { Caller } from '../../access/caller';
import type { RunContext } from '../../calls/context';
import { offered } from '../../calls/eligible';
import type { Limits } from '../../domain/envelope';
import { Refusal } from '../../domain/errors';
import type { Plan, RunRequest } from '../../domain/plan';
import type { StoredWorkflow, WorkflowFile } from '../../domain/workflow';
import { configurationAt, type Configured } from '../../policy/configuration';
import { registryView } from '../../registry/view';
import { profileOf, type Profile } from '../builtin/cards/profile';
import { planOfWorkflow } from '../workflow';
import { filledFromText } from './fill';
import { matchWorkflow, type Match } from './match';
import { existsFor, listedAs } from './skills';
import { WORKFLOWS } from './store';

type Stored = Configured<StoredWorkflow>;

/** The workflows that a requester may run under a use case. */
async function workflowsFor(
  { platform, principal }: Caller,
  useCaseKey: string,
  release: number,
): Promise<Stored[]> {
  const all = await configurationAt(platform, WORKFLOWS, release);
  if (all.size === 0) return [];
  const registry = await registryView(platform);
  return [...all.values()].filter(
    ({ body }) => body.useCases.includes(useCaseKey) && existsFor(principal, registry, body),
  );
}

export function profilesOf(run: RunContext, { steps }: WorkflowFile): Profile[] {
  return [
    ...new Set(steps.flatMap(({ capability }) => offered(run, listedAs(run.registry, capability)))),
  ].map(profileOf);
}

async function matching(run: RunContext, workflows: Stored[]): Promise<Match<Stored> | undefined> {
  const { text, agentId } = run.request;
  // A trial of one agent is planned among that agent's skills.
  if (agentId || workflows.length === 0) return undefined;
  return matchWorkflow(run.platform, workflows, (body) => profilesOf(run, body), text);
}

async function planOfStored(
  run: RunContext,
  { key, version, body }: Configured<WorkflowFile>,
): Promise<Plan> {
  const { text } = run.request;
  // Its author never saw this request, so a step's own instruction goes with the request, not in its place.
  const steps = body.steps.map((step) => ({
    ...step,
    instruction: step.instruction ? `${step.instruction}\n\n${text}` : text,
  }));
  return filledFromText(run, { ...(await planOfWorkflow(run, { steps })), origin: { key, version } });
}

/**
 * The first source of a plan. Null leaves the request to the other sources; a null `plan` means that
 * none of them may be asked.
 */
export async function declaredPlan(run: RunContext): Promise<{ plan: Plan | null; why?: string } | null> {
  const { request, envelope } = run;
  const { workflow, workflowKey, previewed } = request;
  if (previewed) return { plan: previewed };
  if (workflow) return { plan: await planOfWorkflow(run, workflow) };
  const workflows = await workflowsFor(run, envelope.useCaseKey, run.release);
  if (workflowKey) {
    const named = workflows.find(({ key }) => key === workflowKey);
    return { plan: named ? await planOfStored(run, named) : null };
  }
  const match = await matching(run, workflows);
  if (match?.fits) return { plan: await planOfStored(run, match.workflow) };
  if (!envelope.workflowsOnly) return null;
  const nearest = match?.nearest
    ? `The nearest is “${match.nearest.body.name}”; name it to run it.`
    : 'None is near this request.';
  return { plan: null, why: `This use case runs only its workflows. ${nearest}` };
}

/** Refuses at once a request that its use case's workflows rule out, rather than start a run that must fail. */
export async function demandDeclared(
  caller: Caller,
  { workflow, workflowKey, previewed, rerun }: RunRequest,
  { useCaseKey, release, limits }: { useCaseKey: string; release: number; limits: Limits },
): Promise<void> {
  const ready = rerun?.plan ?? previewed;
  if (!workflowKey && !(limits.workflowsOnly && (workflow ?? ready))) return;
  if (workflow)
    throw new Refusal('forbidden', 'This use case runs only its stored workflows. Name one with `workflow`.');
  const workflows = await workflowsFor(caller, useCaseKey, release);
  if (workflowKey && !workflows.some(({ key }) => key === workflowKey))
    throw new Refusal('invalid', `The use case “${useCaseKey}” has no workflow “${workflowKey}”.`);
  const isCurrent = ({ key, version }: Stored): boolean =>
    ready?.source === 'workflow' && ready.origin?.key === key && ready.origin.version === version;
  if (limits.workflowsOnly && ready && !workflows.some(isCurrent))
    throw new Refusal(
      'conflict',
      'This use case runs only its current workflows, and that plan is not one. Ask again.',
    );
}
