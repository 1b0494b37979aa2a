import type { Caller } from '../../access/caller';
import { Refusal } from '../../domain/errors';
import { runStream, type EventRef } from '../../domain/event';
import { labelOf } from '../../domain/fields';
import type { JsonObject } from '../../domain/json';
import { planSchema, requestSchema, type RunRequest } from '../../domain/plan';
import { answerSchema, stepInputSchema } from '../../domain/result';
import { SUMMARY_WORDS, firstWords } from '../../domain/summary';
import { readPayload, readPayloads } from '../../evidence/payloads';
import type { Placement } from '../../policy/rollout';
import { findRun, type FoundRun } from '../read/find';

const REQUEST_WORDS = 50;

export interface After {
  caseId: string;
  cause: EventRef;
  /** Where the earlier run stood, so that a case keeps to one side of a canary. */
  placed?: Placement;
}

export function afterRun(
  run: Pick<FoundRun, 'id' | 'caseId' | 'releaseId'>,
  { seq, envelope }: FoundRun['state'],
): After {
  const placed = { release: run.releaseId, canaryId: envelope.canaryId };
  return { caseId: run.caseId, cause: { stream: runStream(run.id), seq }, placed };
}

/** A run that the caller may carry on from: their own, and over. */
export async function endedRunOf(caller: Caller, id: string): Promise<FoundRun & { after: After }> {
  const run = await findRun(caller, id);
  if (run.principalId !== caller.principal.id)
    throw new Refusal('forbidden', 'Only its requester may carry on from a run.');
  if (run.parentId) throw new Refusal('conflict', 'This run served another. Carry on from that one.');
  if (!run.endedAt) throw new Refusal('conflict', 'That run has not ended yet.');
  return { ...run, after: afterRun(run, run.state) };
}

/** What a case is about carries over, such as its order id. An amount or a date must be said again. */
function identifiersIn(values: [string, unknown][]): JsonObject {
  return Object.fromEntries(
    values.filter(([name, value]) => / id$/.test(labelOf(name)) && typeof value !== 'object'),
  );
}

/** A request that continues a case gets a short summary of the run before, and the ids that it was about. */
export async function followUp(
  caller: Caller,
  earlierId: string,
  request: RunRequest,
): Promise<{ request: RunRequest; useCase: string; after: After }> {
  const { db, keys } = caller.platform;
  const { requestId, state, useCaseKey, after } = await endedRunOf(caller, earlierId);
  const asked = await readPayload(db, keys, requestId, requestSchema);
  const answer = state.end?.answer && (await readPayload(db, keys, state.end.answer.id, answerSchema));
  const plan = state.plan && (await readPayload(db, keys, state.plan.ref.id, planSchema));
  const stated = (plan?.steps ?? [])
    .flatMap(({ inputs }) => Object.entries(inputs))
    .flatMap(([name, wire]): [string, unknown][] => (wire.from === 'value' ? [[name, wire.value]] : []));
  const summary = [
    asked ? `Earlier in this case the requester asked: ${firstWords(asked.text, REQUEST_WORDS)}` : '',
    answer ? `The answer was: ${answer.text}` : '',
  ].join(' ');
  const replyIds = state.steps.flatMap(({ reply }) => reply?.id ?? []);
  const replied = [...(await readPayloads(db, keys, replyIds)).values()].flatMap((reply) =>
    Object.entries(stepInputSchema.parse(reply).data ?? {}),
  );
  const carried = identifiersIn([...Object.entries(asked?.input ?? {}), ...stated, ...replied]);
  return {
    useCase: useCaseKey,
    after,
    request: { ...request, carried, summary: firstWords(summary, SUMMARY_WORDS) },
  };
}
