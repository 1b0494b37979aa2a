import { isJsonObject, type JsonObject } from '../../domain/json';
import { escape, prose } from './markup';

const objectsIn = (list: unknown): JsonObject[] => (Array.isArray(list) ? list.filter(isJsonObject) : []);

/** The shapes that a value may have. */
export function variantsOf(schema: JsonObject): JsonObject[] {
  const variants = objectsIn(schema.anyOf ?? schema.oneOf);
  return variants.length > 0 ? variants.flatMap(variantsOf) : [schema];
}

export function fieldsOf({
  properties,
  required,
  allOf,
}: JsonObject): { name: string; schema: JsonObject; required: boolean }[] {
  const own = Object.entries(isJsonObject(properties) ? properties : {}).map(([name, schema]) => ({
    name,
    schema: isJsonObject(schema) ? schema : {},
    required: Array.isArray(required) && required.includes(name),
  }));
  return [...own, ...objectsIn(allOf).flatMap(fieldsOf)];
}

function kindOf(schema: JsonObject): string {
  const kinds = variantsOf(schema).flatMap((variant) => {
    const { type, format, items, enum: values } = variant;
    if ('const' in variant) return JSON.stringify(variant.const);
    if (Array.isArray(values)) return values.map((value) => JSON.stringify(value));
    if (type === 'array' && isJsonObject(items)) return `list of ${kindOf(items)}`;
    return [format ?? type ?? (variant.allOf ? 'object' : 'any')].flat().map(String);
  });
  return [...new Set(kinds)].join(' | ');
}

function rangeOf(least: unknown, most: unknown, unit: string): string | null {
  // zod gives every integer the bounds of a safe one.
  const [from, to] = [least, most].map((bound) =>
    typeof bound === 'number' && Math.abs(bound) < Number.MAX_SAFE_INTEGER
      ? bound.toLocaleString('en')
      : null,
  );
  if (from && to) return `${from} to ${to}${unit}`;
  return from ? `At least ${from}${unit}` : to ? `At most ${to}${unit}` : null;
}

function notesOf(schema: JsonObject): string {
  const limits = variantsOf(schema).flatMap((one) => [
    rangeOf(one.minimum, one.maximum, ''),
    rangeOf(one.minLength === 1 && !one.maxLength ? null : one.minLength, one.maxLength, ' characters'),
    rangeOf(one.minItems, one.maxItems, one.minItems === 1 && !one.maxItems ? ' item' : ' items'),
  ]);
  const fallback = 'default' in schema && `Default \`${JSON.stringify(schema.default)}\``;
  return [...new Set([schema.description, ...limits, fallback])]
    .flatMap((note) => (typeof note === 'string' ? `${prose(note.replace(/\.$/, ''))}.` : []))
    .join(' ');
}

/** The objects that a value is or lists. */
function shapesIn(schema: JsonObject): JsonObject[] {
  return variantsOf(schema).flatMap((variant) =>
    isJsonObject(variant.items) ? shapesIn(variant.items) : fieldsOf(variant).length > 0 ? [variant] : [],
  );
}

function nestedIn(schema: JsonObject, sent: boolean): string {
  return shapesIn(schema)
    .map((shape, _index, all) => {
      const fields = fieldsOf(shape);
      const tag = all.length > 1 && fields.find((field) => 'const' in field.schema);
      const title = tag
        ? `With ${tag.name} ${kindOf(tag.schema)}`
        : `${fields.length} field${fields.length > 1 ? 's' : ''}`;
      return `<details><summary>${escape(title)}</summary>${fieldList(shape, sent)}</details>`;
    })
    .join('');
}

/** An object's fields, with those of the objects inside it folded. `sent` is true of what the caller sends. */
export function fieldList(shape: JsonObject, sent: boolean): string {
  const rows = fieldsOf(shape).map(({ name, schema, required }) => {
    const mark = required === sent ? ` <em>${sent ? 'required' : 'may be absent'}</em>` : '';
    const notes = notesOf(schema);
    const head = `<code>${escape(name)}</code> <span>${escape(kindOf(schema))}</span>${mark}`;
    return `<li>${head}${notes && `<p>${notes}</p>`}${nestedIn(schema, sent)}</li>`;
  });
  if (rows.length > 0) return `<ul class="fields">${rows.join('')}</ul>`;
  return nestedIn(shape, sent) || `<p>${escape(kindOf(shape))}</p>`;
}
