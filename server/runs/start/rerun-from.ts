import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { Refusal } from '../../domain/errors';
import { runStream } from '../../domain/event';
import { planSchema, requestSchema } from '../../domain/plan';
import { stepResultSchema } from '../../domain/result';
import { readPayloads } from '../../evidence/payloads';
import { endedRunOf } from './follow-up';
import type { Step } from '../machine/state';
import { predatesRestore } from './predates-restore';
import { submit } from './start';

export const rerunSchema = z.object({
  id: z.uuid(),
  /** This step and all after it are done again. Left out, only the steps that did not finish are. */
  stepId: z.string().max(64).optional(),
});

/** Steps are in plan order, so one pass reaches all that follow. */
function stepsToRedo(steps: Step[], from: string | undefined): Set<string> {
  const redo = new Set<string>();
  for (const { id, phase, after } of steps) {
    const follows = after.some((before) => redo.has(before));
    if (id === from || follows || phase.is !== 'completed') redo.add(id);
  }
  return redo;
}

/** Starts a new run of the same plan in the same case. It keeps earlier results, and no approval. */
export async function rerunFrom(
  caller: Caller,
  { id, stepId }: z.infer<typeof rerunSchema>,
): Promise<{ id: string }> {
  const { db, keys } = caller.platform;
  const { state, requestId, useCaseKey, origin, after } = await endedRunOf(caller, id);
  const steps = state.steps.filter(({ phase }) => !('replaced' in phase && phase.replaced));
  if (stepId && !steps.some((step) => step.id === stepId))
    throw new Refusal('invalid', `The run has no step “${stepId}” to start from.`);
  const redo = stepsToRedo(steps, stepId);
  if (!state.plan || redo.size === 0)
    throw new Refusal('conflict', 'The run has no unfinished step. Name one to start from.');
  for (const { name, phase, tier } of steps.filter((step) => redo.has(step.id))) {
    if ('reason' in phase && phase.reason === 'outcome_unknown') {
      throw new Refusal(
        'conflict',
        `Nobody knows whether “${name}” took effect, so it cannot be sent again.`,
      );
    }
    if (!stepId && phase.is === 'completed' && tier > 1) {
      throw new Refusal('conflict', `This would do “${name}” a second time. Name the step to start from.`);
    }
  }

  const finished = steps.flatMap(({ phase, ...step }) =>
    phase.is === 'completed' && !redo.has(step.id) ? { ...step, ...phase } : [],
  );
  const wanted = [requestId, state.plan.ref.id, ...finished.flatMap(({ result }) => result?.id ?? [])];
  const content = await readPayloads(db, keys, wanted);
  if (content.size < wanted.length) throw new Refusal('conflict', 'The content of that run has been erased.');
  const plan = planSchema.parse(content.get(state.plan.ref.id));
  const rerun = {
    plan: { ...plan, steps: plan.steps.filter((planned) => steps.some((step) => step.id === planned.id)) },
    kept: finished.map(({ id: keptId, capabilityId, agentId, result, seq }) => ({
      stepId: keptId,
      capabilityId,
      agentId,
      cause: { stream: runStream(id), seq },
      result: result && stepResultSchema.parse(content.get(result.id)),
    })),
  };
  const request = { ...requestSchema.parse(content.get(requestId)), rerun };
  // Asking twice gives the same new run, so a double click cannot repeat an action.
  const idempotencyKey = `rerun ${id} ${stepId ?? ''}`;
  return submit(caller, request, {
    origin,
    idempotencyKey,
    useCase: useCaseKey,
    limits: state.envelope,
    restored: await predatesRestore(db, id),
    after,
  });
}
