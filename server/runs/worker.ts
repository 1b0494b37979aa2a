import { setTimeout as sleep } from 'node:timers/promises';
import { dispatchHold } from '../platform/dispatch-hold';
import { RUN_HEARTBEAT_SECONDS, RUN_QUEUE } from '../platform/jobs';
import { perPlatform, type Platform } from '../platform/platform';
import { repeat } from '../platform/repeat';
import { claimRuns, type Claim } from './claim';
import { drive, type Driver } from './drive';
import { handOver, type Place } from './hand-over';
import { fetchFairly } from './intake';
import { requeueRun } from './requeue';

const POLL_MS = 500;
/** A run that has waited this long for an agent costs only memory, so another may have its slot. */
const SLOW_MS = 500;
/** With those, a worker holds at most this many times its slots. */
const MOST_HELD = 16;
const HAND_BACK_MS = 5000;

type Active = Map<Claim, { driver: Driver; over: Promise<void> }>;

/** How many runs this process's worker holds, once it has one. */
export const workerLoad = perPlatform((): { held?: () => number; onStart?: () => void } => ({}));

/** Keeps the jobs of the runs in hand alive, and finds mail whose hint was lost. */
async function tend({ jobs, db }: Platform, active: Active): Promise<void> {
  const claims = [...active.keys()];
  if (claims.length === 0) return;
  await jobs.touch(
    RUN_QUEUE,
    claims.map(({ jobId }) => jobId),
  );
  await db.$executeRaw`
    UPDATE pgboss.job SET start_after = now() + make_interval(secs => ${RUN_HEARTBEAT_SECONDS})
    WHERE name = ${RUN_QUEUE} AND id = ANY(${claims.map(({ jobId }) => jobId)}::uuid[]) AND state = 'created'`;
  const mail = await db.inbox.findMany({
    where: { runId: { in: claims.map(({ id }) => id) } },
    select: { runId: true },
  });
  for (const { runId } of mail) tellOfMail(active, runId);
}

function heldByTeam(active: Active): Map<string, number> {
  const held = new Map<string, number>();
  for (const [{ teamId }, { driver }] of active)
    if (driver.waitedMs() < SLOW_MS) held.set(teamId, (held.get(teamId) ?? 0) + 1);
  return held;
}

function tellOfMail(active: Active, runId: string): void {
  for (const [{ id }, { driver }] of active) if (id === runId) driver.checkInbox();
}

async function drain(active: Active, drainMs: number): Promise<void> {
  const held = [...active.values()];
  const allOver = Promise.all(held.map(({ over }) => over));
  for (const { driver } of held) driver.drain();
  await Promise.race([allOver, sleep(drainMs, null, { ref: false })]);
  for (const { driver } of held) driver.abandon();
  // With the database down they cannot hand their runs back, and the heartbeat does it instead.
  await Promise.race([allOver, sleep(HAND_BACK_MS, null, { ref: false })]);
}

/** Takes runs off the queue and drives them, as many at once as there are slots. */
export function startWorker(platform: Platform): void {
  const { jobs, log, config, bus, closers } = platform;
  const active: Active = new Map();
  const hold = dispatchHold(platform);
  // A job whose run has let go of it does nothing, so there is no hurry to delete it.
  const spentJobs: string[] = [];
  const dropJobs = async (): Promise<unknown> =>
    spentJobs.length > 0 && jobs.deleteJob(RUN_QUEUE, spentJobs.splice(0));
  let backlog = true;
  let promised = 0;
  let closing = false;

  function room(): number {
    if (hold.restored || hold.rewound) return 0;
    let working = promised;
    for (const { driver } of active.values()) if (driver.waitedMs() < SLOW_MS) working += 1;
    return Math.min(config.runSlots - working, config.runSlots * MOST_HELD - active.size);
  }

  /** A new run goes through the queue whenever others may be waiting there. */
  function findPlace(): Place | null {
    backlog ||= room() <= 0;
    if (backlog || closing) return null;
    promised += 1;
    return (lease) => {
      promised -= 1;
      if (lease && !closing)
        take({ id: lease.id, jobId: lease.jobId, teamId: lease.teamId, open: () => lease });
    };
  }

  async function carry(claim: Claim, driver: Driver): Promise<void> {
    const stretch = await driver.done.catch((err: Error) => {
      log.error({ err, runId: claim.id }, 'Driving a run failed');
      return err;
    });
    if (stretch === 'finished') spentJobs.push(claim.jobId);
    else if (stretch !== 'lost')
      await requeueRun(platform, claim, stretch === 'unfinished' ? undefined : stretch);
  }

  function take(claim: Claim): void {
    const driver = drive(platform, claim);
    const over = carry(claim, driver)
      // Its heartbeat stops here, so the queue hands the job out again.
      .catch((err: unknown) => log.error({ err, runId: claim.id }, 'A run could not be handed back'))
      .finally(() => {
        active.delete(claim);
        if (backlog) fetchSoon();
      });
    active.set(claim, { driver, over });
  }

  async function fetchRuns(): Promise<void> {
    const free = room();
    const fetched = free > 0 ? await fetchFairly(platform, free, () => heldByTeam(active)) : [];
    backlog = fetched.length >= free;
    if (fetched.length === 0) return;
    const claims = await claimRuns(platform, fetched);
    claims.forEach(take);
    const covered = new Set(claims.map(({ jobId }) => jobId));
    spentJobs.push(...fetched.flatMap(({ id }) => (covered.has(id) ? [] : id)));
  }

  // Shutdown goes in reverse: fetching stops, then the runs drain while their heartbeat goes on.
  repeat(platform, 'run heartbeats', (RUN_HEARTBEAT_SECONDS * 1000) / 4, () => tend(platform, active));
  closers.add(dropJobs);
  repeat(platform, 'spent jobs', POLL_MS, dropJobs);
  closers.add(bus.subscribe('run_inbox', (runId) => tellOfMail(active, runId)));
  closers.add(() => drain(active, config.drainMs));
  const fetchSoon = repeat(platform, 'run queue', POLL_MS, fetchRuns);
  closers.add(bus.subscribe('run_queued', fetchSoon));
  handOver(platform).findPlace = findPlace;
  workerLoad(platform).held = () => active.size;
  workerLoad(platform).onStart?.();
  closers.add(() => (closing = true));
}
