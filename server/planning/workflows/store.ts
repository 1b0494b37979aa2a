import type { z } from 'zod';
import type { CommandTx, Recorded } from '../../access/command';
import { Refusal, notFound } from '../../domain/errors';
import type { Principal } from '../../domain/principal';
import { can } from '../../domain/roles';
import { storedWorkflowSchema, type StoredWorkflow } from '../../domain/workflow';
import { lockName } from '../../platform/transaction';
import {
  latestRelease,
  readConfiguration,
  saveConfiguration,
  type ConfigurationKind,
} from '../../policy/configuration';
import { USE_CASES, mayPick } from '../../policy/use-cases';
import type { UseCase } from '../../domain/use-case';
import { orderSteps } from '../../domain/order';

export const WORKFLOWS: ConfigurationKind<StoredWorkflow> = {
  name: 'workflow',
  schema: storedWorkflowSchema,
  builtIn: {},
};

/** A workflow decides where other people's requests go, so a lead has a say only over their own teams'. */
export function mayEdit(principal: Principal, { teamId }: Pick<StoredWorkflow, 'teamId'>): boolean {
  if (can(principal, 'policy.manage')) return true;
  return can(principal, 'workflows.manage') && teamId !== null && principal.teamIds.includes(teamId);
}

/** Why an author may not give a workflow to a use case, or null when they may. */
export function useCaseProblem(author: Principal, key: string, useCase: UseCase | undefined): string | null {
  if (!useCase || !mayPick(author, key)) return `“${key}” is not a use case that you may use.`;
  return useCase.limits.workflowsOnly && !can(author, 'policy.manage')
    ? `“${key}” runs only its workflows, so only an admin may change them.`
    : null;
}

/**
 * Saves the next version of a workflow, inside a command that demands `workflows.manage`. Null retires it.
 * With `baseVersion` (0 for a new one), it refuses to save over a version that its author has not seen.
 */
export async function storeWorkflow(
  tx: CommandTx,
  author: Principal,
  key: string,
  workflow: z.input<typeof storedWorkflowSchema> | null,
  baseVersion?: number,
): Promise<{ result: { key: string; version: number }; event: Recorded }> {
  await lockName(tx, 'release');
  const release = await latestRelease(tx.db);
  const current = (await readConfiguration(tx.db, WORKFLOWS, release)).get(key);
  const editable = current && mayEdit(author, current.body);
  if (!workflow && !editable) throw notFound('workflow that you may change');
  if (current && (!editable || baseVersion === 0))
    throw new Refusal('conflict', `Another workflow has the key “${key}”.`);
  if (baseVersion !== undefined && baseVersion !== (current?.version ?? 0))
    throw new Refusal(
      'conflict',
      'Someone has changed this workflow since you opened it. Export your text, then reload.',
    );

  const isAdmin = can(author, 'policy.manage');
  const usual = current ? current.body.teamId : isAdmin ? null : author.teamId;
  const teamId = isAdmin && workflow?.teamId !== undefined ? workflow.teamId : usual;
  const body = workflow && storedWorkflowSchema.parse({ ...workflow, teamId });
  const order = body && orderSteps(body.steps);
  if (typeof order === 'string') throw new Refusal('invalid', order);
  const useCases = await readConfiguration(tx.db, USE_CASES, release);
  const restricted = current?.body.useCases.filter((used) => useCases.get(used)?.body.limits.workflowsOnly);
  for (const used of [...(body?.useCases ?? []), ...(restricted ?? [])]) {
    const problem = useCaseProblem(author, used, useCases.get(used)?.body);
    if (problem) throw new Refusal('invalid', problem);
  }
  return saveConfiguration(tx, WORKFLOWS, { key, body, authorId: author.id });
}
