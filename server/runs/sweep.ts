import { actorOf } from '../domain/event';
import { SYSTEM } from '../domain/principal';
import { DEAD_QUEUE, RUN_QUEUE } from '../platform/jobs';
import type { Platform } from '../platform/platform';
import { repeat } from '../platform/repeat';
import { resolveWait } from '../platform/run-inbox';
import { transaction } from '../platform/transaction';
import { requeueRun } from './requeue';

const SWEEP_MS = 30_000;

export async function expireWaits(platform: Platform): Promise<void> {
  const waits = await platform.db.$queryRaw<{ id: string; runId: string }[]>`
    SELECT id, "runId" FROM "Wait" WHERE "resolvedAt" IS NULL AND "expiresAt" <= now() LIMIT 1000`;
  for (const { id, runId } of waits) {
    await transaction(platform, (tx) =>
      resolveWait(tx, runId, { type: 'wait_expired', waitId: id, actor: actorOf(SYSTEM) }),
    );
  }
}

/** Finds unfinished runs that nothing will ever wake: their job is gone, or they have no job and no wait. */
export async function adoptOrphans(platform: Platform): Promise<void> {
  const orphans = await platform.db.$queryRaw<{ id: string; jobId: string | null }[]>`
    SELECT id, "jobId" FROM "Run" r
    WHERE "endedAt" IS NULL AND CASE WHEN coalesce("jobId", "timerJobId") IS NULL
      THEN NOT EXISTS (SELECT 1 FROM "Wait" WHERE "runId" = r.id AND "resolvedAt" IS NULL)
      ELSE NOT EXISTS (
        SELECT 1 FROM pgboss.job
        WHERE name IN (${RUN_QUEUE}, ${DEAD_QUEUE}) AND id = coalesce(r."jobId", r."timerJobId") AND state <= 'active')
    END
    LIMIT 1000`;
  for (const run of orphans) await requeueRun(platform, run);
  await platform.db.inbox.deleteMany({ where: { run: { endedAt: { not: null } } } });
}

/** The embedded database has one process, so a job that is held at start belongs to one that died. */
async function takeOverAtStart(platform: Platform): Promise<void> {
  const held = await platform.db.$queryRaw<{ id: string; jobId: string }[]>`
    SELECT r.id, r."jobId" FROM "Run" r JOIN pgboss.job j ON j.name = ${RUN_QUEUE} AND j.id = coalesce(r."jobId", r."timerJobId")
    WHERE r."endedAt" IS NULL AND (j.state = 'active' OR (r."jobId" IS NOT NULL AND j.start_after > now()))`;
  for (const run of held) await requeueRun(platform, run);
}

export async function startSweeper(platform: Platform): Promise<void> {
  if (platform.embedded) await takeOverAtStart(platform);
  repeat(platform, 'run sweeper', SWEEP_MS, async () => {
    await expireWaits(platform);
    await adoptOrphans(platform);
  });
}
