import { fieldsOf, labelOf, type Field } from '@/server/domain/fields';
import type { JsonObject } from '@/server/domain/json';

export type Control = 'text' | 'number' | 'integer' | 'choice' | 'json';

export interface FormField extends Field {
  control: Control;
  /** The values of a choice. Its text is the JSON of one of them, so that `1` and `"1"` stay apart. */
  choices: unknown[];
}

/** The schema's fields, then any others that the value has, typed by what they hold. */
export function formFieldsOf(schema: JsonObject | null, initial: JsonObject): FormField[] {
  const declared = fieldsOf(schema);
  const others = Object.keys(initial)
    .filter((name) => !declared.some((field) => field.name === name))
    .map((name): Field => ({ name, label: labelOf(name), required: false, schema: {} }));
  return [...declared, ...others].map((field) => {
    const held = initial[field.name];
    const types = [field.schema.type ?? (held === undefined ? 'string' : typeof held)]
      .flat()
      .filter((type) => type !== 'null');
    const type = types.length === 1 ? types[0] : undefined;
    const choices: unknown[] = Array.isArray(field.schema.enum)
      ? field.schema.enum
      : type === 'boolean'
        ? [true, false]
        : [];
    const plain = type === 'string' ? 'text' : type === 'number' || type === 'integer' ? type : 'json';
    return { ...field, choices, control: choices.length > 0 ? 'choice' : plain };
  });
}

export function toText({ control }: FormField, value: unknown): string {
  if (value === undefined || value === null) return '';
  if (control === 'text' && typeof value === 'string') return value;
  return JSON.stringify(value, null, control === 'json' ? 2 : undefined);
}

type Parsed = { value: unknown; problem?: undefined } | { problem: string };

function parse({ control, required }: FormField, text: string): Parsed {
  if (text.trim() === '') return required ? { problem: 'This is required.' } : { value: undefined };
  if (control === 'text') return { value: text };
  if (control === 'number' || control === 'integer') {
    // "1,200" is a different amount in different countries, so it is not guessed at.
    const value = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text.trim()) ? Number(text) : NaN;
    if (!Number.isFinite(value))
      return { problem: 'Enter a number such as 1200.50, with no commas or symbols.' };
    if (Math.abs(value) > Number.MAX_SAFE_INTEGER)
      return { problem: 'This number is too large to send exactly.' };
    return control === 'integer' && !Number.isInteger(value)
      ? { problem: 'Enter a whole number.' }
      : { value };
  }
  try {
    return { value: JSON.parse(text) };
  } catch {
    return { problem: 'This is not valid JSON.' };
  }
}

/** Lays what was typed over the first value. A field that nobody touched keeps exactly what it held. */
export function readEdits(
  fields: FormField[],
  initial: JsonObject,
  edits: ReadonlyMap<string, string>,
): { value: JsonObject; problems: Map<string, string> } {
  const values = new Map(Object.entries(initial));
  const problems = new Map<string, string>();
  for (const field of fields) {
    const text = edits.get(field.name);
    if (text === undefined && values.has(field.name)) continue;
    const parsed = parse(field, text ?? '');
    if (parsed.problem !== undefined) problems.set(field.name, parsed.problem);
    else if (parsed.value === undefined) values.delete(field.name);
    else values.set(field.name, parsed.value);
  }
  return { value: Object.fromEntries(values), problems };
}
