import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command } from '../../access/command';
import { principalNames } from '../../access/principals';
import { configurationKeySchema } from '../../domain/configuration-key';
import { Refusal, notFound } from '../../domain/errors';
import { storedWorkflowSchema, type StoredWorkflow } from '../../domain/workflow';
import { problemSchema, writeWorkflow } from '../../domain/workflow-yaml';
import { configurationAt, currentRelease, type Configured } from '../../policy/configuration';
import { mayPick } from '../../policy/use-cases';
import { registryView } from '../../registry/view';
import { checkWorkflow, yamlSchema } from './check';
import { existsFor } from './skills';
import { WORKFLOWS, mayEdit, storeWorkflow } from './store';

const VERSIONS_LISTED = 100;

export const workflowSummarySchema = z.object({
  key: z.string(),
  version: z.int(),
  name: z.string(),
  description: z.string(),
  useCases: z.array(z.string()),
  examples: z.array(z.string()),
  stepCount: z.int(),
  /** The one team whose requests it serves, or null for every team. */
  teamId: z.string().nullable(),
  mayEdit: z.boolean(),
});
type Summary = z.infer<typeof workflowSummarySchema>;

export const workflowDetailSchema = workflowSummarySchema.extend({
  yaml: z.string(),
  /** The newest first. */
  versions: z.array(z.object({ version: z.int(), authorName: z.string(), savedAt: z.string() })),
});

export const workflowSaveSchema = z.object({
  key: configurationKeySchema,
  yaml: yamlSchema,
  baseVersion: z.int().min(0).optional().describe('The version that was edited, or 0 for a new workflow'),
});
export const workflowSavedSchema = z.object({
  key: z.string(),
  version: z.int(),
  warnings: z.array(problemSchema),
});

function summaryOf({ principal }: Caller, { key, version, body }: Configured<StoredWorkflow>): Summary {
  const { name, description, examples, teamId, steps } = body;
  const editable = mayEdit(principal, body);
  const useCases = body.useCases.filter((used) => editable || mayPick(principal, used));
  return {
    key,
    version,
    name,
    description,
    useCases,
    examples,
    teamId,
    stepCount: steps.length,
    mayEdit: editable,
  };
}

/** Those that the caller may run or change. */
export async function listWorkflows(caller: Caller): Promise<Summary[]> {
  demand(caller, 'runs.start');
  const { platform, principal } = caller;
  const registry = await registryView(platform);
  return [...(await configurationAt(platform, WORKFLOWS, await currentRelease(platform))).values()]
    .flatMap((workflow) => {
      const summary = summaryOf(caller, workflow);
      const runnable = summary.useCases.length > 0 && existsFor(principal, registry, workflow.body);
      return summary.mayEdit || runnable ? summary : [];
    })
    .sort((a, b) => a.name.localeCompare(b.name));
}

/** A workflow as it stands, with the text of `version` when one is given. */
export async function getWorkflow(
  caller: Caller,
  { key, version }: { key: string; version?: number },
): Promise<z.infer<typeof workflowDetailSchema>> {
  demand(caller, 'workflows.manage');
  const { db } = caller.platform;
  const summary = (await listWorkflows(caller)).find((one) => one.key === key);
  if (!summary) throw notFound('workflow');
  const where = { kind: WORKFLOWS.name, key };
  // A key that was retired may have been another team's before.
  const [retired] = await db.$queryRaw<{ version: number | null }[]>`
    SELECT max(version) AS version FROM "Configuration" WHERE kind = ${WORKFLOWS.name} AND key = ${key} AND body IS NULL`;
  const first = summary.mayEdit ? (retired?.version ?? 0) + 1 : summary.version;
  const row = await db.configuration.findFirst({
    where: { ...where, version: { equals: version ?? summary.version, gte: first } },
  });
  if (!row?.body) throw notFound('version of this workflow');
  const body = storedWorkflowSchema.parse(row.body);
  const rows = await db.configuration.findMany({
    where: { ...where, version: { gte: first } },
    select: { version: true, authorId: true, createdAt: true },
    orderBy: { version: 'desc' },
    take: VERSIONS_LISTED,
  });
  const names = await principalNames(
    db,
    rows.map(({ authorId }) => authorId),
  );
  return {
    ...summary,
    yaml: body.yaml ?? writeWorkflow(body),
    versions: rows.map(({ version: saved, authorId, createdAt }) => ({
      version: saved,
      authorName: names.get(authorId) ?? 'Signalbox',
      savedAt: createdAt.toISOString(),
    })),
  };
}

export async function saveWorkflow(
  caller: Caller,
  { key, yaml, baseVersion }: z.infer<typeof workflowSaveSchema>,
): Promise<z.infer<typeof workflowSavedSchema>> {
  const { workflow, problems } = await checkWorkflow(caller, { yaml });
  const errors = problems.filter(({ severity }) => severity === 'error');
  if (!workflow || errors.length > 0)
    throw new Refusal(
      'invalid',
      errors
        .slice(0, 5)
        .map(({ line, message }) => `Line ${line}: ${message}`)
        .join(' '),
    );
  const saved = await command(caller, 'workflows.manage', (tx) =>
    storeWorkflow(tx, caller.principal, key, { ...workflow, yaml }, baseVersion),
  );
  return { ...saved, warnings: problems };
}

/** Runs under way keep the version that they started with. */
export function retireWorkflow(caller: Caller, key: string): Promise<{ key: string; version: number }> {
  return command(caller, 'workflows.manage', (tx) => storeWorkflow(tx, caller.principal, key, null));
}
