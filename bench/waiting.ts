import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { RUN_QUEUE } from '../server/platform/jobs';
import { copyWaitingRun } from '../server/testing/copy-waiting-run';
import { serveResponders } from './orchestration/responders';
import { install, restOf, type Installation } from './support/installation';
import { closedLoop, rounded } from './support/load';
import { spawnNode } from './support/processes';

/** Enough to fill every bounded cache, so that what follows shows only what grows. */
const WARM_RUNS = 4000;
/** Longer than the sweeper's interval, so that every background task has seen the runs. */
const SETTLE_MS = 35_000;

async function heapMb(): Promise<number> {
  await sleep(SETTLE_MS);
  setFlagsFromString('--expose-gc');
  (runInNewContext('gc') as () => void)();
  const { heapUsed, external } = process.memoryUsage();
  return rounded((heapUsed + external) / 2 ** 20, 1);
}

/** Drives runs of one tier 3 step as far as their reviews, until `total` wait. */
async function driveUntil(site: Installation, total: number): Promise<void> {
  const rest = restOf(site);
  async function park(): Promise<void> {
    const { id } = await rest('POST', '/runs', {
      request: 'Pay',
      plan: { steps: [{ id: 's', capability: 'pay' }] },
    });
    await rest('GET', `/runs/${id}?waitSeconds=30`);
  }
  while ((await site.platform.db.wait.count()) < total) await closedLoop(park, 8, 2);
}

/** The memory of a process that is web and worker, as the runs that wait for a person grow to `count`. */
export default async function waiting([count = '100000']: string[]): Promise<void> {
  if (count === 'responder') return serveResponders();
  if (!process.env.DATABASE_URL) throw new Error('Set DATABASE_URL to a PostgreSQL server with pgvector.');
  const responder = spawnNode(['scripts/measure.js', 'bench', 'waiting', 'responder'], {}, /^http/);
  const site = await install();
  const { db } = site.platform;
  const table: Record<string, { waiting: number; jobs: number; heapMb: number }> = {};
  async function note(stage: string): Promise<void> {
    const heap = await heapMb();
    const [{ jobs }] = await db.$queryRaw<[{ jobs: number }]>`
      SELECT count(*)::int AS jobs FROM pgboss.job WHERE name = ${RUN_QUEUE}`;
    table[stage] = {
      waiting: await db.run.count({ where: { status: 'waiting_review' } }),
      jobs,
      heapMb: heap,
    };
  }
  try {
    await restOf(site)('POST', '/agents', { cardUrl: `${await responder.ready}/pay/card`, costUsd: 0 });
    await driveUntil(site, WARM_RUNS);
    await note('Driven');
    await driveUntil(site, 2 * WARM_RUNS);
    await note('Twice as many driven');
    const { reviewId } = await db.wait.findFirstOrThrow();
    await copyWaitingRun(site.platform, String(reviewId), Number(count) - (await db.wait.count()));
    await note('The rest copied');
    console.table(table);
    console.log(JSON.stringify(table));
  } finally {
    await site.remove();
    await responder.stop();
  }
}
