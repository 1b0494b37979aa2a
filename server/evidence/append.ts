import { EVENT_FORMAT, type Actor, type EventBody, type EventRef, type PayloadRef } from '../domain/event';
import type { JsonObject } from '../domain/json';
import type { Source } from '../domain/result';
import type { Db } from '../platform/database';
import { insertInto } from '../platform/row-set';
import type { Tx } from '../platform/transaction';
import { canonicalJson, sha256 } from './digest';
import { rememberEvent } from './recent';
import { EVENT_ROWS } from './rows';

/** What happened, before it has a place in a stream. */
export interface EventDraft {
  type: string;
  /** Ids, codes and figures. Content and secrets go in payloads. */
  data?: JsonObject;
  payloads?: Record<string, PayloadRef>;
  parents?: EventRef[];
  sources?: Source[];
  /** The run that the event is part of the evidence for. */
  runId?: string;
  release?: number;
}

export interface StreamHead {
  stream: string;
  seq: number;
  hash: string | null;
}

export interface EventRow extends StreamHead {
  hash: string;
  type: string;
  at: string;
  runId: string | null;
  /** Canonical JSON, stored as written. */
  body: string;
}

export const INSERT_EVENTS = insertInto('Event', EVENT_ROWS);

/** Chains one event to the head of its stream. The row that it returns is the new head. */
export function append(head: StreamHead, draft: EventDraft, actor: Actor, at: Date): EventRow {
  const event: EventBody = {
    format: EVENT_FORMAT,
    stream: head.stream,
    seq: head.seq + 1,
    prev: head.hash,
    type: draft.type,
    at: at.toISOString(),
    actor,
    runId: draft.runId ?? null,
    release: draft.release ?? null,
    parents: draft.parents ?? [],
    // A title is content, and stays in the payload that cites it.
    sources: (draft.sources ?? []).map(({ id, date }) => ({ id, date })),
    payloads: draft.payloads ?? {},
    data: draft.data ?? {},
  };
  const body = canonicalJson(event);
  const hash = sha256(body);
  rememberEvent(hash, event);
  return {
    stream: event.stream,
    seq: event.seq,
    type: event.type,
    at: event.at,
    runId: event.runId,
    hash,
    body,
  };
}

/** A transaction holds a stream's lock until it ends, so the head that it left there is still the head. */
const headsHeld = new WeakMap<Db, Map<string, StreamHead>>();

/** Locks those of the streams that the transaction does not hold yet, and gives the heads of all that it holds. */
async function holdStreams({ db }: Tx, streams: string[]): Promise<Map<string, StreamHead>> {
  const heads = headsHeld.get(db) ?? new Map<string, StreamHead>();
  headsHeld.set(db, heads);
  // In one order, so that two batches cannot wait for each other.
  const others = [...new Set(streams)].filter((stream) => !heads.has(stream)).sort();
  if (others.length === 0) return heads;
  await db.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(name, 0)) FROM unnest(${others}::text[]) name`;
  const stored = await db.$queryRaw<StreamHead[]>`
    SELECT head.* FROM unnest(${others}::text[]) name,
      LATERAL (SELECT stream, seq, hash FROM "Event" WHERE stream = name ORDER BY seq DESC LIMIT 1) head`;
  for (const head of stored) heads.set(head.stream, head);
  return heads;
}

/** Appends to streams that have no single writer. Writers of one stream take turns. */
export async function appendAll(
  tx: Tx,
  drafts: { stream: string; draft: EventDraft }[],
  actor: Actor,
): Promise<EventRow[]> {
  if (drafts.length === 0) return [];
  const heads = await holdStreams(
    tx,
    drafts.map(({ stream }) => stream),
  );
  const rows = drafts.map(({ stream, draft }) => {
    const row = append(heads.get(stream) ?? { stream, seq: 0, hash: null }, draft, actor, tx.now);
    heads.set(stream, row);
    return row;
  });
  await tx.db.$executeRawUnsafe(INSERT_EVENTS, ...EVENT_ROWS.values(rows));
  return rows;
}

export async function appendIn(tx: Tx, stream: string, draft: EventDraft, actor: Actor): Promise<EventRow> {
  const [row] = await appendAll(tx, [{ stream, draft }], actor);
  if (!row) throw new Error(`No event was appended to ${stream}.`);
  return row;
}
