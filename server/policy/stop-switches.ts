import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { command } from '../access/command';
import { Refusal, notFound } from '../domain/errors';
import { plainText } from '../domain/json';
import { stopSchema, stopScopeSchema, type Stop } from '../domain/stop-switch';
import type { Db } from '../platform/database';
import { view } from '../platform/view';

export const newStopSchema = z.object({
  scope: stopScopeSchema,
  targetId: plainText(100).min(1).optional(),
  reason: plainText(500).min(1),
});
export const stopSummarySchema = stopSchema.extend({
  id: z.string(),
  reason: z.string(),
  createdAt: z.string(),
});

export async function readStops(db: Db): Promise<Stop[]> {
  return z.array(stopSchema).parse(await db.stopSwitch.findMany({ where: { liftedAt: null } }));
}

/** The switches in force, at most a second old. */
export const activeStops = view('policy', (platform) => readStops(platform.db));

export function setStop(
  caller: Caller,
  { scope, targetId, reason }: z.infer<typeof newStopSchema>,
): Promise<{ id: string }> {
  return command(caller, 'stops.manage', async (tx) => {
    if ((scope === 'everything') !== (targetId === undefined)) {
      throw new Refusal('invalid', 'Give a targetId for every scope but "everything".');
    }
    const { id } = await tx.db.stopSwitch.create({
      data: { scope, targetId, reason, authorId: caller.principal.id },
    });
    tx.hint('policy');
    return {
      result: { id },
      event: await tx.record(`stop:${id}`, { type: 'stop.set', data: { scope, targetId } }),
    };
  });
}

export function liftStop(caller: Caller, id: string): Promise<{ id: string }> {
  return command(caller, 'stops.manage', async (tx) => {
    const { count } = await tx.db.stopSwitch.updateMany({
      where: { id, liftedAt: null },
      data: { liftedAt: tx.now },
    });
    if (count === 0) throw notFound('stop switch');
    tx.hint('policy');
    return { result: { id }, event: await tx.record(`stop:${id}`, { type: 'stop.lifted' }) };
  });
}

export async function listStops(caller: Caller): Promise<z.infer<typeof stopSummarySchema>[]> {
  demand(caller, 'stops.manage');
  const rows = await caller.platform.db.stopSwitch.findMany({
    where: { liftedAt: null },
    orderBy: { id: 'desc' },
  });
  return rows.map((row) => stopSummarySchema.parse({ ...row, createdAt: row.createdAt.toISOString() }));
}
