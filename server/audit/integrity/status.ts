import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command } from '../../access/command';
import { epochSchema } from '../../domain/evidence/epoch';
import { checkpointSchema } from '../../domain/evidence/log';
import { readEpochs } from '../../evidence/log/epochs';
import { readCheckpoint } from '../../evidence/log/tree';
import { keyIds } from '../../evidence/signing-key';
import { LOG_STREAM } from './alerts';
import { outsideOf } from './outside';
import { selfCheck } from './self-check';

/** A check that is asked for runs this long at once, and the schedule carries on from there. */
const PATIENCE_MS = 10_000;

export const statusSchema = z.object({
  checkpoint: checkpointSchema.nullable(),
  epochs: z.array(epochSchema),
  /** The one that signs is last. */
  keyIds: z.array(z.string()),
  folder: z.string(),
  webhookHost: z.string().nullable(),
  publishedAt: z.string().nullable(),
  publishError: z.string().nullable(),
  checkedAt: z.string().nullable(),
  /** How far a walk that is under way has come. */
  checkedLeaves: z.int(),
  alerts: z.array(
    z.object({ id: z.string(), problem: z.string(), foundAt: z.string(), acknowledged: z.boolean() }),
  ),
});
type Status = z.infer<typeof statusSchema>;

export async function integrityStatus(caller: Caller): Promise<Status> {
  demand(caller, 'evidence.oversee');
  const { db, keys } = caller.platform;
  const { folder, webhook } = outsideOf(caller.platform);
  const state = await db.selfCheck.findFirst();
  const alerts = await db.integrityAlert.findMany({
    orderBy: [{ acknowledgedAt: { sort: 'desc', nulls: 'first' } }, { id: 'desc' }],
    take: 100,
  });
  return {
    checkpoint: await readCheckpoint(db),
    epochs: await readEpochs(db),
    keyIds: keyIds(keys),
    folder,
    webhookHost: webhook ? new URL(webhook).host : null,
    publishedAt: state?.publishedAt?.toISOString() ?? null,
    publishError: state?.publishError ?? null,
    checkedAt: state?.completedAt?.toISOString() ?? null,
    checkedLeaves: Number(state?.nextLeaf ?? 0),
    alerts: alerts.map(({ id, problem, foundAt, acknowledgedAt }) => ({
      id,
      problem,
      foundAt: foundAt.toISOString(),
      acknowledged: acknowledgedAt !== null,
    })),
  };
}

export async function checkNow(caller: Caller): Promise<Status> {
  await command(caller, 'evidence.oversee', async (tx) => ({
    result: null,
    event: await tx.record(LOG_STREAM, { type: 'log.check_asked' }),
  }));
  const until = Date.now() + PATIENCE_MS;
  let done = await selfCheck(caller.platform, { restart: true });
  while (!done && Date.now() < until) done = await selfCheck(caller.platform);
  return integrityStatus(caller);
}
