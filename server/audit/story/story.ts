import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { noteContentRead } from '../../access/records';
import { mayReadContent } from '../../access/visibility';
import { notFound } from '../../domain/errors';
import { requestSchema } from '../../domain/plan';
import { answerSchema } from '../../domain/result';
import { readPayloads } from '../../evidence/payloads';
import { indexRuns } from '../index-runs';
import { heldCases } from '../retention/holds';
import { runRowSchema, runRows, type RunRow } from '../rows';
import { actionSchema, actionsOf } from './actions';
import { lineSchema, narrate } from './narrate';
import { directoryOf, payloadIdsOf, readRecord, type Directory, type Recorded } from './record';

const storySchema = z.object({
  run: runRowSchema,
  request: z.string().nullable(),
  answer: z.string().nullable(),
  actions: z.array(actionSchema),
  log: z.array(lineSchema),
  /** How many of its payloads have been erased, on record. */
  erased: z.int(),
});
export type Story = z.infer<typeof storySchema>;

export const runEvidenceSchema = storySchema.extend({
  readable: z.boolean(),
  held: z.boolean(),
  /** Each source that a step's agent cited or consulted. */
  cited: z.array(z.object({ stepId: z.string(), sourceId: z.string() })),
});

/** The screen and the report tell the same story. With no content it still says who allowed what. */
export function storyOf(
  run: RunRow,
  events: Recorded[],
  directory: Directory,
  content: Map<string, unknown>,
): Story {
  const text = (type: string, name: string, schema: z.ZodType<{ text: string }>): string | null => {
    const ref = events.find((event) => event.type === type)?.payloads[name];
    return schema.safeParse(content.get(ref?.id ?? '')).data?.text ?? null;
  };
  return {
    run,
    request: text('run.created', 'request', requestSchema),
    answer: text('run.ended', 'answer', answerSchema),
    actions: actionsOf(events, directory, content),
    log: narrate(events, directory),
    erased: events.reduce((sum, { facts }) => sum + (facts.payloadIds?.length ?? 0), 0),
  };
}

export async function runEvidence(caller: Caller, id: string): Promise<z.infer<typeof runEvidenceSchema>> {
  demand(caller, 'evidence.export');
  const { platform, principal } = caller;
  const { db, keys } = platform;
  const { run, events } = await readRecord(caller, id);
  await indexRuns(platform);
  const [row] = await runRows(db, [id]);
  if (!row) throw notFound('run');
  const readable = mayReadContent(principal, run);
  if (readable) await noteContentRead(caller, [run]);
  const content = await readPayloads(db, keys, readable ? payloadIdsOf(events) : []);
  return {
    ...storyOf(row, events, await directoryOf(platform, events), content),
    readable,
    cited: events.flatMap(({ type, sources, facts: { stepId = '' } }) =>
      type === 'call.returned' ? sources.map(({ id: sourceId }) => ({ stepId, sourceId })) : [],
    ),
    held: (await heldCases(db, [run.caseId])).size > 0,
  };
}
