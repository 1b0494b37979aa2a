import { hostname } from 'node:os';
import { performance } from 'node:perf_hooks';
import { v7 as uuidv7 } from 'uuid';
import { z } from 'zod';
import type { Db } from '../../platform/database';
import type { Platform } from '../../platform/platform';
import { repeat } from '../../platform/repeat';
import { VERSION } from '../../platform/version';
import { workerLoad } from '../../runs/worker';

const BEAT_SECONDS = 5;
const LOST_AFTER_SECONDS = 30;
const FORGOTTEN_AFTER_SECONDS = 900;

export const processSchema = z.object({
  id: z.string(),
  host: z.string(),
  pid: z.int(),
  version: z.string(),
  /** Null in a process that drives no runs. */
  slots: z.int().nullable(),
  heldRuns: z.int(),
  busy: z.number(),
  /** It has fallen silent without shutting down. */
  lost: z.boolean(),
  startedAt: z.string(),
  seenAt: z.string(),
});
export type Process = z.infer<typeof processSchema>;

export async function readProcesses(db: Db): Promise<Process[]> {
  const rows = await db.$queryRaw<
    (Omit<Process, 'startedAt' | 'seenAt'> & { startedAt: Date; seenAt: Date })[]
  >`
    SELECT *, "seenAt" < now() - make_interval(secs => ${LOST_AFTER_SECONDS}) AS lost FROM "Process" ORDER BY id`;
  return rows.map((row) => ({
    ...row,
    startedAt: row.startedAt.toISOString(),
    seenAt: row.seenAt.toISOString(),
  }));
}

/** Keeps this process's row fresh, on the database's clock. */
export function startPresence(platform: Platform): void {
  const { db, config, closers } = platform;
  const id = uuidv7();
  let since = performance.eventLoopUtilization();
  // With the database gone, the row is forgotten as a lost one is.
  closers.add(() => db.process.deleteMany({ where: { id } }).catch(() => null));
  workerLoad(platform).onStart = repeat(platform, 'presence', BEAT_SECONDS * 1000, async () => {
    const busy = performance.eventLoopUtilization(since).utilization || 0;
    since = performance.eventLoopUtilization();
    const held = workerLoad(platform).held?.();
    // An embedded database has one process, so any other row is from before a restart.
    await db.$executeRaw`
      WITH forgotten AS (
        DELETE FROM "Process" WHERE id <> ${id}::uuid
          AND "seenAt" < now() - make_interval(secs => ${platform.embedded ? 0 : FORGOTTEN_AFTER_SECONDS}))
      INSERT INTO "Process" (id, host, pid, version, slots, "heldRuns", busy, "startedAt", "seenAt")
      VALUES (${id}::uuid, ${hostname()}, ${process.pid}, ${VERSION}, ${held === undefined ? null : config.runSlots}::int,
        ${held ?? 0}, ${busy}::float8, now(), now())
      ON CONFLICT (id) DO UPDATE
      SET slots = excluded.slots, "heldRuns" = excluded."heldRuns", busy = excluded.busy, "seenAt" = now()`;
  });
}
