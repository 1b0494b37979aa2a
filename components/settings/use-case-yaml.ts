import { parse, stringify } from 'yaml';
import { z } from 'zod';
import { limitsSchema } from '@/server/domain/envelope';
import { useCaseSchema } from '@/server/domain/use-case';

// Strict, because a misspelt limit would otherwise fall back to its default without a word.
const fileSchema = useCaseSchema
  .extend({ key: z.string(), limits: limitsSchema.strict().prefault({}) })
  .strict();
export type KeyedUseCase = z.infer<typeof fileSchema>;

export const MAX_YAML_BYTES = 100_000;

export function toYaml({ key, ...body }: KeyedUseCase): string {
  return stringify({ key, ...useCaseSchema.parse(body) });
}

/** Throws an error that names the line or the field. */
export function fromYaml(text: string): KeyedUseCase {
  const parsed = fileSchema.safeParse(parse(text));
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(
    ({ path, message }) => `${path.join('.') || 'The file'}: ${message}`,
  );
  throw new Error(problems.slice(0, 3).join('; '));
}
