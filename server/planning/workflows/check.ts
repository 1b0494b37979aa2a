import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import type { RunContext } from '../../calls/context';
import { tierSchema } from '../../domain/capability';
import { limitsSchema, type Limits } from '../../domain/envelope';
import { MAX_REQUEST_LENGTH } from '../../domain/plan';
import { describeReason } from '../../domain/run-status';
import type { UseCase } from '../../domain/use-case';
import { MAX_WORKFLOW_BYTES, type WorkflowFile } from '../../domain/workflow';
import { problemSchema, readWorkflow, type Problem, type ReadWorkflow } from '../../domain/workflow-yaml';
import { configurationAt, currentRelease } from '../../policy/configuration';
import { USE_CASES } from '../../policy/use-cases';
import { dryContextOf } from '../dry-context';
import { inspectPlan, type PlanRefusal } from '../validate';
import { planOfWorkflow } from '../workflow';
import { profilesOf } from './declared';
import { matchWorkflow } from './match';
import { useCaseProblem } from './store';

export const yamlSchema = z.string().max(MAX_WORKFLOW_BYTES).describe('The workflow, as YAML or JSON text');

export const checkInputSchema = z.object({
  yaml: yamlSchema,
  request: z.string().max(MAX_REQUEST_LENGTH).optional().describe('A request to match against its examples'),
});

export const checkedSchema = z.object({
  problems: z.array(problemSchema),
  /** The skill that each step would use, where one was found. */
  steps: z.array(z.object({ id: z.string(), capability: z.string(), name: z.string(), tier: tierSchema })),
  fit: z.object({ fits: z.boolean(), why: z.string().optional() }).nullable(),
});
type Checked = z.infer<typeof checkedSchema>;

const NO_LIMITS = limitsSchema.parse({
  costLimitMicros: Number.MAX_SAFE_INTEGER,
  deadlineMs: Number.MAX_SAFE_INTEGER,
});

function lineOfRefusal(
  { stepId, argument }: PlanRefusal,
  { steps }: WorkflowFile,
  read: Pick<ReadWorkflow, 'lineOf'>,
): number {
  const place = steps.findIndex(({ id }) => id === stepId);
  if (place < 0) return read.lineOf(['steps']);
  return read.lineOf(['steps', place, ...(argument ? ['inputs', argument] : ['capability'])]);
}

/** Puts a workflow through the validator as its author would run it: with no limits, then in each of its use cases. */
export async function checkWorkflow(
  caller: Caller,
  { yaml, request }: z.infer<typeof checkInputSchema>,
): Promise<Checked & { workflow: WorkflowFile | null }> {
  demand(caller, 'workflows.manage');
  const { platform } = caller;
  const read = readWorkflow(yaml);
  const { workflow } = read;
  if (!workflow || read.problems.length > 0)
    return { workflow, problems: read.problems, steps: [], fit: null };

  const useCases = await configurationAt(platform, USE_CASES, await currentRelease(platform));
  return { workflow, ...(await judgeWorkflow(caller, workflow, read, useCases, request)) };
}

/** The same for a workflow that has been read, under use cases that may not have been saved yet. */
export async function judgeWorkflow(
  caller: Caller,
  workflow: WorkflowFile,
  read: Pick<ReadWorkflow, 'lineOf'>,
  useCases: ReadonlyMap<string, { body: UseCase }>,
  request?: string,
): Promise<Checked> {
  const { platform, principal } = caller;
  const release = await currentRelease(platform);
  const ids = { principalId: principal.id, caseId: '', useCaseKey: '' };
  const run = await dryContextOf(caller, {
    release,
    priorityMode: 'smart_fast',
    request: { text: workflow.examples[0] ?? workflow.name, input: {} },
    envelope: { ...ids, ...NO_LIMITS },
  });
  const plan = { ...(await planOfWorkflow(run, workflow)), origin: { key: '' } };
  const { outline, refusals } = inspectPlan(run, plan);
  const problems = refusals.map((refusal): Problem => ({
    line: lineOfRefusal(refusal, workflow, read),
    message: refusal.message,
    severity: refusal.reason === 'invalid_plan' || refusal.argument ? 'error' : 'warning',
  }));

  const under = (useCaseKey: string, limits: Limits): RunContext => ({
    ...run,
    envelope: { ...ids, ...limits, useCaseKey },
  });
  for (const [place, key] of workflow.useCases.entries()) {
    const useCase = useCases.get(key)?.body;
    const barred = useCaseProblem(principal, key, useCase);
    if (barred) problems.push({ line: read.lineOf(['useCases', place]), message: barred, severity: 'error' });
    if (barred || !useCase) continue;
    for (const refusal of inspectPlan(under(key, useCase.limits), plan).refusals) {
      if (refusals.some(({ message }) => message === refusal.message)) continue;
      const said = refusal.stepId ? refusal.message : `${describeReason(refusal.reason)} ${refusal.message}`;
      const line = lineOfRefusal(refusal, workflow, read);
      problems.push({ line, message: `In “${useCase.name}”: ${said}`, severity: 'warning' });
    }
  }
  if (workflow.useCases.length === 0) {
    const message = 'It names no use case, so no run can use it.';
    problems.push({ line: read.lineOf(['useCases']), message, severity: 'warning' });
  }
  const draft = [{ key: 'draft', body: workflow }];
  const match = request?.trim()
    ? await matchWorkflow(platform, draft, (body) => profilesOf(run, body), request)
    : null;
  return {
    problems: problems.sort((a, b) => a.line - b.line),
    steps: outline,
    fit: match && { fits: match.fits, why: match.fits ? undefined : match.why },
  };
}
