import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import type { Period } from '../../domain/evidence/bundle';
import { filterFields } from '../../domain/evidence/filter';
import { jsonObjectSchema } from '../../domain/json';
import type { Db } from '../../platform/database';
import { Prisma } from '../../platform/generated/client';
import { given } from '../../review/cursor';
import { readEvent } from '../story/record';
import { idsIn, namesOf } from './names';

const STREAMS_PER_PAGE = 50;

/** The condition of the index "Event_activity". A review is evidence only through its run. */
const ACTIVITY = Prisma.sql`"runId" IS NULL AND stream NOT LIKE 'review:%' AND stream NOT LIKE 'model:%'`;

const during = (from: string | null | undefined, to: string | null | undefined): Prisma.Sql =>
  Prisma.sql`at >= ${from ?? '-infinity'}::text::timestamptz AND at < ${to ?? 'infinity'}::text::timestamptz`;

const KINDS = {
  sign_ins: [
    'person.signed_in',
    'person.signed_out',
    'person.sign_in_failed',
    'person.sessions_ended',
    'token.exchanged',
  ],
  denials: ['access.denied'],
  reads: ['content.read'],
  tool_calls: ['tool.called', 'tool.refused'],
  exports: ['evidence.exported', 'feedback.exported', 'memory.exported', 'inventory.exported'],
};

export const activityQuerySchema = z.object({
  from: filterFields.from,
  to: filterFields.to,
  kind: z.enum(['changes', 'sign_ins', 'denials', 'reads', 'exports', 'tool_calls']).optional(),
  cursor: z
    .string()
    .regex(/^\d{1,14}_\d{1,18}$/, 'must be a nextCursor of this list')
    .optional(),
  limit: z.int().min(1).max(200).default(50),
});

export const activityPageSchema = z.object({
  items: z.array(
    z.object({
      id: z.string(),
      at: z.string(),
      type: z.string(),
      actorName: z.string(),
      roles: z.array(z.string()),
      /** The name of what it is about, such as a person, an agent or a configuration. */
      about: z.string().nullable(),
      data: jsonObjectSchema,
      /** What the ids in `data` are called now, for those that have a name. */
      names: z.record(z.string(), z.string()),
    }),
  ),
  nextCursor: z.string().nullable(),
});

/** Administrative changes, sign-ins, denials, reads of content and exports, the newest first. */
export async function listActivity(
  caller: Caller,
  { from, to, kind, cursor, limit }: z.infer<typeof activityQuerySchema>,
): Promise<z.infer<typeof activityPageSchema>> {
  demand(caller, 'evidence.oversee');
  const { db } = caller.platform;
  const [ms, id] = cursor?.split('_') ?? [];
  const until = new Date(Number(ms));
  const ofKind =
    kind === 'changes'
      ? Prisma.sql`name <> ALL(${Object.values(KINDS).flat()})`
      : given(kind, (known) => Prisma.sql`name = ANY(${KINDS[known]})`);
  // The index is by type, so that a rare kind is found as fast as a common one. `types` skips through it.
  const rows = await db.$queryRaw<{ id: bigint; at: Date; body: unknown }[]>`
    WITH RECURSIVE types(name) AS (
      SELECT '' UNION ALL
      SELECT (SELECT min(type) FROM "Event" WHERE ${ACTIVITY} AND type > name) FROM types WHERE name IS NOT NULL
    )
    SELECT id, at, (SELECT body FROM "Event" WHERE id = latest.id) FROM (
      SELECT e.* FROM types, LATERAL (
        SELECT id, at FROM "Event" WHERE ${ACTIVITY} AND type = name AND ${during(from, to)}
          AND ${given(cursor, () => Prisma.sql`at <= ${until} AND (at < ${until} OR id < ${id}::text::bigint)`)}
        ORDER BY at DESC, id DESC LIMIT ${limit + 1}
      ) e WHERE ${ofKind} ORDER BY at DESC, id DESC LIMIT ${limit + 1}
    ) latest ORDER BY at DESC, id DESC`;
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  const events = rows.slice(0, limit).map(({ body }) => readEvent(body));
  const subjectOf = ({ stream, data }: (typeof events)[number]): string =>
    typeof data.accountId === 'string' ? data.accountId : (stream.split(':')[1] ?? '');
  const names = await namesOf(
    db,
    idsIn(events.map((event) => [event.actor.id, subjectOf(event), event.data])),
  );
  return {
    items: events.map((event) => ({
      id: `${event.stream}/${event.seq}`,
      at: event.at,
      type: event.type,
      data: event.data,
      names: Object.fromEntries(
        idsIn(event.data).flatMap((one) => {
          const name = names.get(one);
          return name ? [[one, name]] : [];
        }),
      ),
      actorName:
        names.get(event.actor.id) ?? (event.actor.kind === 'system' ? 'Signalbox' : 'Someone unknown'),
      roles: event.actor.kind === 'system' ? [] : event.actor.roles,
      about: names.get(subjectOf(event)) ?? (typeof event.data.key === 'string' ? event.data.key : null),
    })),
    nextCursor: last ? `${last.at.getTime()}_${last.id}` : null,
  };
}

/** The streams that had such activity in a period, for a bundle. */
export async function* activityStreams(db: Db, { from, to }: Period): AsyncIterable<string[]> {
  const rows = await db.$queryRaw<{ stream: string }[]>`
    SELECT DISTINCT stream FROM "Event" WHERE ${ACTIVITY} AND ${during(from, to)} ORDER BY stream`;
  while (rows.length > 0) yield rows.splice(0, STREAMS_PER_PAGE).map(({ stream }) => stream);
}
