import { z } from 'zod';
import { instantSchema } from '../domain/instant';
import type { Principal } from '../domain/principal';
import { firstIdAt } from '../domain/run-id';
import type { Db } from '../platform/database';
import { Prisma } from '../platform/generated/client';
import { visibleRunsSql } from './visibility';

const { sql, empty } = Prisma;

/** A first page counts no further than this, so that it takes no longer as runs add up. */
const COUNT_LIMIT = 1000;

/** Runs that an index gives in the order of time: those that meet a condition on `r`, or that rows of a table name. */
export type Way = { among: Prisma.Sql } | { table: Prisma.Sql; key: Prisma.Sql };

export const byTag = (tag: string): Way => ({ table: sql`"RunTag"`, key: sql`tag = ${tag}` });
export const byAgent = (id: string): Way => ({ table: sql`"Call"`, key: sql`"agentId" = ${id}::uuid` });

export interface Selection {
  /** A condition on the run `r`. */
  where: Prisma.Sql;
  /** Only runs that one of them reaches are selected. Without any, the planner finds its own way. */
  ways?: Way[];
  /** The period that `where` keeps to, so that the ways need not pass through the rest. */
  from?: string | null;
  to?: string | null;
}

/** The runs that exist for a principal. When they are those of a few teams, its ways are part of the rule and must be kept. */
export function visibleSelection(principal: Principal): Selection {
  const { all, anyOf } = visibleRunsSql(principal);
  return {
    where: Prisma.join(all, ' AND '),
    ways: anyOf.length > 0 ? anyOf.map((among) => ({ among })) : undefined,
  };
}

export const cursorSchema = z
  .string()
  .refine(
    (cursor) => z.tuple([instantSchema, z.uuid()]).safeParse(cursor.split('_')).success,
    'must be a nextCursor of this list',
  );

/** On the first page: how many runs match. `more` means at least that many. */
export const totalSchema = z.object({ count: z.int(), more: z.boolean() }).nullable();

function newestBy(way: Way, { where, from, to }: Selection, limit: number, cursor?: string): Prisma.Sql {
  const [at, id] = cursor?.split('_') ?? [];
  if ('among' in way) {
    // Beside the end of a period, a comparison of pairs would not be where the index scan starts.
    return sql`(SELECT r.id, r."createdAt" FROM "Run" r WHERE ${way.among} AND ${where}
      ${cursor ? sql`AND r."createdAt" <= ${at}::text::timestamptz AND (r."createdAt" < ${at}::text::timestamptz OR r.id < ${id}::uuid)` : empty}
      ORDER BY r."createdAt" DESC, r.id DESC LIMIT ${limit})`;
  }
  // OFFSET 0 keeps the planner to walking the index, and looking each run up until it has enough.
  return sql`(SELECT DISTINCT ON (way."runId") r.id, r."createdAt"
    FROM ${way.table} way, LATERAL (SELECT id, "createdAt" FROM "Run" r WHERE r.id = way."runId" AND ${where} OFFSET 0) r
    WHERE way.${way.key} ${cursor ? sql`AND way."runId" < ${id}::uuid` : empty}
      ${from ? sql`AND way."runId" >= ${firstIdAt(from)}::uuid` : empty}
      ${to ? sql`AND way."runId" < ${firstIdAt(to)}::uuid` : empty}
    ORDER BY way."runId" DESC LIMIT ${limit})`;
}

export interface PageOfRuns {
  /** The newest first. */
  ids: string[];
  nextCursor: string | null;
  total: z.infer<typeof totalSchema>;
}

export async function pageOfRuns(
  db: Db,
  selection: Selection,
  { limit, cursor, counted = !cursor }: { limit: number; cursor?: string; counted?: boolean },
): Promise<PageOfRuns> {
  const most = Math.max(limit + 1, counted ? COUNT_LIMIT : 0);
  const ways = selection.ways?.length ? selection.ways : [{ among: sql`TRUE` }];
  const rows = await db.$queryRaw<{ id: string; createdAt: Date; count: number }[]>`
    SELECT id, "createdAt", count(*) OVER ()::int
    FROM (${Prisma.join(
      ways.map((way) => newestBy(way, selection, most, cursor)),
      ' UNION ',
    )}) found
    ORDER BY "createdAt" DESC, id DESC LIMIT ${limit + 1}`;
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  const count = Math.min(most, rows[0]?.count ?? 0);
  return {
    ids: rows.slice(0, limit).map(({ id }) => id),
    nextCursor: last ? `${last.createdAt.toISOString()}_${last.id}` : null,
    total: counted ? { count, more: count === most } : null,
  };
}

/** All that is selected, a page at a time. */
export async function* pagesOf(db: Db, selection: Selection, limit: number): AsyncIterable<string[]> {
  let cursor: string | undefined;
  do {
    const { ids, nextCursor } = await pageOfRuns(db, selection, { limit, cursor, counted: false });
    if (ids.length > 0) yield ids;
    cursor = nextCursor ?? undefined;
  } while (cursor);
}
