import type { EventBody } from '../../domain/event';
import { isJsonObject, type JsonObject } from '../../domain/json';
import { stepResultSchema, type StepResult } from '../../domain/result';
import { readPayloads } from '../../evidence/payloads';
import { GRAINS, bucketOf } from '../../insights/buckets';
import type { Fact } from '../../insights/rollups';
import type { Tx } from '../../platform/transaction';
import type { OUTPUTS } from './rollups';

/** For each skill in each pass. Reading every result of a busy agent would cost much and tell no more. */
const SAMPLED = 8;
const MOST_LABELLED_FIELDS = 8;
const MOST_LABEL_LENGTH = 60;

export const CONFIDENCE_BINS = 10;
/** Each bin of sizes is this many times as large as the one before. */
export const SIZE_STEP = Math.SQRT2;

/** Only a value that the contract itself lists is a label, so no content reaches the rollup. */
function labelsOf(schema: unknown, data: JsonObject | null): [string, string][] {
  if (!data || !isJsonObject(schema) || !isJsonObject(schema.properties)) return [];
  return Object.entries(schema.properties)
    .flatMap(([name, field]): [string, string][] => {
      if (!isJsonObject(field)) return [];
      const listed: unknown = field.type === 'boolean' ? [true, false] : field.enum;
      if (!Array.isArray(listed)) return [];
      const label = listed.includes(data[name]) ? JSON.stringify(data[name]).replace(/^"|"$/g, '') : '(none)';
      return [[`label:${JSON.stringify(name).slice(1, -1)}`, label]];
    })
    .slice(0, MOST_LABELLED_FIELDS)
    .map(([dimension, label]) => [dimension.slice(0, MOST_LABEL_LENGTH), label.slice(0, MOST_LABEL_LENGTH)]);
}

/** The bin that a result falls into on each dimension that it has. */
export function binsOf({ status, confidence, text, data }: StepResult, schema: unknown): [string, string][] {
  const size = text.length + (data ? JSON.stringify(data).length : 0);
  const bins: [string, string][] = [
    ['status', status],
    ['size', String(Math.round(Math.log(Math.max(1, size)) / Math.log(SIZE_STEP)))],
  ];
  if (confidence !== undefined) bins.push(['confidence', String(Math.round(confidence * CONFIDENCE_BINS))]);
  return bins.concat(labelsOf(schema, data));
}

/** Evenly spaced, and by bucket so that a backlog of days is sampled as well as a second is. */
function sampleOf(returns: EventBody[]): EventBody[] {
  const groups = new Map<string, EventBody[]>();
  for (const event of returns) {
    const name = `${String(event.data.capabilityId)} ${bucketOf(Date.parse(event.at), GRAINS[0])}`;
    const group = groups.get(name);
    if (group) group.push(event);
    else groups.set(name, [event]);
  }
  return [...groups.values()].flatMap((group) => {
    const stride = Math.ceil(group.length / SAMPLED);
    return group.filter((_, index) => index % stride === 0);
  });
}

/** `returns` are `call.returned` events. A result that has been dropped or erased is passed over. */
export async function outputFacts(
  { db, platform }: Tx,
  returns: EventBody[],
): Promise<Fact<typeof OUTPUTS>[]> {
  const sample = sampleOf(returns.filter(({ payloads }) => payloads.result));
  if (sample.length === 0) return [];
  const results = await readPayloads(
    db,
    platform.keys,
    sample.flatMap(({ payloads }) => payloads.result?.id ?? []),
  );
  const rows = await db.capability.findMany({
    where: { kind: 'skill', id: { in: [...new Set(sample.map(({ data }) => String(data.capabilityId)))] } },
    select: { id: true, agentId: true, key: true, outputSchema: true },
  });
  const skills = new Map(rows.map((row) => [row.id, row]));
  return sample.flatMap(({ at, data, payloads }) => {
    const skill = skills.get(String(data.capabilityId));
    const result = stepResultSchema.safeParse(results.get(payloads.result?.id ?? '')).data;
    if (!skill || !result) return [];
    return binsOf(result, skill.outputSchema).map(([dimension, bin]) => ({
      at: Date.parse(at),
      agentId: skill.agentId,
      skill: skill.key,
      dimension,
      bin,
      outputs: 1,
    }));
  });
}
