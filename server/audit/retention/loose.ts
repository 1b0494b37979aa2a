import { actorOf, type Actor } from '../../domain/event';
import { ERASED_EVENT } from '../../domain/evidence/bundle';
import { SYSTEM } from '../../domain/principal';
import { appendIn } from '../../evidence/append';
import { tagOfUseCase } from '../../models/kept-content';
import { Prisma } from '../../platform/generated/client';
import type { Platform } from '../../platform/platform';
import { transaction, type Tx } from '../../platform/transaction';
import { configurationAt, currentRelease } from '../../policy/configuration';
import { USE_CASES } from '../../policy/use-cases';
import { cutOffOf } from './expire';
import { lockContent } from './holds';

// Loose content belongs to no run or case, such as a prompt that was sent straight to the model gateway.

const PAGE = 500;

const HELD = Prisma.sql`EXISTS (
  SELECT FROM "LegalHold" h WHERE h."releasedAt" IS NULL AND h."caseId" IS NULL
    AND (h."principalId" IS NULL OR h."principalId"::text = ANY(p.subjects))
    AND (h."teamId" IS NULL OR 'team:' || h."teamId" = ANY(p.subjects))
    AND p."createdAt" >= coalesce(h."from", '-infinity') AND p."createdAt" < coalesce(h."to", 'infinity'))`;

async function unheld({ db }: Tx, condition: Prisma.Sql, limit: number): Promise<string[]> {
  const rows = await db.$queryRaw<{ id: string }[]>`
    SELECT id FROM "Payload" p WHERE "runId" IS NULL AND "caseId" IS NULL AND ${condition} AND NOT ${HELD}
    LIMIT ${limit}`;
  return rows.map(({ id }) => id);
}

async function drop(tx: Tx, payloadIds: string[], reason: string, actor: Actor): Promise<void> {
  if (payloadIds.length === 0) return;
  await tx.db.payload.deleteMany({ where: { id: { in: payloadIds } } });
  const stream = `loose:${tx.now.toISOString().slice(0, 10)}`;
  await appendIn(tx, stream, { type: ERASED_EVENT, data: { reason, payloadIds } }, actor);
}

/** Erases those that no hold covers, under `lockContent`, and counts them. With no actor it only counts. */
export async function eraseLoose(tx: Tx, ids: string[], actor: Actor | null): Promise<number> {
  if (ids.length === 0) return 0;
  const free = await unheld(tx, Prisma.sql`id = ANY(${ids}::uuid[])`, ids.length);
  if (actor) await drop(tx, free, 'erased', actor);
  return free.length;
}

/** Drops a page for each use case whose time for content is up, and says whether more is due. */
export async function expireLoose(platform: Platform, now = Date.now()): Promise<boolean> {
  const useCases = await configurationAt(platform, USE_CASES, await currentRelease(platform));
  let more = false;
  for (const [key, { body }] of useCases) {
    const cutOff = cutOffOf(body.retention, 'content', now);
    await transaction(platform, async (tx) => {
      await lockContent(tx);
      const due = Prisma.sql`${tagOfUseCase(key)} = ANY(subjects) AND "createdAt" <= ${cutOff}`;
      const ids = await unheld(tx, due, PAGE);
      await drop(tx, ids, 'expired', actorOf(SYSTEM));
      more ||= ids.length === PAGE;
    });
  }
  return more;
}
