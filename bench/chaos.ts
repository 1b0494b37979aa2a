import { exec } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { sweepHolds } from '../server/budget/sweep';
import { patiently } from '../server/platform/patiently';
import { newRunSchema } from '../server/runs/start/request';
import { startRun } from '../server/runs/start/start';
import { startCountingAgents } from './chaos/agents';
import { violationsOf } from './chaos/audit';
import { install, restOf, type Installation } from './support/installation';
import { quantile, rounded } from './support/load';
import { spawnWorker, type Child } from './support/processes';
import { seededRandom } from './support/random';

const RUNS_PER_SECOND = 15;
const SETTLE_MS = 180_000;

const chainOf = (agents: string[]): object => ({
  steps: agents.map((id, index) => ({
    id,
    capability: id,
    after: agents.slice(Math.max(0, index - 1), index),
  })),
});

async function setUp(site: Installation, origin: string): Promise<void> {
  const rest = restOf(site);
  for (const name of ['look', 'think', 'write', 'tell']) {
    const acts = name === 'write';
    await rest('POST', '/agents', {
      cardUrl: `${origin}/${name}/card`,
      riskTier: acts ? 2 : 1,
      idempotent: !acts,
      costUsd: 0.001,
    });
  }
  await rest('PUT', '/budgets', {
    scope: 'team',
    targetId: site.admin.principal.teamId,
    period: 'month',
    limitUsd: 1000,
  });
}

/** Returns the ids of the runs that have a step which is not idempotent. */
async function submit(
  { platform, admin }: Installation,
  count: number,
  random: () => number,
): Promise<Set<string>> {
  const acting = new Set<string>();
  for (let index = 0; index < count; index++) {
    const acts = random() < 0.3;
    const asked = newRunSchema.parse({
      request: `Run ${index}`,
      plan: chainOf(['look', acts ? 'write' : 'think', 'tell']),
    });
    const { id } = await patiently(platform, () => startRun(admin, asked, { idempotencyKey: `${index}` }));
    if (acts) acting.add(id);
    await sleep(1000 / RUNS_PER_SECOND);
  }
  return acting;
}

/** Restarts the server with the command in RESTART_POSTGRES. Without one, it cuts every connection. */
async function upsetDatabase({ platform }: Installation): Promise<void> {
  if (process.env.RESTART_POSTGRES) return void (await promisify(exec)(process.env.RESTART_POSTGRES));
  const cut =
    'SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()';
  await platform.pool.query(cut);
}

async function wreak(
  site: Installation,
  workers: Child[],
  random: () => number,
  until: AbortSignal,
): Promise<{ kills: number; restarts: number }> {
  const done = { kills: 0, restarts: 0 };
  for (await sleep(2000); !until.aborted; await sleep(1000 + 3000 * random())) {
    if (done.kills % 3 === 1 && done.restarts < done.kills / 3) {
      await upsetDatabase(site);
      done.restarts += 1;
      continue;
    }
    // The one that has been up for longer is sure to have work in hand.
    const victim = done.kills % workers.length;
    await workers[victim]?.stop('SIGKILL');
    done.kills += 1;
    await (workers[victim] = spawnWorker(site.settings)).ready;
  }
  return done;
}

async function settle({ platform }: Installation): Promise<void> {
  const where = { status: { in: ['queued', 'running'] } };
  const deadline = Date.now() + SETTLE_MS;
  while (Date.now() < deadline && (await patiently(platform, () => platform.db.run.count({ where }))) > 0)
    await sleep(500);
  await sweepHolds(platform);
}

/** Kills workers and restarts PostgreSQL under a stream of runs. It exits with 1 if any rule was broken. */
export default async function chaos([count = '2000', seed = '1']: string[]): Promise<void> {
  if (!process.env.DATABASE_URL) throw new Error('Set DATABASE_URL to a PostgreSQL server with pgvector.');
  const [forAgents, forRuns, forHavoc] = [
    seededRandom(Number(seed)),
    seededRandom(Number(seed) + 1),
    seededRandom(Number(seed) + 2),
  ];
  const agents = await startCountingAgents(() => 100 + 600 * forAgents());
  const site = await install({ SIGNALBOX_LOG_LEVEL: 'silent' }, 'web');
  const workers = [spawnWorker(site.settings), spawnWorker(site.settings)];
  try {
    await setUp(site, agents.origin);
    await Promise.all(workers.map(({ ready }) => ready));
    const submitted = new AbortController();
    const [acting, havoc] = await Promise.all([
      submit(site, Number(count), forRuns).finally(() => submitted.abort()),
      wreak(site, workers, forHavoc, submitted.signal),
    ]);
    await settle(site);

    const { db } = site.platform;
    const cutOff = await db.call.findMany({ where: { errorCode: 'interrupted' } });
    const takeovers = cutOff.map(({ sentAt, endedAt }) => (Number(endedAt) - Number(sentAt)) / 1000);
    const violations = await violationsOf(site.platform, agents.effects, acting);
    const figures = {
      ...{
        runs: await db.run.count(),
        ...havoc,
        restartsAreReal: Boolean(process.env.RESTART_POSTGRES),
        callsCutOff: cutOff.length,
      },
      sentToAPerson: await db.run.count({ where: { status: 'waiting_review' } }),
      takeoverP50Seconds: rounded(quantile(takeovers, 0.5), 1),
      takeoverMaxSeconds: rounded(quantile(takeovers, 1), 1),
      ...violations,
    };
    console.table(figures);
    console.log(JSON.stringify(figures));
    // With no call cut off, nothing was put to the test.
    if (Object.values(violations).some(Boolean) || cutOff.length === 0) process.exitCode = 1;
  } finally {
    await Promise.all(workers.map((worker) => worker.stop('SIGKILL')));
    agents.stop();
    await site.remove();
  }
}
