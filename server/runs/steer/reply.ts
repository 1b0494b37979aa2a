import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { command } from '../../access/command';
import { onlyContractFields, violationOf } from '../../domain/contract';
import { Refusal } from '../../domain/errors';
import { actorOf, caseStream } from '../../domain/event';
import { jsonObjectSchema, type JsonObject } from '../../domain/json';
import { MAX_REQUEST_LENGTH } from '../../domain/plan';
import { questionSchema, type Question, type StepInput } from '../../domain/result';
import { readPayload, storePayload } from '../../evidence/payloads';
import { lockRun, resolveWait } from '../../platform/run-inbox';
import { findRun } from '../read/find';

export const replySchema = z.object({
  id: z.uuid(),
  questionId: z.uuid().optional().describe('May be left out while the run has one question'),
  text: z
    .string()
    .trim()
    .max(MAX_REQUEST_LENGTH)
    .optional()
    .describe('The reply to a question with no schema, or whose schema needs one string'),
  values: jsonObjectSchema.optional().describe('The reply to a question with a schema'),
});
type Reply = z.infer<typeof replySchema>;

/** A client that sends only words can still answer a question that needs one field. */
function valuesFrom(text: string | undefined, { required }: JsonObject): JsonObject {
  return text && Array.isArray(required) && required.length === 1 ? { [String(required[0])]: text } : {};
}

function checked({ text, values: given }: Reply, question: Question | null): StepInput {
  if (!question?.schema) {
    if (!text) throw new Refusal('invalid', 'This question takes its reply as `text`.');
    return { text, data: null };
  }
  const values = given ?? valuesFrom(text, question.schema);
  const violation = violationOf(question.schema, values);
  if (violation) throw new Refusal('invalid', `That does not fit: ${violation}.`);
  return { text: '', data: onlyContractFields(question.schema, values) };
}

export function replyToRun(caller: Caller, reply: Reply): Promise<{ id: string }> {
  const { id, questionId } = reply;
  const { principal, platform } = caller;
  return command(caller, 'runs.start', async (tx) => {
    await lockRun(tx, id);
    const run = await findRun(caller, id, tx.db);
    if (run.principalId !== principal.id) throw new Refusal('forbidden', 'Only the requester may reply.');
    const open = run.state.steps.flatMap(({ phase }) =>
      phase.is === 'asking' && phase.waitId === (questionId ?? phase.waitId) ? phase : [],
    );
    const closed = new Refusal('conflict', 'The run is not waiting for this reply.');
    const [asked] = open;
    if (!asked) throw closed;
    if (open.length > 1)
      throw new Refusal('invalid', 'The run has several questions. Name one with `questionId`.');

    const question = await readPayload(tx.db, platform.keys, asked.question.id, questionSchema);
    const scope = { retention: 'content' as const, caseId: run.caseId, runId: id, subjects: [principal.id] };
    const ref = await storePayload(tx, checked(reply, question), scope);
    const event = await tx.record(caseStream(run.caseId), {
      type: 'run.replied',
      runId: id,
      payloads: { reply: ref },
    });
    const message = {
      type: 'replied',
      waitId: asked.waitId,
      reply: ref,
      actor: actorOf(principal),
      cause: event,
    } as const;
    if (!(await resolveWait(tx, id, message))) throw closed;
    return { result: { id }, event };
  });
}
