import { z } from 'zod';
import { eventBodySchema, type EventBody } from '../../domain/event';
import type { JsonObject } from '../../domain/json';
import type { Db } from '../../platform/database';
import type { Tx } from '../../platform/transaction';

/** One event as the journal keeps it. */
export const entrySchema = eventBodySchema
  .pick({ stream: true, seq: true, type: true, at: true, runId: true, data: true })
  .extend({
    hash: z.string(),
    epoch: z.int(),
    /** Of an action: the digest of the Idempotency-Key that its request came with. */
    requestKey: z.string().optional(),
  });
export type Entry = z.infer<typeof entrySchema>;

/** A kind of change that a restore must not silently undo. */
export interface Journalled {
  /** How it is counted on the Restore screen. */
  what: string;
  /** What to keep in place of the event's own data. Null keeps the event out of the journal. */
  keep?(db: Db, event: EventBody): Promise<JsonObject | null> | JsonObject | null;
  /** Resolves to whether anything changed. Without it, the change is only listed for the operator to redo. */
  apply?(tx: Tx, entry: Entry): Promise<boolean>;
}

/** The id in a stream's name, such as `principal:ID`. */
export const subjectOf = ({ stream }: { stream: string }): string => stream.slice(stream.indexOf(':') + 1);
