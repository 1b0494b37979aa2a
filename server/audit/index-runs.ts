import { sourceTag } from '../domain/result';
import { eventsIn, takeEvents, type Taken } from '../evidence/cursor';
import type { Listed } from '../evidence/listing';
import { readEvents } from '../evidence/recent';
import type { Platform } from '../platform/platform';
import { transaction, type Tx } from '../platform/transaction';

const PAGE = 10_000;
/** These have no sources or tier of their own. */
const UNTAGGED = ['run.created', 'plan.made', 'run.ended', 'review.decided'];
/** A note or a decision can add content to a run long after it ended, so those schedule it again. */
const ENDINGS = ['run.ended', 'run.marked_wrong', 'review.decided'];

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

async function scheduleExpiry({ db, now }: Tx, listed: Listed[]): Promise<void> {
  const ids = listed.flatMap(({ id, type }) => (ENDINGS.includes(type) ? id : []));
  if (ids.length === 0) return;
  await db.$executeRaw`
    INSERT INTO "Expiry" ("runId", "useCaseKey", next, "endedAt", "notBefore")
    SELECT r.id, r."useCaseKey", 'content', r."endedAt", ${now}
    FROM (
      SELECT DISTINCT e."runId" FROM unnest(${`{${ids.join()}}`}::text::bigint[]) AS wanted,
        LATERAL (SELECT "runId" FROM "Event" WHERE id = wanted OFFSET 0) e
    ) ended, LATERAL (SELECT id, "useCaseKey", "endedAt" FROM "Run" WHERE id = ended."runId" LIMIT 1) r
    WHERE r."endedAt" IS NOT NULL
    ON CONFLICT ("runId") DO UPDATE SET next = 'content', "notBefore" = excluded."notBefore"
    WHERE "Expiry".next <> 'nothing'`;
}

/** Brings the tags that runs are searched by, and the schedule of expiry, up to date with the events. */
export async function indexRuns(platform: Platform, pageSize = PAGE): Promise<void> {
  async function page(tx: Tx): Promise<boolean> {
    const taken = await takeEvents(tx, 'audit-index', pageSize);
    await tag(tx, taken);
    await scheduleExpiry(tx, taken.listed);
    return taken.more;
  }
  while (await transaction(platform, page));
}
