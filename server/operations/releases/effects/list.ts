import { z } from 'zod';
import { demand, type Caller } from '../../../access/caller';
import { principalNames } from '../../../access/principals';
import type { Download } from '../../../domain/download';
import { notFound } from '../../../domain/errors';
import { FINDINGS, findingSchema } from '../../../domain/release';
import { readPayloads } from '../../../evidence/payloads';
import { toCsv } from '../../../platform/csv';
import { Prisma, type Effect } from '../../../platform/generated/client';
import { readProcedures } from '../../../policy/procedures';
import { registryView } from '../../../registry/view';
import { cursorSql, given, pageSchema, paged } from '../../../review/cursor';

export const effectQuerySchema = pageSchema.extend({
  id: z.uuid(),
  state: z.enum(['open', 'signed']).optional(),
});

const effectSchema = z.object({
  id: z.string(),
  runId: z.string(),
  /** The message id that the agent or the tool was given. */
  callKey: z.string(),
  sentAt: z.string(),
  /** False when it may or may not have taken effect. */
  certain: z.boolean(),
  capabilityId: z.string(),
  toolId: z.string().nullable(),
  name: z.string(),
  agentName: z.string(),
  tier: z.int(),
  /** Null for a skill that nobody has written one for. */
  procedure: z.string().nullable(),
  finding: findingSchema.nullable(),
  signedBy: z.string().nullable(),
  signedAt: z.string().nullable(),
  /** Shown to its author only. It is content, which others read in the run's evidence. */
  note: z.string().nullable(),
});
export const effectPageSchema = z.object({ items: z.array(effectSchema), nextCursor: z.string().nullable() });

/** The oldest first. */
export async function listEffects(
  caller: Caller,
  { id, state, cursor, limit }: z.infer<typeof effectQuerySchema>,
): Promise<z.infer<typeof effectPageSchema>> {
  demand(caller, 'releases.read');
  const { platform, principal } = caller;
  const { db, keys } = platform;
  if (!(await db.rollback.count({ where: { id } }))) throw notFound('rollback');
  const rows = await db.$queryRaw<Effect[]>`
    SELECT * FROM "Effect" WHERE "rollbackId" = ${id}::uuid
      AND ${given(state, (wanted) => Prisma.sql`("signedAt" IS NULL) = ${wanted === 'open'}`)}
      AND ${given(cursor, (after) => Prisma.sql`("sentAt", id) > ${cursorSql(after)}`)}
    ORDER BY "sentAt", id LIMIT ${limit + 1}`;
  const { page, nextCursor } = paged(rows, limit, ({ sentAt }) => sentAt);
  const { byId } = await registryView(platform);
  const procedureOf = await readProcedures(db);
  const people = await principalNames(
    db,
    page.flatMap(({ signedById }) => signedById ?? []),
  );
  const notes = await readPayloads(
    db,
    keys,
    page.flatMap(({ noteId, signedById }) => (signedById === principal.id && noteId) || []),
  );
  const items = page.map((effect) => {
    const skill = byId.get(effect.capabilityId);
    return effectSchema.parse({
      ...effect,
      sentAt: effect.sentAt.toISOString(),
      toolId: skill?.tool ? skill.family : null,
      name: skill?.name ?? '',
      agentName: skill?.agentName ?? '',
      tier: skill?.tier ?? 3,
      procedure: skill ? procedureOf(skill) : null,
      signedBy: people.get(effect.signedById ?? '') ?? null,
      signedAt: effect.signedAt?.toISOString() ?? null,
      note: notes.get(effect.noteId ?? '') ?? null,
    });
  });
  return { items, nextCursor };
}

const HEADER = [
  'Sent',
  'Run',
  'Message id',
  'Agent',
  'Action',
  'Tier',
  'Outcome',
  'Procedure',
  'Finding',
  'Signed off by',
  'Signed off',
];

export async function exportEffects(caller: Caller, id: string): Promise<Download> {
  const first = await listEffects(caller, { id, limit: 200 });
  async function* lines(): AsyncGenerator<string> {
    yield toCsv([HEADER]);
    for (let page = first; ; page = await listEffects(caller, { id, limit: 200, cursor: page.nextCursor })) {
      const rows = page.items.map((one) => [
        ...[one.sentAt, one.runId, one.callKey, one.agentName, one.name, one.tier],
        ...[one.certain ? 'Took effect' : 'Unknown', one.procedure, one.finding && FINDINGS[one.finding]],
        ...[one.signedBy, one.signedAt],
      ]);
      yield toCsv(rows, { continues: true });
      if (!page.nextCursor) return;
    }
  }
  return { fileName: 'effects.csv', body: lines() };
}
