import { byTag, type Way } from '../../access/select-runs';
import { Prisma } from '../../platform/generated/client';

// An index on what a run has spent would be written at every step. So a run that ends having spent
// a cent or more is tagged with its band, and each band is twice as wide as the one below.
const LEAST_MICROS = 10_000;
const LAST_BAND = 12;

/** The tag of the run `r`, or null. */
export const COST_TAG = Prisma.raw(`CASE WHEN r."spentMicros" >= ${LEAST_MICROS}
  THEN 'cost:' || least(${LAST_BAND}, length(ltrim((r."spentMicros" / ${LEAST_MICROS})::bit(64)::text, '0')) - 1) END`);

/** Undefined for an amount that so many runs reach that none need be sought. */
export function waysToSpendOf(micros: number): Way[] | undefined {
  if (micros < LEAST_MICROS) return undefined;
  const first = Math.min(LAST_BAND, Math.floor(micros / LEAST_MICROS).toString(2).length - 1);
  return [
    ...Array.from({ length: LAST_BAND + 1 - first }, (_, above) => byTag(`cost:${first + above}`)),
    { among: Prisma.sql`r."endedAt" IS NULL` },
    // Tags are written in the background, so the latest runs may not have theirs yet.
    { among: Prisma.sql`r."createdAt" > ${new Date(Date.now() - 60_000)}` },
  ];
}
