import { v7 as uuidv7 } from 'uuid';
import type { RunContext } from '../calls/context';
import { DAY_MS } from '../domain/durations';
import { enqueueRun, lockRun } from '../platform/run-inbox';
import { databaseNow, transaction, type Tx } from '../platform/transaction';
import { openReview } from '../review/open';
import { withdrawReviews } from '../review/withdraw';
import type { Lease } from './claim';
import { commitIn, committer, type Change } from './commit';
import type { Write } from './machine/protocol';
import { wakeAtOf } from './machine/read';
import { subjectOf } from './review-subject';

const WAIT_LIFE_MS = 7 * DAY_MS;

/** `held` means that the driver still has the run, and `lost` that another has taken it. */
export type Saved = 'held' | 'released' | 'lost';

async function withdrawWaits(tx: Tx, waitIds: string[]): Promise<void> {
  if (waitIds.length === 0) return;
  const waits = await tx.db.wait.updateManyAndReturn({
    where: { id: { in: waitIds }, resolvedAt: null },
    data: { resolvedAt: tx.now },
  });
  await withdrawReviews(
    tx,
    waits.flatMap(({ reviewId }) => reviewId ?? []),
  );
}

/** Lets go of a run unless it has mail. Senders lock the same row, so none can slip in unseen. */
async function release(tx: Tx, lease: Lease, wakeAt: number | undefined): Promise<boolean> {
  await lockRun(tx, lease.id);
  if (await tx.db.inbox.findFirst({ where: { runId: lease.id }, select: { id: true } })) return false;
  const timerJobId = wakeAt === undefined ? null : uuidv7();
  await tx.db.run.update({
    where: { id: lease.id },
    data: { jobId: null, timerJobId },
    select: { id: true },
  });
  if (timerJobId) await enqueueRun(tx, lease, timerJobId, new Date(Number(wakeAt) + lease.clockOffsetMs));
  return true;
}

/** Commits a change with the waits that it opens and closes. An `idle` run has nothing under way. */
export async function save(
  run: RunContext,
  lease: Lease,
  change: Change,
  { writes, idle }: { writes: Write[]; idle: boolean },
): Promise<Saved> {
  const { platform, runId } = run;
  if (!idle && writes.every(({ write }) => write === 'journal')) {
    return (await committer(platform)(change)) ? 'held' : 'lost';
  }
  const requests = writes.flatMap((write) => (write.write === 'review' ? write.request : []));
  const subjects = await Promise.all(requests.map((request) => subjectOf(run, change.state, request)));

  async function body(tx: Tx): Promise<Saved> {
    if (!(await commitIn(tx, change))) return 'lost';
    for (const write of writes) {
      if (write.write !== 'wait') continue;
      const expiresAt = new Date((await databaseNow(tx.db)).getTime() + WAIT_LIFE_MS);
      await tx.db.wait.create({
        data: { id: write.waitId, runId, stepId: write.stepId, kind: write.kind, expiresAt },
      });
    }
    for (const subject of subjects) {
      if ('waitId' in subject) {
        await tx.db.wait.create({
          data: { id: subject.waitId, runId, stepId: subject.stepId, kind: 'review' },
        });
      }
      await openReview(tx, subject);
    }
    await withdrawWaits(
      tx,
      writes.flatMap((write) => (write.write === 'withdrawal' ? write.waitId : [])),
    );
    return idle && (await release(tx, lease, wakeAtOf(change.state))) ? 'released' : 'held';
  }
  return transaction(platform, body, lease.clockOffsetMs);
}
