import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { workflowSchema } from '../server/domain/plan';
import { RUN_QUEUE } from '../server/platform/jobs';
import { copyWaitingRun } from '../server/testing/copy-waiting-run';
import { serveResponders } from './orchestration/responders';
import { CHAIN, registerResponders, signalboxRunner, type Runner } from './orchestration/runners';
import { install, restOf } from './support/installation';
import { rounded } from './support/load';
import { spawnNode } from './support/processes';

/** Runs that end at once: enough to fill every bounded cache, so that what follows shows only what grows. */
const WARM_RUNS = 4000;
const DRIVEN = [500, 2500];
/** Longer than the sweeper's interval, so that every background task has seen the runs. */
const SETTLE_MS = 35_000;

async function heapMb(): Promise<number> {
  await sleep(SETTLE_MS);
  setFlagsFromString('--expose-gc');
  (runInNewContext('gc') as () => void)();
  const { heapUsed, external } = process.memoryUsage();
  return rounded((heapUsed + external) / 2 ** 20, 1);
}

async function drive(runner: Runner, count: number): Promise<void> {
  let left = count;
  await Promise.all(
    Array.from({ length: 16 }, async () => {
      while (left-- > 0) await runner();
    }),
  );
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
    const origin = await responder.ready;
    await registerResponders(site, origin);
    await drive(signalboxRunner(site, CHAIN), WARM_RUNS);
    // An agent that nobody has classified counts as tier 3, so each of these stops at a review.
    await restOf(site)('POST', '/agents', { cardUrl: `${origin}/pay/card`, costUsd: 0 });
    const park = signalboxRunner(site, workflowSchema.parse({ steps: [{ id: 's', capability: 'pay' }] }));
    for (const total of DRIVEN) {
      await drive(park, total - (await db.wait.count()));
      await note(`${total} driven`);
    }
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
