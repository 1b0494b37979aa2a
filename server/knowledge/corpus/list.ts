import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { principalNames } from '../../access/principals';
import { plainText } from '../../domain/json';
import {
  dayOf,
  standingOf,
  standingSchema,
  withdrawalReasonSchema,
  type Standing,
} from '../../domain/knowledge';
import { readPayload } from '../../evidence/payloads';
import type { Document, Prisma } from '../../platform/generated/client';
import { escapeLike } from '../../platform/like';
import type { Platform } from '../../platform/platform';
import { activeStops } from '../../policy/stop-switches';
import { currentSpace } from '../../search/embedder';
import { unembedded } from '../retrieval/indexer';
import { POSSIBLE_OWNERS, findDocument, mayManage, mayWithdraw } from './find';
import { counts } from './supersede';

export const documentQuerySchema = z.object({
  /** Part of a title or an id. */
  q: plainText(200).optional(),
  standing: z.enum([...standingSchema.options, 'overdue']).optional(),
  domain: plainText(100).optional(),
  cursor: z
    .string()
    .regex(/^\d{1,9}$/, 'must be a nextCursor of this list')
    .optional(),
  limit: z.int().min(1).max(200).default(50),
});

const day = z.string().nullable();
const summarySchema = z.object({
  id: z.string(),
  title: z.string(),
  format: z.string(),
  domain: z.string(),
  ownerId: z.string(),
  ownerName: z.string(),
  standing: standingSchema,
  /** A stop switch keeps it from every search for now, whatever its standing. */
  stopped: z.boolean(),
  effectiveOn: z.string(),
  expiresOn: day,
  supersededOn: day,
  supersedes: z.array(z.string()),
  reviewEveryDays: z.int().nullable(),
  reviewedOn: z.string(),
  reviewDueOn: day,
  overdue: z.boolean(),
  passageCount: z.int(),
});
export const documentPageSchema = z.object({
  items: z.array(summarySchema),
  nextCursor: z.string().nullable(),
});

export const documentSchema = summarySchema.extend({
  /** Null once it has been erased. */
  text: z.string().nullable(),
  supersededBy: z.array(z.string()),
  withdrawnAt: z.string().nullable(),
  withdrawnFor: withdrawalReasonSchema.nullable(),
  mayManage: z.boolean(),
  mayWithdraw: z.boolean(),
});

/** `standingOf` as a filter. */
export function withStanding(standing: Standing | 'overdue', today: string): Prisma.DocumentWhereInput {
  const open = (end: 'supersededOn' | 'expiresOn'): Prisma.DocumentWhereInput => ({
    OR: [{ [end]: null }, { [end]: { gt: today } }],
  });
  const standingStill = { withdrawnAt: null, AND: [open('supersededOn'), open('expiresOn')] };
  return {
    withdrawn: { withdrawnAt: { not: null } },
    superseded: { withdrawnAt: null, supersededOn: { lte: today } },
    expired: { withdrawnAt: null, expiresOn: { lte: today }, ...open('supersededOn') },
    future: { ...standingStill, effectiveOn: { gt: today } },
    valid: { ...standingStill, effectiveOn: { lte: today } },
    overdue: { ...standingStill, reviewDueOn: { lt: today } },
  }[standing];
}

async function stoppedKeys(platform: Platform): Promise<string[]> {
  return (await activeStops(platform)).flatMap(
    ({ scope, targetId }) => (scope === 'source' && targetId) || [],
  );
}

/** To whoever filters the list, a document under a switch is withdrawn, and is not valid. */
function shownAs(standing: Standing | 'overdue', stopped: string[]): Prisma.DocumentWhereInput {
  const own = withStanding(standing, dayOf(Date.now()));
  if (standing === 'withdrawn') return { OR: [own, { key: { in: stopped } }] };
  return standing === 'valid' ? { ...own, key: { notIn: stopped } } : own;
}

function summaryOf(
  document: Document,
  names: Map<string, string>,
  stopped: string[],
): z.infer<typeof summarySchema> {
  const today = dayOf(Date.now());
  const standing = standingOf(document, today);
  return summarySchema.parse({
    ...document,
    standing,
    stopped: stopped.includes(document.key),
    id: document.key,
    ownerName: names.get(document.ownerId) ?? 'Signalbox',
    overdue: ['valid', 'future'].includes(standing) && (document.reviewDueOn ?? today) < today,
  });
}

export async function listDocuments(
  caller: Caller,
  { q, standing, domain, cursor, limit }: z.infer<typeof documentQuerySchema>,
): Promise<z.infer<typeof documentPageSchema>> {
  demand(caller, 'knowledge.read');
  const { db } = caller.platform;
  const stopped = await stoppedKeys(caller.platform);
  const part = { contains: q && escapeLike(q), mode: 'insensitive' } as const;
  const rows = await db.document.findMany({
    where: {
      domain,
      id: cursor ? { lt: Number(cursor) } : undefined,
      AND: [standing ? shownAs(standing, stopped) : {}, q ? { OR: [{ title: part }, { key: part }] } : {}],
    },
    orderBy: { id: 'desc' },
    take: limit + 1,
  });
  const names = await principalNames(
    db,
    rows.map(({ ownerId }) => ownerId),
  );
  return {
    items: rows.slice(0, limit).map((row) => summaryOf(row, names, stopped)),
    nextCursor: rows.length > limit ? String(rows[limit - 1]?.id) : null,
  };
}

export async function getDocument(caller: Caller, key: string): Promise<z.infer<typeof documentSchema>> {
  demand(caller, 'knowledge.read');
  const { db, keys } = caller.platform;
  const document = await findDocument(db, key);
  const successors = await db.document.findMany({
    where: { supersedes: { has: key } },
    orderBy: { effectiveOn: 'asc' },
  });
  return {
    ...summaryOf(document, await principalNames(db, [document.ownerId]), await stoppedKeys(caller.platform)),
    text: document.payloadId && (await readPayload(db, keys, document.payloadId, z.string())),
    supersededBy: successors.filter(counts).map((successor) => successor.key),
    withdrawnAt: document.withdrawnAt?.toISOString() ?? null,
    withdrawnFor: documentSchema.shape.withdrawnFor.parse(document.withdrawnFor),
    mayManage: mayManage(caller.principal, document),
    mayWithdraw: mayWithdraw(caller.principal, document),
  };
}

/** For a source id from a run, which is often no document. */
export async function citedDocument(
  caller: Caller,
  key: string,
): Promise<z.infer<typeof documentSchema> | null> {
  demand(caller, 'knowledge.read');
  return (await caller.platform.db.document.count({ where: { key } })) > 0 ? getDocument(caller, key) : null;
}

interface Overview {
  domains: string[];
  overdue: number;
  /** Documents that are found by their words alone so far. Null while there is no embedding model. */
  unembedded: number | null;
  owners: { id: string; name: string }[];
}

/** What the console's filters and forms choose from. */
export async function corpusOverview(caller: Caller): Promise<Overview> {
  demand(caller, 'knowledge.read');
  const { db } = caller.platform;
  const space = currentSpace(caller.platform);
  const domains = await db.document.groupBy({ by: ['domain'], orderBy: { domain: 'asc' } });
  return {
    domains: domains.map(({ domain }) => domain),
    overdue: await db.document.count({ where: withStanding('overdue', dayOf(Date.now())) }),
    unembedded: space && (await db.document.count({ where: unembedded(space.id) })),
    owners: await db.principal.findMany({
      where: POSSIBLE_OWNERS,
      select: { id: true, name: true },
      orderBy: { name: 'asc' },
    }),
  };
}
