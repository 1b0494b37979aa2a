import { YAMLParseError, parse } from 'yaml';
import type { z } from 'zod';
import { isJsonObject } from '@/server/domain/json';

const MAX_BYTES = 100_000;

/** The keys that a schema dropped. A misspelt setting would otherwise fall back to its default without a word. */
function strayKeys(given: unknown, kept: unknown, path: string[] = []): string[] {
  if (Array.isArray(given) && Array.isArray(kept))
    return given.flatMap((item, index) => strayKeys(item, kept[index], [...path, String(index)]));
  if (!isJsonObject(given) || !isJsonObject(kept)) return [];
  return Object.keys(given).flatMap((key) =>
    Object.hasOwn(kept, key) ? strayKeys(given[key], kept[key], [...path, key]) : [...path, key].join('.'),
  );
}

function parseYaml(text: string): unknown {
  try {
    return parse(text.replace(/\r(?!\n)/g, '\n'));
  } catch (error) {
    // The rest of the message draws the line with a pointer under it, which a toast would garble.
    throw error instanceof YAMLParseError ? new Error(error.message.replace(/:\n[^]*/, '.')) : error;
  }
}

/** Reads YAML or JSON. Throws an error that names the line or the field. */
function parseSettings<T>(schema: z.ZodType<T>, text: string): T {
  const given = parseYaml(text);
  const parsed = schema.safeParse(given);
  const problems = parsed.success
    ? strayKeys(given, parsed.data).map((key) => `${key}: there is no such setting`)
    : parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'The file'}: ${message}`);
  if (!parsed.success || problems.length > 0) throw new Error(problems.slice(0, 3).join('; '));
  return parsed.data;
}

/** Windows tools write UTF-16 with a mark. Any other encoding is refused, as a guess could change a name. */
export async function readSettings<T>(schema: z.ZodType<T>, file: File): Promise<T> {
  if (file.size > MAX_BYTES) throw new Error(`${file.name} is over the limit of 100 kB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 0xff: 'utf-16le', 0xfe: 'utf-16be' }[bytes[0] ?? 0] ?? 'utf-8';
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} could not be read. Save it as UTF-8.`);
  }
  return parseSettings(schema, text);
}
