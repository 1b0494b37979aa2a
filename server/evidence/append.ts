import { EVENT_FORMAT, type Actor, type EventBody, type EventRef, type PayloadRef } from '../domain/event';
import type { JsonObject } from '../domain/json';
import type { Source } from '../domain/result';
import { lockName, type Tx } from '../platform/transaction';
import { canonicalJson, sha256 } from './digest';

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
  return {
    stream: event.stream,
    seq: event.seq,
    type: event.type,
    at: event.at,
    runId: event.runId,
    hash: sha256(body),
    body,
  };
}

/** Appends to a stream that has no single writer. Writers of one stream take turns. */
export async function appendIn(tx: Tx, stream: string, draft: EventDraft, actor: Actor): Promise<EventRow> {
  await lockName(tx, stream);
  const last = await tx.db.event.findFirst({
    where: { stream },
    orderBy: { seq: 'desc' },
    select: { seq: true, hash: true },
  });
  const row = append({ stream, seq: last?.seq ?? 0, hash: last?.hash ?? null }, draft, actor, tx.now);
  await tx.db.$executeRaw`
    INSERT INTO "Event" (stream, seq, type, at, "runId", hash, body)
    VALUES (${stream}, ${row.seq}, ${row.type}, ${row.at}::timestamptz, ${row.runId}::uuid, ${row.hash}, ${row.body}::text::json)`;
  return row;
}
