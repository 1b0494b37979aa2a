import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { noteContentRead } from '../../access/records';
import { retentionSchema } from '../../domain/evidence/retention';
import { jsonObjectSchema } from '../../domain/json';
import { requestSchema } from '../../domain/plan';
import { sourceSchema, stepResultSchema } from '../../domain/result';
import type { UseCase } from '../../domain/use-case';
import { openPayload } from '../../evidence/payloads';
import { itemsWhere, memoryItemSchema } from '../../knowledge/memory/view';
import { configurationAt, currentRelease } from '../../policy/configuration';
import { USE_CASES } from '../../policy/use-cases';
import { registryView } from '../../registry/view';
import { findRun, withheldFrom } from './find';

const MOST_ITEMS = 200;
const dataClassSchema = z.enum(['content', 'action']);

const entrySchema = z.object({
  /** Null for the request. */
  stepId: z.string().nullable(),
  name: z.string(),
  /** The class of retention that it is stored under. */
  dataClass: dataClassSchema,
  dataDomains: z.array(z.string()),
  /** It has expired or been erased. */
  gone: z.boolean(),
  /** Null when the step gave only text, or the caller may not read it. */
  data: jsonObjectSchema.nullable(),
  schema: jsonObjectSchema.nullable(),
  text: z.string().nullable(),
  /** All that it rests on, through however many steps. */
  sources: z.array(sourceSchema),
});

export const runMemorySchema = z.object({
  withheld: z.enum(['no_grant', 'under_review']).nullable(),
  /** For each class, why it is kept, and for how many days after the run ends. */
  classes: z.record(dataClassSchema, z.object({ purpose: z.string(), days: z.int() })),
  working: z.array(entrySchema),
  longTerm: z.object({ on: z.boolean(), kept: z.array(memoryItemSchema), read: z.array(memoryItemSchema) }),
});

/** What a run holds in mind: the request's values and each step's result. Later steps are fed from these. */
export async function memoryOfRun(caller: Caller, id: string): Promise<z.infer<typeof runMemorySchema>> {
  const { platform, principal } = caller;
  const { db, keys } = platform;
  const run = await findRun(caller, id);
  const withheld = await withheldFrom(db, principal, run);
  if (!withheld) await noteContentRead(caller, [run]);
  const done = run.state.steps.flatMap((step) =>
    step.phase.is === 'completed' && step.phase.result
      ? { step, payloadId: step.phase.result.id, sources: step.phase.sources }
      : [],
  );
  const rows = await db.payload.findMany({
    where: { id: { in: [run.requestId, ...done.map(({ payloadId }) => payloadId)] } },
  });
  function stored<T>(payloadId: string, schema: z.ZodType<T>): { gone: boolean; value?: T } {
    const row = rows.find((one) => one.id === payloadId);
    return { gone: !row, value: row && !withheld ? schema.parse(openPayload(keys, row)) : undefined };
  }

  const { byId } = await registryView(platform);
  const request = stored(run.requestId, requestSchema);
  const given = { ...request.value?.carried, ...request.value?.input };
  const results = done.map(({ step, payloadId, sources = [] }) => {
    const { gone, value } = stored(payloadId, stepResultSchema);
    const capability = byId.get(step.capabilityId ?? '');
    return {
      stepId: step.id,
      name: step.name,
      dataClass: step.tier === 1 ? ('content' as const) : ('action' as const),
      dataDomains: capability?.dataDomains ?? [],
      gone,
      data: value?.data ?? null,
      schema: value?.data ? (capability?.outputSchema ?? null) : null,
      text: value?.text ?? null,
      sources: withheld === 'under_review' ? [] : sources,
    };
  });

  const useCaseAt = async (release: number): Promise<UseCase | undefined> =>
    (await configurationAt(platform, USE_CASES, release)).get(run.useCaseKey)?.body;
  const pinned = await useCaseAt(run.releaseId);
  // Content expires by today's retention, whichever release the run is pinned to.
  const { content, action, digestsOnly } = retentionSchema.parse(
    ((await useCaseAt(await currentRelease(platform))) ?? pinned)?.retention ?? {},
  );
  const runId = { in: withheld === 'under_review' ? [] : [id] };
  return {
    withheld,
    classes: digestsOnly
      ? { content: { ...content, days: 0 }, action: { ...action, days: 0 } }
      : { content, action },
    working: [
      {
        stepId: null,
        name: 'Request',
        dataClass: 'content',
        dataDomains: [],
        gone: request.gone,
        data: Object.keys(given).length > 0 ? given : null,
        schema: null,
        text: request.value?.text ?? null,
        sources: [],
      },
      ...results,
    ],
    longTerm: {
      on: Boolean(pinned?.memory),
      kept: await itemsWhere(caller, { runId }, MOST_ITEMS),
      read: await itemsWhere(caller, { reads: { some: { runId } } }, MOST_ITEMS),
    },
  };
}
