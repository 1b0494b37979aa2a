import { sampleOf } from './sample';

/** Stands for JSON that is nested too deeply for `JSON.stringify` to write. */
export const DEEP = '<<deep>>';
export const jsonOf = (input) =>
  JSON.stringify(input).replaceAll(`"${DEEP}"`, `${'{"a":'.repeat(20_000)}1${'}'.repeat(20_000)}`);

const TEXTS = ['a\0b', 'a\ud800b', '__proto__', '9'.repeat(30), '%_\\\'"'];
const FORMATS = {
  uuid: ['00000000-0000-0000-0000-000000000000', 'ffffffff-ffff-7fff-bfff-ffffffffffff'],
  date: ['0000-01-01', '9999-12-31'],
  'date-time': [
    '0000-01-01T00:00:00Z',
    '9999-12-31T23:59:59.999999Z',
    '9999-12-31T23:00:00-05:00',
    '2026-01-01T00:00:00+23:59',
  ],
};
const CURSORS = [
  '-1',
  '9'.repeat(10),
  ...['0', '9'.repeat(14), '0000-01-01T00:00:00Z', '2026-01-01T00:00:00+23:59'].map(
    (time) => `${time}_${FORMATS.uuid[0]}`,
  ),
];

function worstValues(schema, name, origin) {
  if (schema.enum || 'const' in schema) return [];
  if (schema.type === 'integer' || schema.type === 'number')
    return [schema.maximum ?? 1e300, schema.minimum ?? -1e300, 2 ** 31];
  if (!schema.type) return [DEEP, 'a\0b', 'a\ud800b'];
  if (schema.type !== 'string') return [];
  // Signalbox may call an address, so each one leads to the test's own server.
  if (schema.format === 'uri' || /url|endpoint/i.test(name)) return TEXTS.map((text) => `${origin}/${text}`);
  const long = Array.from({ length: Math.min(schema.maxLength ?? 9000, 9000) }, (_, at) =>
    ((at * at * 7919) % 1013).toString(36).at(-1),
  ).join('');
  return FORMATS[schema.format] ?? [...TEXTS, long, ...(/cursor|after|before/i.test(name) ? CURSORS : [])];
}

/** Copies of a schema's least value, each with one field at its worst, and the path of that field. */
export function hostileInputs(schema, { id, origin, sample = {} }, path = []) {
  const within = (part, key) => hostileInputs(part, { id, origin }, key ? [...path, key] : path);
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return choices.flatMap((choice) => hostileInputs(choice, { id, origin, sample }, path));
  if (schema.type === 'array')
    return within(schema.items ?? {}).map(({ value, field }) => ({ field, value: [value] }));
  if (schema.type !== 'object' && !schema.allOf)
    return worstValues(schema, path.at(-1) ?? '', origin).map((value) => ({ field: path.join('.'), value }));

  const least = { ...sampleOf(schema, id, origin), ...sample };
  const open = schema.additionalProperties;
  const fields = Object.assign({}, ...(schema.allOf ?? [schema]).map((part) => part.properties));
  return [
    ...Object.entries({ ...fields, ...(open && { any: open }) }).flatMap(([key, part]) =>
      within(part, key).map(({ field, value }) => ({ field, value: { ...least, [key]: value } })),
    ),
    ...(open ? TEXTS.slice(0, 3) : []).map((key) => ({
      field: [...path, 'a key'].join('.'),
      value: { ...least, [key]: sampleOf(open, id, origin) ?? 1 },
    })),
  ];
}
