import type { Caller } from '../../access/caller';
import type { RunContext } from '../../calls/context';
import { offered } from '../../calls/eligible';
import type { Limits } from '../../domain/envelope';
import { Refusal } from '../../domain/errors';
import type { NearMiss, Plan, RunRequest } from '../../domain/plan';
import type { StoredWorkflow, WorkflowFile } from '../../domain/workflow';
import { configurationAt, type Configured } from '../../policy/configuration';
import { registryView } from '../../registry/view';
import { profileOf, type Profile } from '../builtin/cards/profile';
import { tokenize } from '../builtin/text/tokens';
import { planOfWorkflow } from '../workflow';
import { filledFromText } from './fill';
import { fitOf } from './fit';
import { existsFor, listedAs } from './skills';
import { WORKFLOWS } from './store';

/** Two workflows that fit within this of each other leave the choice in doubt. */
const MARGIN = 0.05;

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

function fitting(run: RunContext, workflows: Stored[]): Stored | undefined {
  const { text, agentId } = run.request;
  // A trial of one agent is planned among that agent's skills.
  const candidates = workflows.filter(({ body }) => body.examples.length > 0 && !agentId);
  if (candidates.length === 0) return undefined;
  const tokens = tokenize(text);
  const [best, next] = candidates
    .flatMap((workflow) => {
      const fit = fitOf(workflow.body, profilesOf(run, workflow.body), text, tokens);
      return fit.fits ? { workflow, score: fit.score } : [];
    })
    .sort((a, b) => b.score - a.score);
  return best && (!next || best.score - next.score > MARGIN) ? best.workflow : undefined;
}

export async function planOfStored(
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
export async function declaredPlan(
  run: RunContext,
): Promise<{ plan: Plan | null; nearest: NearMiss[] } | null> {
  const { request, envelope } = run;
  const { workflow, workflowKey, previewed } = request;
  if (previewed) return { plan: previewed, nearest: [] };
  if (workflow) return { plan: await planOfWorkflow(run, workflow), nearest: [] };
  const workflows = await workflowsFor(run, envelope.useCaseKey, run.release);
  const stored = workflowKey ? workflows.find(({ key }) => key === workflowKey) : fitting(run, workflows);
  if (stored) return { plan: await planOfStored(run, stored), nearest: [] };
  return workflowKey || envelope.workflowsOnly ? { plan: null, nearest: [] } : null;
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
