import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command } from '../../access/command';
import { principalNames } from '../../access/principals';
import { metricKeySchema } from '../../domain/alert-rule';
import { OWNER_FIELDS, boundaryKeySchema } from '../../domain/boundary';
import { Refusal, notFound } from '../../domain/errors';
import type { Principal } from '../../domain/principal';
import { can } from '../../domain/roles';
import { retractNotices } from '../../notices/notify';
import type { Db } from '../../platform/database';
import { lockName } from '../../platform/transaction';
import { readBoundaries, type Boundary } from '../boundaries';
import { alertPath, alertStream } from './evaluate';

const MOST_OPEN = 200;
const MOST_RESOLVED = 30;

export const alertSchema = z.object({
  id: z.string(),
  metric: metricKeySchema,
  subjectId: z.string(),
  boundary: boundaryKeySchema,
  text: z.string(),
  runbookUrl: z.string().nullable(),
  /** The boundary's runtime owner. */
  ownerName: z.string().nullable(),
  raisedAt: z.string(),
  escalated: z.boolean(),
  acknowledgedAt: z.string().nullable(),
  acknowledgedBy: z.string().nullable(),
  resolvedAt: z.string().nullable(),
});

/** An operator answers for every boundary, and anyone else for those that they own. */
async function boundariesOf(db: Db, principal: Principal): Promise<Boundary[]> {
  return Object.values(await readBoundaries(db)).filter(
    (boundary) =>
      can(principal, 'stops.manage') || OWNER_FIELDS.some((field) => boundary[field] === principal.id),
  );
}

/** The open alerts and then the latest resolved ones, each the newest first. */
export async function listAlerts(caller: Caller): Promise<z.infer<typeof alertSchema>[]> {
  demand(caller, 'alerts.answer');
  const { db } = caller.platform;
  const boundaries = await boundariesOf(db, caller.principal);
  const boundary = { in: boundaries.map(({ key }) => key) };
  const rows = [
    ...(await db.alert.findMany({
      where: { boundary, resolvedAt: null },
      orderBy: { id: 'desc' },
      take: MOST_OPEN,
    })),
    ...(await db.alert.findMany({
      where: { boundary, resolvedAt: { not: null } },
      orderBy: { resolvedAt: 'desc' },
      take: MOST_RESOLVED,
    })),
  ];
  const names = await principalNames(db, [
    ...rows.flatMap(({ acknowledgedById }) => acknowledgedById ?? []),
    ...boundaries.flatMap(({ runtimeOwnerId }) => runtimeOwnerId ?? []),
  ]);
  return rows.map((row) => {
    const { runbookUrl, runtimeOwnerId } = boundaries.find(({ key }) => key === row.boundary) ?? {};
    return alertSchema.parse({
      ...row,
      runbookUrl,
      ownerName: names.get(runtimeOwnerId ?? '') ?? null,
      raisedAt: row.raisedAt.toISOString(),
      escalated: row.escalatedAt !== null,
      acknowledgedAt: row.acknowledgedAt?.toISOString() ?? null,
      acknowledgedBy: names.get(row.acknowledgedById ?? '') ?? null,
      resolvedAt: row.resolvedAt?.toISOString() ?? null,
    });
  });
}

/** Says that someone has it in hand, so that it is not escalated. It stays open until its figure recovers. */
export function acknowledgeAlert(caller: Caller, id: string): Promise<{ id: string }> {
  const { principal } = caller;
  return command(caller, 'alerts.answer', async (tx) => {
    await lockName(tx, 'alerts');
    const boundary = { in: (await boundariesOf(tx.db, principal)).map(({ key }) => key) };
    const alert = await tx.db.alert.findFirst({ where: { id, boundary } });
    if (!alert) throw notFound('alert');
    if (alert.acknowledgedAt) throw new Refusal('conflict', 'Someone has already acknowledged this alert.');
    await tx.db.alert.update({
      where: { id },
      data: { acknowledgedAt: tx.now, acknowledgedById: principal.id },
    });
    await retractNotices(tx, alertPath(id));
    const data = { key: alert.metric, subjectId: alert.subjectId };
    return { result: { id }, event: await tx.record(alertStream(id), { type: 'alert.acknowledged', data }) };
  });
}
