import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command } from '../../access/command';
import { accessStream, noteMemoryRead } from '../../access/records';
import { maySeeRun } from '../../access/visibility';
import type { Download } from '../../domain/download';
import { Refusal } from '../../domain/errors';
import { memoryBasisSchema } from '../../domain/knowledge';
import { can } from '../../domain/roles';
import type { Prisma } from '../../platform/generated/client';
import { sealedFor } from '../../review/seeds/sealed';
import { ownSubjects, resolveSubject, wordsOf } from './item';

const MOST_READS = 100;

/** What stands for a subject in addresses, so that no address names a person. */
export const handleSchema = z.string().regex(/^[\w-]{43}$/, 'must be the handle of a subject');

export const memoryQuerySchema = z.object({
  handle: handleSchema.optional(),
  cursor: z
    .string()
    .regex(/^\d{1,14}_[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/, 'must be a nextCursor of this list')
    .optional(),
  limit: z.int().min(1).max(200).default(50),
});

export const memoryItemSchema = z.object({
  id: z.string(),
  handle: z.string(),
  /** These three are null for a caller who may not read content. */
  subject: z.string().nullable(),
  text: z.string().nullable(),
  source: z.string().nullable(),
  useCase: z.string(),
  runId: z.string(),
  agentName: z.string().nullable(),
  basis: memoryBasisSchema,
  createdAt: z.string(),
  correctedAt: z.string().nullable(),
  expiresAt: z.string(),
  readBy: z.array(z.object({ runId: z.string(), at: z.string() })),
  mayChange: z.boolean(),
  /** Of the runs that kept or read it, those that the caller may open. */
  visibleRunIds: z.array(z.string()),
});
type Item = z.infer<typeof memoryItemSchema>;
export const memoryPageSchema = z.object({
  items: z.array(memoryItemSchema),
  nextCursor: z.string().nullable(),
});

/** With no handle, these two ask about every subject. */
export const mayRead = (caller: Caller, handle = ''): boolean =>
  (can(caller.principal, 'content.read') && !caller.principal.auditScope) ||
  ownSubjects(caller).includes(handle);

export const mayChange = (caller: Caller, handle = ''): boolean =>
  can(caller.principal, 'memory.manage') || ownSubjects(caller).includes(handle);

/** The items that exist for a caller: those about them, or all of them. */
export function visibleItems(caller: Caller): Prisma.MemoryItemWhereInput {
  demand(caller, 'self.manage');
  const all = mayRead(caller) || mayChange(caller);
  return { expiresAt: { gt: new Date() }, subjectKey: all ? undefined : { in: ownSubjects(caller) } };
}

export async function itemsWhere(
  caller: Caller,
  where: Prisma.MemoryItemWhereInput,
  take?: number,
): Promise<Item[]> {
  const { platform, principal } = caller;
  const { db } = platform;
  const rows = await db.memoryItem.findMany({
    where: { AND: [visibleItems(caller), where] },
    include: { payload: true, reads: { orderBy: { at: 'desc' }, take: take && MOST_READS } },
    orderBy: [{ createdAt: 'desc' }, { id: 'desc' }],
    take,
  });
  const own = ownSubjects(caller);
  if (mayRead(caller))
    await noteMemoryRead(
      caller,
      rows.flatMap(({ id, subjectKey }) => (own.includes(subjectKey) ? [] : id)),
    );
  const agents = await db.agent.findMany({
    where: { id: { in: rows.flatMap(({ agentId }) => agentId ?? []) } },
    select: { id: true, name: true },
  });
  // That a waiting run read about someone would tell its reviewer whether an item of the queue is a seed.
  const waiting = await db.run.findMany({
    where: { endedAt: null, id: { in: rows.flatMap(({ reads }) => reads.map(({ runId }) => runId)) } },
    select: { id: true },
  });
  const sealed = new Set<string>();
  for (const { id } of waiting) if (await sealedFor(db, principal, id)) sealed.add(id);
  const runIdsOf = ({ runId, reads }: (typeof rows)[number]): string[] => [
    runId,
    ...reads.map((read) => read.runId).filter((id) => !sealed.has(id)),
  ];
  const runs = await db.run.findMany({
    where: { retiredAt: null, id: { in: rows.flatMap(runIdsOf) } },
    select: { id: true, teamId: true, principalId: true },
  });
  const visible = new Set(runs.filter((run) => maySeeRun(principal, run)).map(({ id }) => id));

  return rows.map((row) => ({
    ...(mayRead(caller, row.subjectKey)
      ? wordsOf(platform, row)
      : { subject: null, text: null, source: null }),
    id: row.id,
    handle: row.subjectKey,
    useCase: row.useCaseKey,
    runId: row.runId,
    agentName: agents.find(({ id }) => id === row.agentId)?.name ?? null,
    basis: memoryBasisSchema.parse(row.basis),
    createdAt: row.createdAt.toISOString(),
    correctedAt: row.correctedAt?.toISOString() ?? null,
    expiresAt: row.expiresAt.toISOString(),
    readBy: row.reads.flatMap(({ runId, at }) => (sealed.has(runId) ? [] : { runId, at: at.toISOString() })),
    mayChange: mayChange(caller, row.subjectKey),
    visibleRunIds: runIdsOf(row).filter((id) => visible.has(id)),
  }));
}

export async function listMemory(
  caller: Caller,
  { handle, cursor, limit }: z.infer<typeof memoryQuerySchema>,
): Promise<z.infer<typeof memoryPageSchema>> {
  const [ms, id] = cursor?.split('_') ?? [];
  const at = new Date(Number(ms));
  const after = cursor ? { OR: [{ createdAt: { lt: at } }, { createdAt: at, id: { lt: id } }] } : {};
  const items = await itemsWhere(caller, { subjectKey: handle, ...after }, limit + 1);
  const last = items.length > limit ? items[limit - 1] : undefined;
  return {
    items: items.slice(0, limit),
    nextCursor: last ? `${Date.parse(last.createdAt)}_${last.id}` : null,
  };
}

export async function handleOf(caller: Caller, subject: string): Promise<{ handle: string }> {
  demand(caller, 'self.manage');
  const { key: handle } = await resolveSubject(caller.platform, subject);
  if (!mayRead(caller, handle) && !mayChange(caller, handle))
    throw new Refusal('forbidden', 'You may look up only what is remembered about you.');
  return { handle };
}

export const memoryExportSchema = z.object({ handle: handleSchema });

/** All that is remembered about one subject, with every run that read it. */
export async function exportMemory(
  caller: Caller,
  { handle }: z.infer<typeof memoryExportSchema>,
): Promise<Download> {
  if (!mayRead(caller, handle))
    throw new Refusal('forbidden', 'An export holds content, which you have not been given leave to read.');
  const items = (await itemsWhere(caller, { subjectKey: handle })).map((item) =>
    memoryItemSchema.omit({ handle: true, mayChange: true, visibleRunIds: true }).parse(item),
  );
  await command(caller, 'self.manage', async (tx) => ({
    result: null,
    event: await tx.record(accessStream(caller.principal.id), {
      type: 'memory.exported',
      data: { itemIds: items.map(({ id }) => id) },
    }),
  }));
  return {
    fileName: 'memory.json',
    body: JSON.stringify({ exportedAt: new Date().toISOString(), items }, null, 2),
  };
}
