import { DatabaseError } from 'pg';
import { Refusal } from '../domain/errors';
import { NOT_STORABLE, storable } from '../domain/json';

function pathIn(value: unknown): string[] | undefined {
  if (typeof value === 'string') return storable(value) === value ? undefined : [];
  if (typeof value !== 'object' || value === null) return undefined;
  for (const [key, item] of Object.entries(value)) {
    const rest = storable(key) === key ? pathIn(item) : [];
    if (rest) return [storable(key), ...rest];
  }
  return undefined;
}

/**
 * Content is encrypted and may hold any character, so input as a whole is not checked for what a plain column
 * cannot hold. Where a field that reaches one lacks `plainText`, this names it once the database has refused it.
 */
export function unstorableRefusal(failure: unknown, input: unknown): Refusal | undefined {
  const fromDatabase = failure instanceof DatabaseError || /^(Prisma|DriverAdapter)/.test(String(failure));
  const path = fromDatabase ? pathIn(input) : undefined;
  return path && new Refusal('invalid', `${path.join('.')}: ${NOT_STORABLE}`);
}
