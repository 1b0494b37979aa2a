import { DAY_MS } from '../domain/durations';
import type { Micros } from '../domain/money';
import { createBatcher } from '../platform/batcher';
import { perPlatform, type Platform } from '../platform/platform';
import type { Limit } from './ledger';
import { chargeAsReserved } from './sweep';

/** A driver that takes over after a long stop still asks what its steps spent. */
const KEPT_MS = 30 * DAY_MS;

/** A part of a run's budget that the engine has set aside for model calls. */
export interface Allowance {
  id: string;
  micros: Micros;
  tokens: number;
}

export interface Metered {
  meteredMicros: Micros;
  tokens: number;
  fallback: boolean;
}

const keepUntil = (): string => new Date(Date.now() + KEPT_MS).toISOString();

export function limitOf(allowance: Allowance): Limit {
  return { ...allowance, calls: null, keepUntil: keepUntil() };
}

const CLOSE = `
  INSERT INTO "Account" AS a (id, closed, "keepUntil")
  SELECT DISTINCT id, true, $2::timestamptz FROM unnest($1::text[]) AS id ORDER BY id
  ON CONFLICT (id) DO UPDATE SET closed = true
  RETURNING id, micros::float8 AS "meteredMicros", tokens::float8, fallback, "heldTokens" > 0 AS busy`;

type Closed = Metered & { id: string; busy: boolean };

const closer = perPlatform(({ byKey }) =>
  createBatcher<string, Closed>({ maxSize: 128 }, async (ids) => {
    const { rows } = await byKey.query<Closed>({ name: 'close', text: CLOSE, values: [ids, keepUntil()] });
    return ids.flatMap((id) => rows.filter((row) => row.id === id));
  }),
);

/** Ends an allowance and says what it came to. Calls still under way stand at their reservation, so the sum is final. */
export async function closeAllowance(platform: Platform, id: string): Promise<Metered> {
  let account = await closer(platform)(id);
  if (account.busy) {
    await chargeAsReserved(platform, await platform.db.hold.findMany({ where: { accounts: { has: id } } }));
    account = await closer(platform)(id);
  }
  return { meteredMicros: account.meteredMicros, tokens: account.tokens, fallback: account.fallback };
}

/** What an open allowance has spent so far, with calls still under way at their reservation. */
export async function readAllowance({ db }: Platform, id: string): Promise<Omit<Metered, 'fallback'>> {
  const account = await db.account.findUnique({ where: { id } });
  return {
    meteredMicros: account ? Number(account.micros + account.heldMicros) : 0,
    tokens: account ? Number(account.tokens + account.heldTokens) : 0,
  };
}
