import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { Refusal, notFound } from '../domain/errors';
import { Prisma, type Review } from '../platform/generated/client';
import { databaseNow } from '../platform/transaction';
import { NO_LEASE } from './close';
import { existsFor, workableSql, type Member } from './people/eligibility';
import { showReview, type ReviewItem } from './read/get';
import { filterSchema, filterSql } from './read/list';
import { currentQueues, type Queues } from './queues/configuration';
import { memberOf } from './people/staff';
import { HELD_BY_ANOTHER, demandOpen, demandTurn } from './work';

/** The console renews a lease while its item is on screen. */
const LEASE_SECONDS = 300;

export const leaseSchema = z.object({ id: z.string(), leaseUntil: z.string() });
export const nextSchema = filterSchema.extend({
  /** Items that the reviewer has skipped. */
  skipIds: z.array(z.uuid()).max(200).default([]),
});

type Leased = Review & { leaseUntil: Date };

/** Leases the soonest-due item that matches, in one statement, and lets go of the person's last one. */
async function lease(
  { platform, clockOffsetMs = 0 }: Caller,
  member: Member,
  queues: Queues,
  { where, wait }: { where: Prisma.Sql; wait: boolean },
): Promise<Leased | null> {
  const me = Prisma.sql`${member.id}::uuid`;
  const leaseEnd = Prisma.sql`now() + make_interval(secs => ${LEASE_SECONDS})`;
  const mine = Prisma.sql`"holderId" = ${me} AND "leaseUntil" > now()`;
  const [row] = await platform.db.$queryRaw<Leased[]>`
    UPDATE "Review" SET "holderId" = ${me},
      "leaseUntil" = greatest(CASE WHEN ${mine} THEN "leaseUntil" END, ${leaseEnd}),
      "claimedAt" = coalesce(CASE WHEN ${mine} THEN "claimedAt" END, ${new Date(Date.now() - clockOffsetMs)})
    WHERE id = (
      SELECT id FROM "Review" r WHERE ${workableSql(member, queues)} AND ${where}
      ORDER BY "dueAt", id LIMIT 1 FOR NO KEY UPDATE ${wait ? Prisma.empty : Prisma.sql`SKIP LOCKED`})
    RETURNING *`;
  if (!row) return null;
  // An assignment outlasts a lease, and stays theirs; only its stopwatch is put back.
  await platform.db.$executeRaw`
    UPDATE "Review" SET "claimedAt" = NULL, "holderId" = CASE WHEN "leaseUntil" > ${leaseEnd} + interval '1 second' THEN "holderId" END
    WHERE "holderId" = ${me} AND id <> ${row.id}::uuid AND "claimedAt" IS NOT NULL`;
  platform.bus.publish('reviews');
  return row;
}

async function standingOf(caller: Caller): Promise<[Member, Queues]> {
  demand(caller, 'reviews.decide');
  if (caller.principal.kind !== 'person')
    throw new Refusal('forbidden', 'Only a signed-in person can claim an item, never an API key.');
  return [await memberOf(caller.platform.db, caller.principal), await currentQueues(caller.platform)];
}

/** Takes or renews the lease on an item. The review time is measured from here. */
export async function claim(caller: Caller, id: string): Promise<z.infer<typeof leaseSchema>> {
  const [member, queues] = await standingOf(caller);
  const leased = await lease(caller, member, queues, { where: Prisma.sql`r.id = ${id}::uuid`, wait: true });
  if (leased) return { id: leased.id, leaseUntil: leased.leaseUntil.toISOString() };
  const review = await caller.platform.db.review.findUnique({ where: { id } });
  if (!review || !existsFor(member, queues, review)) throw notFound('item');
  const now = await databaseNow(caller.platform.db);
  demandOpen(review, now);
  demandTurn({ member, queues, review, now });
  throw new Refusal('conflict', HELD_BY_ANOTHER);
}

/** Claims and returns the item that is due soonest. Those that wait for a requester's reply are left. */
export async function claimNext(
  caller: Caller,
  { skipIds, ...filter }: z.infer<typeof nextSchema>,
): Promise<{ item: ReviewItem | null }> {
  const [member, queues] = await standingOf(caller);
  const where = Prisma.sql`${filterSql(filter)} AND NOT r."awaitingReply" AND r.id <> ALL(${skipIds}::uuid[])
    AND (SELECT TRUE FROM "Payload" WHERE id = r."snapshotId")`;
  const leased = await lease(caller, member, queues, { where, wait: false });
  return { item: leased && (await showReview(caller, member, queues, leased)) };
}

/** Gives up the caller's lease or assignment. Releasing what one does not hold does nothing. */
export async function release(caller: Caller, id: string): Promise<{ id: string }> {
  demand(caller, 'reviews.decide');
  const { count } = await caller.platform.db.review.updateMany({
    where: { id, holderId: caller.principal.id },
    data: NO_LEASE,
  });
  if (count > 0) caller.platform.bus.publish('reviews');
  return { id };
}
