import type { Actor } from '../domain/event';
import type { Micros } from '../domain/money';
import { append, type EventDraft, type EventRow, type StreamHead } from '../evidence/append';
import type { PayloadRow } from '../evidence/payloads';
import { EVENT_ROWS, PAYLOAD_ROWS } from '../evidence/rows';
import { createBatcher } from '../platform/batcher';
import { perPlatform, type Platform } from '../platform/platform';
import { insertInto, parameters } from '../platform/row-set';

/** An account, and the most that it may spend and hold together. Null is no limit. */
export interface Limit {
  id: string;
  micros: Micros | null;
  tokens: number | null;
  calls: number | null;
  keepUntil: string;
}

interface Entry {
  draft: EventDraft;
  actor: Actor;
}

/** A fixed amount, and as many further units as can be afforded. A model call's units are output tokens. */
export interface Claim {
  id: string;
  limits: Limit[];
  micros: Micros;
  tokens: number;
  units?: { unitMicros: number; unitTokens: number; leastUnits: number; mostUnits: number };
  /** The claimant has a cheaper way on, so falling short turns nobody away. */
  tentative?: boolean;
  leaseMs: number;
  call?: { callKey: string; attempt: number; runId: string };
  /** What to write if nobody comes back to settle. */
  record?: Entry;
}

export interface Held {
  is: 'held';
  units: number;
  micros: Micros;
  tokens: number;
}
export interface Shortfall {
  is: 'short';
  account: string;
  of: 'micros' | 'tokens' | 'calls' | 'closed';
  needed: number;
  left: number;
}
/** The last two answer only a claim with a `call`: the journal has it, or an earlier driver left a hold. */
export type Answer = Held | Shortfall | { is: 'recorded' } | { is: 'left_over' };

const NO_UNITS = { unitMicros: 0, unitTokens: 0, leastUnits: 0, mostUnits: 0 };

const reserver = perPlatform(({ byKey }) =>
  createBatcher<Claim, Answer>({ maxSize: 128 }, async (claims) => {
    const limits = new Map(claims.flatMap((claim) => claim.limits).map((limit) => [limit.id, limit]));
    const rows = claims.map(({ id, limits: own, micros, tokens, leaseMs, record, tentative, units, call }) =>
      Object.assign(
        {
          id,
          accounts: own.map((limit) => limit.id),
          micros,
          tokens,
          leaseMs,
          record,
          tentative: tentative ?? false,
        },
        units ?? NO_UNITS,
        call,
      ),
    );
    const result = await byKey.query<{ answers: Answer[] }>({
      name: 'reserve',
      text: 'SELECT reserve_holds($1::text::json, $2::text::json) AS answers',
      values: [JSON.stringify([...limits.values()]), JSON.stringify(rows)],
    });
    return result.rows.flatMap(({ answers }) => answers);
  }),
);

/** Holds an amount in every one of its accounts, or in none. */
export function reserve(platform: Platform, claim: Claim & { call?: undefined }): Promise<Held | Shortfall>;
export function reserve(platform: Platform, claim: Claim): Promise<Answer>;
export function reserve(platform: Platform, claim: Claim): Promise<Answer> {
  return reserver(platform)(claim);
}

export interface Charge {
  /** The hold's id. */
  id: string;
  micros: Micros;
  tokens: number;
  fallback?: boolean;
  /** Written with the charge or not at all. */
  record?: Entry;
  payloads?: PayloadRow[];
}

/**
 * The events of one batch that belong to the same run, or to none, share a stream, named after the first
 * one's hold. No two writers share a head, and the log has far fewer streams to seal than calls.
 */
function chain(charges: Charge[]): EventRow[] {
  const heads = new Map<string | undefined, StreamHead>();
  const now = new Date();
  return charges.flatMap(({ id, record }) => {
    if (!record) return [];
    const { draft, actor } = record;
    const event = append(heads.get(draft.runId) ?? { stream: id, seq: 0, hash: null }, draft, actor, now);
    heads.set(draft.runId, event);
    return event;
  });
}

const next = parameters(1);
const SETTLE = `
  WITH won AS MATERIALIZED (SELECT settle_holds($1::text::json) AS id),
  events AS (${insertInto('Event', EVENT_ROWS, next, 'WHERE stream IN (SELECT id FROM won)')}),
  payloads AS (${insertInto('Payload', PAYLOAD_ROWS, next)})
  SELECT count(*) FROM won`;

const settler = perPlatform(({ byKey }) =>
  createBatcher<Charge, void>({ maxSize: 128 }, async (batch) => {
    // As between batches, the first charge to a hold is the one that counts.
    const charges = batch.filter(({ id }, place) => place === batch.findIndex((other) => other.id === id));
    const events = chain(charges);
    // A chain cannot lose a link. If one of its holds is gone the batch fails, and its charges are made alone.
    const chained = events.some(({ seq }) => seq > 1);
    const rows = charges.map(({ id, micros, tokens, fallback, record }) => ({
      id,
      micros,
      tokens,
      fallback,
      required: chained && record !== undefined,
    }));
    const values = [
      JSON.stringify(rows),
      ...EVENT_ROWS.values(events),
      ...PAYLOAD_ROWS.values(charges.flatMap(({ payloads }) => payloads ?? [])),
    ];
    await byKey.query({ name: 'settle', text: SETTLE, values });
    return batch.map(() => undefined);
  }),
);

/** Replaces a hold with what was spent. A hold that is already settled is left as it was. */
export function charge(platform: Platform, spent: Charge): Promise<void> {
  return settler(platform)(spent);
}
