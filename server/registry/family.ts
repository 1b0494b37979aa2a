import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { fieldsOf } from '../domain/fields';
import { isJsonObject, type JsonObject } from '../domain/json';
import { canonicalJson } from '../evidence/digest';
import { lockName, type Tx } from '../platform/transaction';
import { termsOf } from '../search/terms';
import { contractColumn } from './skill-terms';

/** How much of the longer description the shorter must cover. */
const MIN_COVERAGE = 0.7;
const MAX_FAMILIES_COMPARED = 500;
const ANNOTATIONS = new Set(['title', 'description', 'examples', '$id', '$schema', '$comment']);

interface Contract {
  inputSchema: JsonObject | null;
  outputSchema: JsonObject | null;
}

interface Comparable extends Contract {
  description: string;
}

/** A schema without its prose. Under `properties` the keys are field names, and all of them count. */
function shapeOf(schema: unknown, keysAreNames = false): unknown {
  if (Array.isArray(schema)) return schema.map((item) => canonicalJson(shapeOf(item))).sort();
  if (!isJsonObject(schema)) return schema;
  return Object.entries(schema)
    .filter(([key]) => keysAreNames || !ANNOTATIONS.has(key))
    .map(([key, value]) => JSON.stringify([key, shapeOf(value, !keysAreNames && key === 'properties')]))
    .sort();
}

export function sameContract(a: Contract, b: Contract): boolean {
  const shape = (skill: Contract): string =>
    JSON.stringify([shapeOf(skill.inputSchema), shapeOf(skill.outputSchema)]);
  return shape(a) === shape(b);
}

/** One may say a little more than the other. A word swapped for another ("car", "home") is a disagreement. */
function sameDescription(a: string, b: string): boolean {
  const [shorter = [], longer = []] = [a, b]
    .map((text) => [...new Set(termsOf(text))])
    .sort((x, y) => x.length - y.length);
  if (shorter.length === 0) return a !== '' && a === b;
  return shorter.every((term) => longer.includes(term)) && shorter.length >= MIN_COVERAGE * longer.length;
}

/** Whether two skills that share an id can stand in for each other. Different contracts never can. */
export function interchangeable(a: Comparable, b: Comparable): boolean {
  if (!sameContract(a, b)) return false;
  const namesFields = fieldsOf(a.inputSchema).length + fieldsOf(a.outputSchema).length > 0;
  return namesFields || sameDescription(a.description, b.description);
}

const membersSchema = z.array(
  z.object({
    family: z.string(),
    description: z.string(),
    inputSchema: contractColumn,
    outputSchema: contractColumn,
  }),
);

/** The family of the skills that this one is interchangeable with, or a new one. */
export async function familyFor(tx: Tx, key: string, skill: Comparable): Promise<string> {
  await lockName(tx, 'registry:families');
  // Each family is compared by its founder, so that small differences cannot add up along a chain.
  const founders = await tx.db.$queryRaw`
    SELECT * FROM (
      SELECT DISTINCT ON (family) id, family, description, "inputSchema", "outputSchema"
      FROM "Capability" WHERE key = ${key} AND kind = 'skill' AND NOT withdrawn ORDER BY family, id
    ) founders ORDER BY description = ${skill.description} DESC, id LIMIT ${MAX_FAMILIES_COMPARED}`;
  return (
    membersSchema.parse(founders).find((founder) => interchangeable(founder, skill))?.family ?? randomUUID()
  );
}
