import { z } from 'zod';
import { eventBodySchema } from '../domain/event';
import { eventsIn, takeEvents } from '../evidence/cursor';
import type { IdRange } from '../evidence/listing';
import type { Platform } from '../platform/platform';
import { transaction, type Tx } from '../platform/transaction';

const PAGE = 10_000;

const taggedSchema = eventBodySchema
  .pick({ sources: true })
  .extend({ runId: z.string(), data: z.object({ tier: z.int().optional().catch(undefined) }) });

/** A source's id is an agent's text, which a column may not be able to hold as it is. */
export const sourceTag = (id: string): string => `source:${JSON.stringify(id)}`;
export const tierTag = (tier: number): string => `tier:${tier}`;

async function tag({ db }: Tx, ranges: IdRange[]): Promise<void> {
  // Most calls are reads that cite nothing. Bodies are canonical, so those can be passed over as text.
  const rows = await db.$queryRaw<{ body: string }[]>`
    SELECT e.body::text FROM ${eventsIn(ranges)}
    WHERE e."runId" IS NOT NULL AND CASE
      WHEN e.type IN ('call.sent', 'step.proposed') THEN e.body::text LIKE '%"tier":2%' OR e.body::text LIKE '%"tier":3%'
      WHEN e.type IN ('run.created', 'plan.made', 'run.ended', 'review.decided') THEN false
      ELSE e.body::text LIKE '%"sources":[{%' END`;
  const data = rows.flatMap(({ body }) => {
    const { runId, sources, data } = taggedSchema.parse(JSON.parse(body));
    const { tier = 1 } = data;
    const tags = [...sources.map(({ id }) => sourceTag(id)), ...(tier > 1 ? [tierTag(tier)] : [])];
    return tags.map((tag) => ({ runId, tag }));
  });
  if (data.length > 0) await db.runTag.createMany({ data, skipDuplicates: true });
}

/** A note or a decision can add content to a run long after it ended, so those schedule it again. */
async function scheduleExpiry({ db, now }: Tx, ranges: IdRange[]): Promise<void> {
  await db.$executeRaw`
    INSERT INTO "Expiry" ("runId", "useCaseKey", next, "endedAt", "notBefore")
    SELECT r.id, r."useCaseKey", 'content', r."endedAt", ${now}
    FROM (
      SELECT DISTINCT e."runId" FROM ${eventsIn(ranges)}
      WHERE e.type IN ('run.ended', 'run.marked_wrong', 'review.decided')
    ) ended, LATERAL (SELECT id, "useCaseKey", "endedAt" FROM "Run" WHERE id = ended."runId" LIMIT 1) r
    WHERE r."endedAt" IS NOT NULL
    ON CONFLICT ("runId") DO UPDATE SET next = 'content', "notBefore" = excluded."notBefore"
    WHERE "Expiry".next <> 'nothing'`;
}

/** Brings the tags that runs are searched by, and the schedule of expiry, up to date with the events. */
export async function indexRuns(platform: Platform): Promise<void> {
  async function page(tx: Tx): Promise<boolean> {
    const { ranges, more } = await takeEvents(tx, 'audit-index', PAGE);
    if (ranges.length === 0) return false;
    await tag(tx, ranges);
    await scheduleExpiry(tx, ranges);
    return more;
  }
  while (await transaction(platform, page));
}
