import type { z } from 'zod';
import type { CommandTx, Recorded } from '../../access/command';
import { Refusal } from '../../domain/errors';
import type { Principal } from '../../domain/principal';
import { storedWorkflowSchema, type StoredWorkflow } from '../../domain/workflow';
import { saveConfiguration, type ConfigurationKind } from '../../policy/configuration';
import { orderSteps } from '../order';

export const WORKFLOWS: ConfigurationKind<StoredWorkflow> = {
  name: 'workflow',
  schema: storedWorkflowSchema,
  builtIn: {},
};

/** Saves the next version of a workflow, inside a command that demands `workflows.manage`. */
export async function storeWorkflow(
  tx: CommandTx,
  author: Principal,
  key: string,
  workflow: z.input<typeof storedWorkflowSchema>,
): Promise<{ result: { key: string; version: number }; event: Recorded }> {
  const body = storedWorkflowSchema.parse(workflow);
  const order = orderSteps(body.steps);
  if (typeof order === 'string') throw new Refusal('invalid', order);
  return saveConfiguration(tx, WORKFLOWS, { key, body, authorId: author.id });
}
