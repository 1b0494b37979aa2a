import { z } from 'zod';

export type JsonObject = Record<string, unknown>;

export const jsonObjectSchema = z.record(z.string(), z.unknown());

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function holdsNul(value: unknown): boolean {
  if (typeof value === 'string') return value.includes('\0');
  return typeof value === 'object' && value !== null && Object.entries(value).flat().some(holdsNul);
}

/** Reads a dotted path. A name applied to a list is applied to each item, so `orders.id` lists the ids. */
export function readPath(value: unknown, path: string): unknown {
  return path.split('.').filter(Boolean).reduce(readSegment, value);
}

function readSegment(value: unknown, segment: string): unknown {
  if (Array.isArray(value)) {
    if (/^\d+$/.test(segment)) return value[Number(segment)];
    return value.flatMap((item) => readSegment(item, segment) ?? []);
  }
  return isJsonObject(value) && Object.hasOwn(value, segment) ? value[segment] : undefined;
}

/** Text bound for a plain database column, which cannot hold NUL or half a surrogate pair. */
export function plainText(maxLength: number): z.ZodString {
  return z
    .string()
    .trim()
    .max(maxLength)
    .refine((text) => !/[\0\p{Surrogate}]/u.test(text), 'must not contain NUL or broken Unicode');
}
