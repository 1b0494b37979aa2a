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

/** How deep a card, a schema, a reply's data or a call's arguments may be. */
export const MAX_NESTING = 64;
/** How deep a whole request or reply may be, with one of those inside it. */
export const MAX_BODY_NESTING = 100;

/** Ask this before anything that recurses without a bound, such as `JSON.stringify`. */
export function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => isDeeperThan(item, levels - 1));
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

/** Drops what a plain database column cannot hold: NUL, and half a surrogate pair. */
export const storable = (text: string): string => text.replace(/[\0\p{Surrogate}]/gu, '');

export const NOT_STORABLE = 'must not contain NUL or broken Unicode';

/** Text bound for a plain database column. */
export function plainText(maxLength: number): z.ZodString {
  return z
    .string()
    .trim()
    .max(maxLength)
    .refine((text) => storable(text) === text, NOT_STORABLE);
}
