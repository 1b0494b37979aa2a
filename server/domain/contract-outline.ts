import { isJsonObject, type JsonObject } from './json';

/** JSON Schema's types, in plain words. */
export const KINDS = new Map([
  ['string', 'text'],
  ['number', 'number'],
  ['integer', 'whole number'],
  ['boolean', 'yes or no'],
  ['array', 'list'],
  ['object', 'record'],
]);

const sorted = (object: JsonObject): [string, unknown][] =>
  Object.entries(object).sort(([a], [b]) => (a < b ? -1 : 1));

/** A name that could pass for a part of the outline is quoted. */
const nameOf = (name: string): string => (/^[\w$.-]+$/.test(name) ? name : JSON.stringify(name));

function valueOf(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(valueOf).join(', ')}]`;
  if (!isJsonObject(value)) return JSON.stringify(value);
  return `{${sorted(value)
    .map(([name, inner]) => `${nameOf(name)}: ${valueOf(inner)}`)
    .join(', ')}}`;
}

function linesOf(label: string, schema: unknown, indent: string): string[] {
  if (!isJsonObject(schema)) return [indent + label + valueOf(schema)];
  const { type, properties, required, items } = schema;
  const kind = typeof type === 'string' && KINDS.get(type);
  const fields = isJsonObject(properties) ? sorted(properties) : [];
  const names = new Set<unknown>(fields.map(([name]) => name));
  const needed = new Set<unknown>(Array.isArray(required) ? required : []);
  const shownApart = new Set([
    kind && 'type',
    names.size > 0 && 'properties',
    needed.size > 0 && [...needed].every((name) => names.has(name)) && 'required',
    isJsonObject(items) && 'items',
  ]);
  const keywords = sorted(schema)
    .filter(([keyword]) => !shownApart.has(keyword))
    .map(([keyword, value]) => `${keyword === 'enum' ? 'one of' : nameOf(keyword)} ${valueOf(value)}`);
  const inner = `${indent}    `;
  return [
    indent + label + ([...(kind ? [kind] : []), ...keywords].join('; ') || 'anything'),
    ...fields.flatMap(([name, field]) =>
      linesOf(`${nameOf(name)}${needed.has(name) ? '' : ' (optional)'}: `, field, inner),
    ),
    ...(isJsonObject(items) ? linesOf('each item: ', items, inner) : []),
  ];
}

/**
 * A contract with a line for each field. Cards are compared by it, so it leaves no keyword out, and a server that
 * only shuffles keys has changed nothing.
 */
export const outlineContract = (schema: JsonObject): string => linesOf('', schema, '').join('\n');
