import { execFile } from 'node:child_process';
import { createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { request } from 'undici';
import { indexRuns } from '../server/audit/index-runs';
import type { Verification } from '../server/domain/evidence/verify/findings';
import { seal } from '../server/evidence/log/seal';
import { start } from '../server/main';
import { loadConfig } from '../server/platform/config';
import { openPlatform, publicUrl } from '../server/platform/platform';
import { copyRun } from './evidence/copies';
import { CHAIN, registerResponders, restRunner, type Runner } from './orchestration/runners';
import { install, type Installation } from './support/installation';
import { median, quantile, rounded } from './support/load';
import { spawnNode } from './support/processes';

const RUNS_PER_SECOND = 10;
const WARM_UP_MS = 4000;
const PRINT_PEAK =
  'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

const run = promisify(execFile);
const megabytesOf = async (pid: number): Promise<number> =>
  Number((await run('ps', ['-o', 'rss=', '-p', String(pid)])).stdout) / 1024;

/** Starts runs at a steady rate, whatever becomes of them, until `work` is done. */
async function whileRunning<T>(
  runner: Runner,
  work: () => Promise<T>,
): Promise<{ result: T; seconds: number; latenciesMs: number[] }> {
  const runs: Promise<number>[] = [];
  const timed = (at = performance.now()): Promise<number> => runner().then(() => performance.now() - at);
  const timer = setInterval(() => runs.push(timed()), 1000 / RUNS_PER_SECOND);
  const started = performance.now();
  const result = await work().finally(() => clearInterval(timer));
  return {
    result,
    seconds: rounded((performance.now() - started) / 1000, 1),
    latenciesMs: await Promise.all(runs),
  };
}

async function save({ url, key }: Installation, path: string, file: string): Promise<void> {
  const { statusCode, body } = await request(`${url}/api/v1${path}`, {
    headers: { authorization: `Bearer ${key}` },
  });
  if (statusCode !== 200) throw new Error(await body.text());
  await pipeline(body, createWriteStream(file));
}

/** Fills the database, and leaves it closed. Resolves with how many events a second the sealer took in. */
async function fill(site: Installation, origin: string, events: number): Promise<number> {
  await registerResponders(site, origin);
  await restRunner(site, CHAIN)();
  await site.platform.closers.close();
  // With no background work, so that the sealer can be timed alone.
  const platform = await openPlatform(loadConfig(site.settings));
  try {
    await copyRun(platform, (await platform.db.run.findFirstOrThrow()).id, events);
    await platform.pool.query('ANALYZE');
    const started = performance.now();
    await seal(platform);
    const sealedPerSecond = Math.round((1000 * events) / (performance.now() - started));
    await indexRuns(platform);
    // The dashboards' folds would have read these events as they came.
    const { position } = await platform.db.eventCursor.findUniqueOrThrow({ where: { name: 'sealer' } });
    await platform.pool.query(`UPDATE "EventCursor" SET position = $1`, [JSON.stringify(position)]);
    await platform.pool.query('ANALYZE "Leaf"');
    return sealedPerSecond;
  } finally {
    await platform.closers.close();
  }
}

async function measure(site: Installation, pid: number): Promise<Record<string, number>> {
  const runner = restRunner(site, CHAIN);
  const [zip = '', key = ''] = ['bundle.zip', 'key.pem'].map((name) =>
    join(site.platform.config.dataDir, name),
  );
  await save(site, '/evidence/key', key);
  await whileRunning(runner, () => sleep(WARM_UP_MS));
  const quiet = await whileRunning(runner, () => sleep(WARM_UP_MS));

  const memory = [await megabytesOf(pid)];
  const sampler = setInterval(() => void megabytesOf(pid).then((used) => memory.push(used)), 250);
  const exported = await whileRunning(runner, () => save(site, '/evidence/bundle', zip)).finally(() =>
    clearInterval(sampler),
  );
  const verified = await whileRunning(runner, () =>
    run(process.execPath, [
      '--import',
      PRINT_PEAK,
      'bin/signalbox.js',
      'verify',
      zip,
      '--key',
      key,
      '--json',
    ]),
  );
  const { summary } = JSON.parse(verified.result.stdout) as Verification;
  if (!summary?.period) throw new Error('The bundle does not prove its period.');
  return {
    events: summary.events,
    zipMb: Math.round((await stat(zip)).size / 2 ** 20),
    exportSeconds: exported.seconds,
    exportExtraMb: Math.round(Math.max(...memory) - (memory[0] ?? 0)),
    verifySeconds: verified.seconds,
    verifyPeakMb: Math.round(Number(verified.result.stderr.trim().split('\n').at(-1)) / 1024),
    runP50Ms: Math.round(median(quiet.latenciesMs)),
    runP50MsWhileExporting: Math.round(median(exported.latenciesMs)),
    runP99MsWhileExporting: Math.round(quantile(exported.latenciesMs, 0.99)),
  };
}

/** Takes the number of events. `server` is the process that is measured, fresh so that filling leaves no slack in it. */
export default async function evidence([count = '1000000']: string[]): Promise<void> {
  if (count === 'server')
    return console.log(publicUrl(await start(loadConfig(process.env), { console: false })));
  const bench = ['scripts/measure.js', 'bench'];
  const responders = spawnNode([...bench, 'orchestration', 'responders'], {}, /^http/);
  const site = await install();
  try {
    const sealedPerSecond = await fill(site, await responders.ready, Number(count));
    const server = spawnNode([...bench, 'evidence', 'server'], site.settings, /^http/);
    const figures = await server.ready
      .then((url) => measure({ ...site, url }, server.pid))
      .finally(() => server.stop());
    console.table({ ...figures, sealedPerSecond });
    console.log(JSON.stringify({ ...figures, sealedPerSecond }));
  } finally {
    await Promise.all([responders.stop(), site.remove()]);
  }
}
