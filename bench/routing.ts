import { setTimeout as sleep } from 'node:timers/promises';
import { workflowSchema } from '../server/domain/plan';
import type { Environment } from '../server/platform/config';
import { registerAgent } from '../server/registry/cards/register';
import { signalboxRunner, type Runner } from './orchestration/runners';
import { install } from './support/installation';
import { median, quantile, rounded } from './support/load';
import { spawnNode } from './support/processes';

const RUNS = 5000;
const WARM_UP_RUNS = 300;
const RUNS_A_SECOND = 100;
const TIMEOUT_MS = 2000;

/** Plain round robin has no breaker either, so its thresholds are put out of reach. */
const STATIC: Environment = {
  SIGNALBOX_ROUTING: 'round_robin',
  SIGNALBOX_BREAKER_OPEN_PERCENT: '100',
  SIGNALBOX_BREAKER_OPEN_FAILURES: '20',
};

interface Side {
  settings?: Environment;
  maxAttempts?: number;
  idempotent?: boolean;
}

interface Figures {
  errorRate: number;
  p50Ms: number;
  p99Ms: number;
  /** Sent to the faulty instance, retries included. */
  faultyCalls: number;
}

/** Runs arrive on schedule whatever becomes of earlier ones, and are timed from when they were due. */
async function openLoop(runner: Runner, count: number): Promise<number[]> {
  const started = performance.now();
  const latencies: Promise<number>[] = [];
  for (let index = 0; index < count; index++) {
    const due = started + (1000 * index) / RUNS_A_SECOND;
    while (performance.now() < due) await sleep(due - performance.now());
    latencies.push(runner().then(() => performance.now() - due));
  }
  return Promise.all(latencies);
}

async function measure(origin: string, { settings, maxAttempts, idempotent = true }: Side): Promise<Figures> {
  const site = await install(settings);
  try {
    await fetch(`${origin}/mend`, { method: 'POST' });
    await registerAgent(site.admin, {
      card: { name: 'Shipments', url: `${origin}/0`, protocolVersion: '1.0', skills: [{ id: 'status' }] },
      instances: [`${origin}/1`, `${origin}/2`],
      riskTier: 1,
      idempotent,
      costUsd: 0.001,
      timeoutMs: TIMEOUT_MS,
    });
    const runner = signalboxRunner(
      site,
      workflowSchema.parse({ steps: [{ id: 'only', capability: 'status', maxAttempts }] }),
    );
    await openLoop(runner, WARM_UP_RUNS);

    await fetch(`${origin}/break`, { method: 'POST' });
    const since = { gte: new Date() };
    const latencies = await openLoop(runner, RUNS);
    const { db } = site.platform;
    const completed = await db.run.count({ where: { createdAt: since, status: 'completed' } });
    const faulty = await db.instance.findFirstOrThrow({ where: { endpoint: `${origin}/2` } });
    return {
      errorRate: rounded(1 - completed / RUNS, 4),
      p50Ms: rounded(median(latencies), 0),
      p99Ms: rounded(quantile(latencies, 0.99), 0),
      faultyCalls: await db.call.count({ where: { instanceId: faulty.id, sentAt: since } }),
    };
  } finally {
    await site.remove();
  }
}

/** `quick` measures only the two sides that the last line compares. */
export default async function routing([mode]: string[]): Promise<void> {
  const instances = spawnNode(['bench/routing/instances.js'], {}, /^http/);
  try {
    const origin = await instances.ready;
    const roundRobin = await measure(origin, { settings: STATIC, maxAttempts: 1 });
    const ours = await measure(origin, {});
    const figures: Record<string, Figures> = { 'Round robin': roundRobin, Signalbox: ours };
    if (mode !== 'quick') {
      figures['Round robin, one retry'] = await measure(origin, { settings: STATIC, maxAttempts: 2 });
      figures['Signalbox, not idempotent'] = await measure(origin, { idempotent: false });
    }
    console.table(figures);
    const p99Ratio = rounded(ours.p99Ms / roundRobin.p99Ms, 3);
    console.log(
      JSON.stringify({ staticErrorRate: roundRobin.errorRate, errorRate: ours.errorRate, p99Ratio, figures }),
    );
  } finally {
    await instances.stop();
  }
}
