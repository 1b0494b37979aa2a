import type { Db } from '../../platform/database';
import { Prisma } from '../../platform/generated/client';
import type { Platform } from '../../platform/platform';
import { repeat } from '../../platform/repeat';
import { lockName, transaction, type Tx } from '../../platform/transaction';
import { addFacts, type Fact } from '../rollups';
import { binOf } from './median';
import { CLOSURES, DURATIONS, VOTES, type VoteCounts } from './rollups';

// Only closed items are counted, so that no figure tells of a first vote or of an open seed.

const PAGE = 1000;
const UNCOUNTED = { closedAt: { not: null }, counted: false };

type Placed = { at: number; queueKey: string; teamId: string };
const PLACE = Prisma.sql`(extract(epoch FROM r."closedAt") * 1000)::float8 AS at, r."queueKey", r."teamId"`;

/** `tookMs` is null on a seed. */
export type VoteFact = Placed & VoteCounts & { personId: string; tookMs: number | null };

/** One fact for each vote on the closed items `r` that meet a condition. */
export function voteFacts(db: Db, where: Prisma.Sql): Promise<VoteFact[]> {
  return db.$queryRaw`
    WITH votes AS (
      SELECT ${PLACE}, v."personId", v.action, v."tookMs", v.at <= r."dueAt" AS "onTime", s.fault, s.correct,
        r."coversId" IS NULL AS real, r."coversId" IS NULL AND r.kind IN ('approval', 'widen', 'sample') AS judged,
        EXISTS (SELECT 1 FROM "ReviewComment" c WHERE c."reviewId" = r.id AND c."authorId" = v."personId" AND c.kind = 'question') AS asked,
        -- A vote that follows an approval or an edit is a second opinion on it. It agrees by approving.
        CASE WHEN v.action IN ('approve', 'edit', 'reject') AND lag(v.action) OVER item IN ('approve', 'edit')
          THEN v.action = 'approve' END AS agrees,
        CASE WHEN v.action IN ('approve', 'edit') AND lead(v.action) OVER item IN ('approve', 'edit', 'reject')
          THEN lead(v.action) OVER item = 'approve' END AS upheld
      FROM "Review" r JOIN "Vote" v ON v."reviewId" = r.id LEFT JOIN "Seed" s ON s."reviewId" = r.id
      WHERE ${where} WINDOW item AS (PARTITION BY r.id ORDER BY v.id))
    SELECT at, "queueKey", "teamId", "personId", CASE WHEN real THEN "tookMs" END AS "tookMs",
      real::int AS decisions, (real AND "onTime")::int AS "onTime", judged::int,
      (judged AND action = 'approve')::int AS approved, (judged AND action = 'edit')::int AS edited,
      (judged AND action = 'reject')::int AS rejected,
      (judged AND (asked OR action IN ('reject', 'escalate')))::int AS challenged,
      (agrees IS NOT NULL)::int AS pairs, (agrees IS TRUE)::int AS agreed,
      (upheld IS NOT NULL)::int AS seconded, (upheld IS TRUE)::int AS upheld,
      (fault IS NOT NULL AND correct IS NOT NULL)::int AS faulty, (fault IS NOT NULL AND correct IS TRUE)::int AS caught,
      (fault IS NULL AND correct IS NOT NULL)::int AS sound, (fault IS NULL AND correct IS TRUE)::int AS passed
    FROM votes`;
}

export const timesOf = (votes: VoteFact[]): Required<Fact<typeof DURATIONS>>[] =>
  votes.flatMap(({ at, queueKey, teamId, personId, tookMs }) =>
    tookMs === null ? [] : { at, queueKey, teamId, personId, ...binOf(tookMs) },
  );

async function countPage(tx: Tx): Promise<void> {
  const { db } = tx;
  await lockName(tx, 'oversight');
  const taken = await db.$queryRaw<{ id: string }[]>`
    UPDATE "Review" SET counted = true WHERE id = ANY(ARRAY(
      SELECT id FROM "Review" WHERE "closedAt" IS NOT NULL AND NOT counted LIMIT ${PAGE}))
    RETURNING id`;
  const where = Prisma.sql`r.id = ANY(${taken.map(({ id }) => id)}::uuid[])`;
  const votes = await voteFacts(db, where);
  const closures = await db.$queryRaw<(Fact<typeof CLOSURES> & { waitedMs: number })[]>`
    SELECT ${PLACE}, (extract(epoch FROM "closedAt" - "openedAt") * 1000)::float8 AS "waitedMs",
      (state = 'decided' AND "closedAt" <= "dueAt")::int AS "onTime",
      (state = 'decided' AND "closedAt" > "dueAt")::int AS late, (state = 'expired')::int AS expired
    FROM "Review" r WHERE ${where} AND "coversId" IS NULL AND state <> 'withdrawn'`;
  await addFacts(db, VOTES, votes);
  await addFacts(db, CLOSURES, closures);
  await addFacts(db, DURATIONS, [
    ...timesOf(votes),
    ...closures.map(({ at, queueKey, teamId, waitedMs }) => ({
      at,
      queueKey,
      teamId,
      personId: '',
      ...binOf(waitedMs),
    })),
  ]);
}

/** Adds the items that have closed to the rollups. Readers call it first, so that their figures never lag. */
export async function foldOversight(platform: Platform): Promise<void> {
  while (
    await platform.db.review.findFirst({
      where: UNCOUNTED,
      select: { id: true },
      orderBy: { closedAt: 'asc' },
    })
  )
    await transaction(platform, countPage);
}

export function startOversight(platform: Platform): void {
  repeat(platform, 'oversight', 2000, () => foldOversight(platform));
}
