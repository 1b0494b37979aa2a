import { isJsonObject, type JsonObject } from '../domain/json';

const PRIMITIVES: Record<string, string> = {
  string: 'string',
  number: 'number',
  integer: 'number',
  boolean: 'boolean',
  null: 'null',
};

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function noteOf(schema: unknown, indent: string): string {
  if (!isJsonObject(schema)) return '';
  const notes = [schema.description, 'default' in schema && `Default: ${JSON.stringify(schema.default)}`];
  const note = notes.filter(Boolean).join('. ').replaceAll('*/', '* /');
  return note && `${indent}/** ${note} */\n`;
}

function objectText({ properties, required, additionalProperties }: JsonObject, indent: string): string {
  const inner = `${indent}  `;
  const fields = Object.entries(isJsonObject(properties) ? properties : {}).map(([name, schema]) => {
    const key = /^[a-z_]\w*$/i.test(name) ? name : JSON.stringify(name);
    const mark = listOf(required).includes(name) ? '' : '?';
    return `${noteOf(schema, inner)}${inner}${key}${mark}: ${typeText(schema, inner)};\n`;
  });
  if (fields.length > 0) return `{\n${fields.join('')}${indent}}`;
  return `Record<string, ${additionalProperties === false ? 'never' : typeText(additionalProperties, indent)}>`;
}

/** A JSON Schema as a TypeScript type, for the client's types. A recursive one is `unknown`. */
export function typeText(schema: unknown, indent = ''): string {
  if (!isJsonObject(schema)) return 'unknown';
  const each = (schemas: unknown): string[] => [
    ...new Set(listOf(schemas).map((one) => typeText(one, indent))),
  ];
  const { type } = schema;
  if ('const' in schema) return JSON.stringify(schema.const);
  if (schema.enum)
    return listOf(schema.enum)
      .map((value) => JSON.stringify(value))
      .join(' | ');
  if (schema.anyOf ?? schema.oneOf) return each(schema.anyOf ?? schema.oneOf).join(' | ');
  if (schema.allOf) return `(${each(schema.allOf).join(') & (')})`;
  if (Array.isArray(type)) return each(type.map((one: unknown) => ({ ...schema, type: one }))).join(' | ');
  if (type === 'object') return objectText(schema, indent);
  if (type !== 'array') return PRIMITIVES[String(type)] ?? 'unknown';
  if (schema.prefixItems)
    return `[${listOf(schema.prefixItems)
      .map((one) => typeText(one, indent))
      .join(', ')}]`;
  return `Array<${typeText(schema.items, indent)}>`;
}
