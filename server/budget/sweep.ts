import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { actorSchema, eventRefSchema } from '../domain/event';
import { jsonObjectSchema } from '../domain/json';
import type { Hold } from '../platform/generated/client';
import { perPlatform, type Platform } from '../platform/platform';
import { repeat } from '../platform/repeat';
import { charge } from './ledger';

/** A model call's hold lasts this long after its process last vouched for it. */
export const LEASE_MS = 20_000;
const SWEEP_MS = 5000;

const recordSchema = z.object({
  actor: actorSchema,
  draft: z.object({
    type: z.string(),
    data: jsonObjectSchema,
    parents: z.array(eventRefSchema).optional(),
    runId: z.string().optional(),
    release: z.int().optional(),
  }),
});

/** The ids of the model calls' holds that this process will settle. */
export const liveHolds = perPlatform(() => new Set<string>());

/** Settles model calls whose usage will never be known. */
export async function chargeAsReserved(platform: Platform, holds: Hold[]): Promise<void> {
  await Promise.all(
    holds.map((hold) => {
      const { actor, draft } = recordSchema.parse(hold.record);
      const [micros, tokens] = [Number(hold.micros), Number(hold.tokens)];
      const data = {
        ...draft.data,
        outcome: 'interrupted',
        basis: 'estimated',
        reservedMicros: micros,
        meteredMicros: micros,
        tokens,
      };
      return charge(platform, { id: hold.id, micros, tokens, record: { actor, draft: { ...draft, data } } });
    }),
  );
}

/** Ends the holds that nobody is left to settle. */
export async function sweepHolds(platform: Platform): Promise<void> {
  const { db } = platform;
  await chargeAsReserved(
    platform,
    await db.$queryRaw<
      Hold[]
    >`SELECT * FROM "Hold" WHERE "callKey" IS NULL AND "expiresAt" <= now() LIMIT 1000`,
  );
  // The journal says whether a call to an agent was sent. One that is still open is its driver's to settle.
  // A run with no driver is not about to send one.
  const strays = await db.$queryRaw<{ id: string; micros: number }[]>`
    SELECT h.id, CASE WHEN c.key IS NULL THEN 0 ELSE least(h.micros, c."costMicros") END::float8 AS micros
    FROM "Hold" h LEFT JOIN "Run" r ON r.id = h."runId"
    LEFT JOIN "Call" c ON c.key = h."callKey" AND c.attempt = h.attempt
    WHERE h."callKey" IS NOT NULL
      AND (r."endedAt" IS NOT NULL OR (h."expiresAt" <= now() AND c.outcome IS DISTINCT FROM 'sent')
        OR (c.key IS NULL AND r.id IS NOT NULL AND r."jobId" IS NULL))
    LIMIT 1000`;
  await Promise.all(strays.map((stray) => charge(platform, { ...stray, tokens: 0 })));
  await db.$executeRaw`
    DELETE FROM "Account" WHERE id IN (
      SELECT id FROM "Account" WHERE "keepUntil" < now() - interval '1 hour' AND "heldMicros" = 0 AND "heldTokens" = 0
      LIMIT 5000 FOR UPDATE SKIP LOCKED)`;
}

async function renewHolds(platform: Platform): Promise<void> {
  const ids = [...liveHolds(platform)];
  if (ids.length === 0) return;
  await platform.db.$executeRaw`
    UPDATE "Hold" SET "expiresAt" = now() + ${LEASE_MS} * interval '1 millisecond'
    WHERE id IN (SELECT id FROM "Hold" WHERE id = ANY(${ids}) FOR UPDATE SKIP LOCKED)`;
}

/** Start it before the outbound client, so that the calls which its shutdown cuts off are still settled. */
export function startLedger(platform: Platform): void {
  platform.closers.add(async () => {
    const deadline = Date.now() + SWEEP_MS;
    while (liveHolds(platform).size > 0 && Date.now() < deadline) await sleep(20);
  });
  repeat(platform, 'ledger', SWEEP_MS, async () => {
    await renewHolds(platform);
    await sweepHolds(platform);
  });
}
