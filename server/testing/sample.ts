const FORMATS = {
  uri: 'http://127.0.0.1:1/',
  email: 'someone@example.com',
  date: '2026-01-01',
  'date-time': '2026-01-01T00:00:00Z',
};

/** The least value that a JSON Schema accepts, with `id` wherever it wants a UUID and `origin` for an address. */
export function sampleOf(schema, id, origin = FORMATS.uri) {
  const [choice] = schema.anyOf ?? schema.oneOf ?? [];
  if (choice) return sampleOf(choice, id, origin);
  if (schema.allOf) return Object.assign({}, ...schema.allOf.map((part) => sampleOf(part, id, origin)));
  if ('const' in schema || schema.enum) return schema.const ?? schema.enum[0];
  switch (schema.type) {
    case 'object':
      return Object.fromEntries(
        (schema.required ?? []).map((name) => [name, sampleOf(schema.properties?.[name] ?? {}, id, origin)]),
      );
    case 'array':
      return Array.from({ length: schema.minItems ?? 0 }, () => sampleOf(schema.items, id, origin));
    case 'string':
      if (schema.format === 'uri') return origin;
      return schema.format === 'uuid' ? id : (FORMATS[schema.format] ?? 'x'.repeat(schema.minLength || 1));
    case 'integer':
    case 'number':
      return Math.min(Math.max(schema.minimum ?? 1, 1), schema.maximum ?? Infinity);
    case 'boolean':
      return false;
    default:
      return undefined;
  }
}
