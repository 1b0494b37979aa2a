import { fieldsOf, labelOf } from '../../../domain/fields';
import { isJsonObject, readPath, type JsonObject } from '../../../domain/json';
import { termsOf } from '../../../search/terms';

export type SlotKind =
  | 'identifier'
  | 'choice'
  | 'date'
  | 'money'
  | 'number'
  | 'email'
  | 'url'
  | 'prose'
  | 'name'
  | 'string'
  | 'flag'
  | 'structure';

/** One field of a contract, as the planner understands it. */
export interface Slot {
  name: string;
  required: boolean;
  /** It says which record is meant, so the skill is no use without it, whether or not it is required. */
  key: boolean;
  kind: SlotKind;
  /** It holds a list of its kind. */
  list: boolean;
  /** The JSON type of the value, or of each item of a list. */
  type: string | undefined;
  /** The words of its name, in lower case. */
  words: string[];
  /** The terms of its name and title. */
  label: string[];
  /** The terms of its description. */
  hints: string[];
  format: string | undefined;
  pattern: string | undefined;
  /** Its enum, or else its examples. */
  values: (string | number)[];
}

const MONEY = /\b(usd|eur|gbp|amount|price|cost|salary|budget|fee|dollars|cents)\b/;
const PROSE =
  /\b(query|question|message|text|prompt|request|input|content|description|reason|notes?|body|draft|topic|keywords?|problem|issue|findings|context|comment|sentence|q)$/;
const NAMES =
  /\b(name|title|city|country|location|place|region|state|origin|destination|company|customer|client|vendor|person|user|employee|author|artist|language|product|recipient|address)\b/;

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

/** Looks through a local `$ref`, and through the "or null" that generators wrap optional fields in. */
function unwrap(schema: JsonObject, root: JsonObject, depth = 0): JsonObject {
  const { $ref, anyOf, oneOf, allOf, ...own } = schema;
  const options = anyOf ?? oneOf ?? allOf;
  const inner: unknown =
    typeof $ref === 'string'
      ? readPath(root, $ref.replace(/^#/, '').replaceAll('/', '.'))
      : Array.isArray(options) && options.find((option) => isJsonObject(option) && option.type !== 'null');
  return isJsonObject(inner) && depth < 4 ? { ...unwrap(inner, root, depth + 1), ...own } : own;
}

function typeOf({ type }: JsonObject): string | undefined {
  return textOf(Array.isArray(type) ? type.find((one) => one !== 'null') : type);
}

function kindOf(schema: JsonObject, name: string, about: string): SlotKind {
  const [type, format] = [typeOf(schema), textOf(schema.format) ?? ''];
  if (Array.isArray(schema.enum)) return 'choice';
  if (type === 'object' || type === 'array') return 'structure';
  if (type === 'boolean') return 'flag';
  if (format.startsWith('date')) return 'date';
  if (format === 'email') return 'email';
  if (format.startsWith('uri')) return 'url';
  if (format === 'uuid' || schema.pattern || /\b(ids?|sku)( or |$)/.test(name)) return 'identifier';
  if (type === 'number' || type === 'integer') return MONEY.test(name) ? 'money' : 'number';
  if (/date\b/.test(name)) return 'date';
  if (/\bemail( address)?$/.test(name)) return 'email';
  if (/\b(url|link)$/.test(name)) return 'url';
  // A `query` that is described as "the name of a city" wants no more than that.
  if (PROSE.test(name)) return /\b(q|query)$/.test(name) && /\bname\b/i.test(about) ? 'name' : 'prose';
  return NAMES.test(name) ? 'name' : 'string';
}

export function slotsOf(contract: JsonObject | null): Slot[] {
  if (!contract) return [];
  const fields = fieldsOf(contract);
  return fields.map(({ name, label, required, schema }, index) => {
    const outer = unwrap(schema, contract);
    const list = typeOf(outer) === 'array';
    const item = list ? unwrap(isJsonObject(outer.items) ? outer.items : {}, contract) : outer;
    const plainName = labelOf(name).toLowerCase();
    const listed = item.enum ?? item.examples;
    const about = textOf(outer.description) ?? '';
    const kind = kindOf(item, plainName, about);
    const leads = index === 0 && !list && !item.pattern && fields.every((field) => !field.required);
    return {
      name,
      required,
      list,
      kind,
      key: kind === 'identifier' && (required || leads),
      type: typeOf(item),
      words: plainName.split(' '),
      label: [...new Set(termsOf(`${name} ${label}`))],
      hints: termsOf(about),
      format: textOf(item.format),
      pattern: textOf(item.pattern),
      values: Array.isArray(listed)
        ? listed.filter((value) => typeof value === 'string' || typeof value === 'number')
        : [],
    };
  });
}
