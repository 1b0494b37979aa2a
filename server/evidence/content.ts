import type { z } from 'zod';
import type { PayloadRef } from '../domain/event';
import type { Platform } from '../platform/platform';
import { readPayload, sealPayload, type PayloadRow, type PayloadScope } from './payloads';

/** The payloads of one run while it is driven. New ones wait here for the commit that refers to them. */
export interface Content {
  put(value: unknown, retention?: PayloadScope['retention']): PayloadRef;
  get<T>(ref: { id: string }, schema: z.ZodType<T>): Promise<T>;
  /** Hands over the rows that have not been stored yet. */
  takeNew(): PayloadRow[];
}

export function createContent(
  { db, keys }: Platform,
  scope: Omit<PayloadScope, 'retention'>,
  now: () => number,
  known = new Map<string, unknown>(),
): Content {
  const unsaved: PayloadRow[] = [];
  return {
    put(value, retention = 'content') {
      const { ref, row } = sealPayload(keys, value, { retention, ...scope }, new Date(now()));
      unsaved.push(row);
      known.set(ref.id, value);
      return ref;
    },
    async get<T>({ id }: { id: string }, schema: z.ZodType<T>) {
      if (!known.has(id)) {
        const value = await readPayload(db, keys, id, schema);
        if (value === null) throw new Error(`Payload ${id} has been erased.`);
        known.set(id, value);
      }
      return known.get(id) as T;
    },
    takeNew: () => unsaved.splice(0),
  };
}
