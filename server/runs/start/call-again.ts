import type { Caller } from '../../access/caller';
import type { Flight } from '../../calls/call';
import type { RunContext } from '../../calls/context';
import { runStream } from '../../domain/event';
import { workflowSchema } from '../../domain/plan';
import { stepInputSchema, stepResultSchema, type StepResult } from '../../domain/result';
import { readPayload } from '../../evidence/payloads';
import { findRun } from '../read/find';
import { submit } from './start';
import { awaitRun } from '../read/watch';

/**
 * A replay cannot send anything. To call a step again it starts a real run of that one step, in the
 * caller's name and with a tier ceiling of 1, so the gate, the budget and the evidence all apply to it.
 */
export async function callAgain(
  caller: Caller,
  { call }: Flight,
  replayed: RunContext,
  release?: number,
): Promise<StepResult | null> {
  const { db, keys } = caller.platform;
  const { text, data, files } = await replayed.content.get(call.input, stepInputSchema);
  const { caseId, useCaseKey, dataDomains } = replayed.envelope;
  const capability = replayed.registry.byId.get(call.capabilityId)?.key;
  const workflow = workflowSchema.parse({ steps: [{ id: 'again', capability }] });
  const { id } = await submit(
    caller,
    { text, files, input: data ?? {}, workflow, agentId: call.agentId },
    {
      origin: 'trial',
      replaying: true,
      release,
      useCase: useCaseKey,
      limits: { tierCeiling: 1, widenable: [], dataDomains },
      // In the same case, so that erasing the case takes this copy of its content too.
      after: { caseId, cause: { stream: runStream(replayed.runId), seq: 1 } },
    },
  );
  await awaitRun(caller, id, AbortSignal.timeout(call.timeoutMs));
  const phase = (await findRun(caller, id)).state.steps[0]?.phase;
  return phase?.is === 'completed' && phase.result
    ? readPayload(db, keys, phase.result.id, stepResultSchema)
    : null;
}
