import { YAMLParseError, parse } from 'yaml';
import type { z } from 'zod';
import { strayKeys } from '@/server/domain/stray-keys';
import { decodeText } from '@/server/domain/decode-text';

const MAX_BYTES = 100_000;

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
    ? strayKeys(given, parsed.data).map((path) => `${path.join('.')}: there is no such setting`)
    : parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'The file'}: ${message}`);
  if (!parsed.success || problems.length > 0) throw new Error(problems.slice(0, 3).join('; '));
  return parsed.data;
}

export async function readText(file: File, maxBytes = MAX_BYTES): Promise<string> {
  if (file.size > maxBytes) throw new Error(`${file.name} is over the limit of ${maxBytes / 1000} kB.`);
  return decodeText(new Uint8Array(await file.arrayBuffer()), file.name);
}

export async function readSettings<T>(schema: z.ZodType<T>, file: File): Promise<T> {
  return parseSettings(schema, await readText(file));
}
