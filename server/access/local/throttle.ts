import ipaddr from 'ipaddr.js';
import { Refusal } from '../../domain/errors';
import { countOf } from '../../domain/words';
import type { Db } from '../../platform/database';
import { macOf } from '../../platform/crypto/mac';
import type { Platform } from '../../platform/platform';

export interface Limit {
  /** What is counted, such as an account or a network. */
  of: string;
  attempts: number;
  minutes: number;
}

/** One IPv6 customer has a whole /64 to choose addresses from. */
export function networkOf(address: string | undefined): string {
  if (!address || !ipaddr.isValid(address)) return 'unknown';
  const ip = ipaddr.process(address);
  return ip.kind() === 'ipv4' ? ip.toString() : ip.toByteArray().slice(0, 8).join('.');
}

const keyOf = ({ keys }: Platform, { of }: Limit): string => macOf(keys, 'throttle', of);

/** Counts an attempt. Resolves with the minutes to wait, which is 0 when it is allowed. */
export async function take(platform: Platform, db: Db, limit: Limit): Promise<number> {
  const [{ taken, minutes }] = await db.$queryRaw<[{ taken: number; minutes: number }]>`
    INSERT INTO "Throttle" AS t (key, taken, "endsAt")
    VALUES (${keyOf(platform, limit)}, 1, now() + make_interval(mins => ${limit.minutes}::int))
    ON CONFLICT (key) DO UPDATE SET
      taken = CASE WHEN t."endsAt" > now() THEN t.taken + 1 ELSE 1 END,
      "endsAt" = CASE WHEN t."endsAt" > now() THEN t."endsAt" ELSE excluded."endsAt" END
    RETURNING taken, ceil(extract(epoch FROM "endsAt" - now()) / 60)::int AS minutes`;
  return taken > limit.attempts ? Math.min(minutes, limit.minutes) : 0;
}

/** Stops at the first limit that refuses, so a refused attempt uses up none of the later, wider ones. */
export async function demandRoom(platform: Platform, limits: Limit[]): Promise<void> {
  for (const limit of limits) {
    const minutes = await take(platform, platform.db, limit);
    if (minutes > 0)
      throw new Refusal('rate_limited', `Too many attempts. Try again in ${countOf(minutes, 'minute')}.`);
  }
}

/** An attempt is counted before it is judged, so that many at once cannot all pass. One that was right is given back. */
export async function giveBack(platform: Platform, limits: Limit[]): Promise<void> {
  for (const limit of limits)
    await platform.db.throttle.updateMany({
      where: { key: keyOf(platform, limit), taken: { gt: 0 } },
      data: { taken: { decrement: 1 } },
    });
}

export async function isTaken(platform: Platform, db: Db, limit: Limit): Promise<boolean> {
  return (await db.throttle.count({ where: { key: keyOf(platform, limit) } })) > 0;
}
