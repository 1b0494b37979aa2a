import { takesMore } from '../../domain/contract';
import { fieldsOf } from '../../domain/fields';
import { isJsonObject, type JsonObject } from '../../domain/json';
import type { Wire } from '../../domain/plan';
import type { Judged, JudgedSteps, PlanRefusal } from './judged';

const WORDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of fields',
};

/** Empty when the schema does not say. Whether a number is whole is known only when it arrives. */
function typesOf({ type }: JsonObject): string[] {
  return [type ?? []].flat().map((name) => (name === 'integer' ? 'number' : String(name)));
}

const OPEN_ENDED = ['$ref', 'allOf', 'anyOf', 'oneOf', 'patternProperties', 'additionalProperties'];

/** What `readPath` would find in a value that keeps the schema, or null when it can find nothing. */
function schemaAt(schema: JsonObject, [segment, ...rest]: string[]): JsonObject | null {
  if (segment === undefined) return schema;
  if (isJsonObject(schema.items)) {
    if (/^\d+$/.test(segment)) return schemaAt(schema.items, rest);
    return schemaAt(schema.items, [segment]) && (rest.length === 0 ? { type: 'array' } : {});
  }
  const fields = fieldsOf(schema);
  const field = fields.find(({ name }) => name === segment);
  if (field) return schemaAt(field.schema, rest);
  const types = typesOf(schema);
  const isLeaf = types.length > 0 && !types.includes('object') && !types.includes('array');
  return isLeaf || (fields.length > 0 && !OPEN_ENDED.some((keyword) => schema[keyword])) ? null : {};
}

const listed = (schema: JsonObject | null): string =>
  fieldsOf(schema)
    .map(({ name }) => name)
    .join(', ');

/** The types that a wire can carry, or why it can carry nothing. */
function carriedBy(wire: Wire, steps: JudgedSteps): string[] | string {
  switch (wire.from) {
    case 'text':
      return ['string'];
    case 'input':
      return [];
    case 'value':
      if (wire.value === undefined || wire.value === null) return [];
      return [Array.isArray(wire.value) ? 'array' : typeof wire.value];
    case 'step': {
      const output = steps.get(wire.step)?.capability.outputSchema;
      const found = output ? schemaAt(output, wire.path.split('.').filter(Boolean)) : {};
      // A number is written out for an argument that takes text, as one service's id often is for another.
      return found
        ? typesOf(found).flatMap((type) => (type === 'number' ? [type, 'string'] : type))
        : `reads “${wire.path}” from step “${wire.step}”, which gives only: ${listed(output ?? null)}`;
    }
  }
}

function faultOf({ capability }: Judged, name: string, wire: Wire, steps: JudgedSteps): string | undefined {
  const given = carriedBy(wire, steps);
  if (typeof given === 'string') return given;
  const fields = fieldsOf(capability.inputSchema);
  if (fields.length === 0) return undefined;
  const field = fields.find((one) => one.name === name);
  if (!field && takesMore(capability)) return undefined;
  if (!field)
    return `gives “${name}”, and “${capability.name}” takes only: ${listed(capability.inputSchema)}`;
  const wanted = typesOf(field.schema);
  if (given.length === 0 || wanted.length === 0 || given.some((type) => wanted.includes(type)))
    return undefined;
  const [has, needs] = [given, wanted].map((types) =>
    types.flatMap((type) => WORDS[type] ?? []).join(' or '),
  );
  return `gives ${has} for “${name}”, which takes ${needs}`;
}

/** Wires that could never keep a contract. What the schemas leave open is checked when the value arrives. */
export function contractRefusals(judged: Judged, steps: JudgedSteps): PlanRefusal[] {
  const { id, inputs } = judged.step;
  return Object.entries(inputs).flatMap(([argument, wire]): PlanRefusal[] => {
    const fault = faultOf(judged, argument, wire, steps);
    return fault ? [{ reason: 'invalid_plan', message: `Step “${id}” ${fault}.`, stepId: id, argument }] : [];
  });
}
