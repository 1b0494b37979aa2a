import { sourceTag } from '../domain/result';
import { eventsIn, takeEvents, type Taken } from '../evidence/cursor';
import type { Listed } from '../evidence/listing';
import { readEvents } from '../evidence/recent';
import { Prisma } from '../platform/generated/client';
import type { Platform } from '../platform/platform';
import { transaction, type Tx } from '../platform/transaction';
import { COST_TAG } from '../runs/read/cost-tags';

const PAGE = 10_000;
/** These have no sources or tier of their own. */
const UNTAGGED = ['run.created', 'plan.made', 'run.ended', 'review.decided'];
const CLOSINGS = ['review.decided', 'review.expired', 'review.withdrawn'];
/** A note or a decision can add content to a run long after it ended, so those schedule it again. */
const ENDINGS = ['run.ended', 'run.marked_wrong', 'review.decided'];

export const reviewerTag = (personId: string): string => `reviewer:${personId.toLowerCase()}`;
export const tierTag = (tier: number): string => `tier:${tier}`;

/** A backlog is no longer in memory. Most of it is reads that cite nothing, which can be passed over as text. */
async function worthReading({ db }: Tx, { listed, ranges, more }: Taken): Promise<Listed[]> {
  const wanted = listed.filter(({ type }) => !UNTAGGED.includes(type));
  if (!more) return wanted;
  const rows = await db.$queryRaw<{ id: number }[]>`
    SELECT e.id::float8 FROM ${eventsIn(ranges)}
    WHERE e."runId" IS NOT NULL AND e.type <> ALL(${UNTAGGED})
      AND (e.type = 'tool.called' OR e.body::text LIKE ANY(ARRAY['%"tier":2%', '%"tier":3%', '%"sources":[{%']))`;
  const ids = new Set(rows.map(({ id }) => id));
  return wanted.filter(({ id }) => ids.has(id));
}

async function tag(tx: Tx, taken: Taken): Promise<void> {
  const { db } = tx;
  const events = await readEvents(db, await worthReading(tx, taken));
  const data = events.flatMap(({ type, runId, sources, data: { tier, capabilityId } }) => {
    const acts = ['call.sent', 'step.proposed', 'step.in_doubt'].includes(type) && (tier === 2 || tier === 3);
    const tags = [...sources.map(({ id }) => sourceTag(id)), ...(acts ? [tierTag(tier)] : [])];
    // A read through the tool gateway has no row in the run's journal.
    if (type === 'tool.called' && typeof capabilityId === 'string') tags.push(`tool:${capabilityId}`);
    return runId ? tags.map((tag) => ({ runId, tag })) : [];
  });
  if (data.length > 0) await db.runTag.createMany({ data, skipDuplicates: true });
}

/** Selects the ids of the runs that had events of these types. Null when there were none. */
function runsWith(listed: Listed[], types: string[]): Prisma.Sql | null {
  const ids = listed.flatMap(({ id, type }) => (types.includes(type) ? id : []));
  if (ids.length === 0) return null;
  return Prisma.sql`SELECT DISTINCT e."runId" FROM unnest(${`{${ids.join()}}`}::text::bigint[]) AS wanted,
    LATERAL (SELECT "runId" FROM "Event" WHERE id = wanted OFFSET 0) e`;
}

/** Only a closed item names its run, and a seed never does. */
async function tagReviewers({ db }: Tx, listed: Listed[]): Promise<void> {
  const runs = runsWith(listed, CLOSINGS);
  if (!runs) return;
  await db.$executeRaw`
    INSERT INTO "RunTag" (tag, "runId") SELECT 'reviewer:' || v."personId", w."runId"
    FROM "Review" w JOIN "Vote" v ON v."reviewId" = w.id WHERE w."runId" = ANY(ARRAY(${runs})) ON CONFLICT DO NOTHING`;
}

/** Tags ended runs with their cost, and schedules their expiry. */
async function noteEndings({ db, now }: Tx, listed: Listed[]): Promise<void> {
  const runs = runsWith(listed, ENDINGS);
  if (!runs) return;
  await db.$executeRaw`
    WITH ended AS (
      SELECT r.id, r."useCaseKey", r."endedAt", ${COST_TAG} AS tag FROM (${runs}) named,
        LATERAL (SELECT id, "useCaseKey", "endedAt", "spentMicros" FROM "Run" WHERE id = named."runId" LIMIT 1) r
      WHERE r."endedAt" IS NOT NULL
    ), tagged AS (
      INSERT INTO "RunTag" (tag, "runId") SELECT tag, id FROM ended WHERE tag IS NOT NULL ON CONFLICT DO NOTHING
    )
    INSERT INTO "Expiry" ("runId", "useCaseKey", next, "endedAt", "notBefore")
    SELECT id, "useCaseKey", 'content', "endedAt", ${now} FROM ended
    ON CONFLICT ("runId") DO UPDATE SET next = 'content', "notBefore" = excluded."notBefore"
    WHERE "Expiry".next <> 'nothing'`;
}

/** Brings the tags that runs are searched by, and the schedule of expiry, up to date with the events. */
export async function indexRuns(platform: Platform, pageSize = PAGE): Promise<void> {
  async function page(tx: Tx): Promise<boolean> {
    const taken = await takeEvents(tx, 'audit-index', pageSize);
    await tag(tx, taken);
    await tagReviewers(tx, taken.listed);
    await noteEndings(tx, taken.listed);
    return taken.more;
  }
  while (await transaction(platform, page));
}
