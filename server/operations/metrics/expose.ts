import { setTimeout as sleep } from 'node:timers/promises';
import { Gauge, Registry, collectDefaultMetrics } from 'prom-client';
import { dispatchHold } from '../../platform/dispatch-hold';
import { perPlatform, type Platform } from '../../platform/platform';
import { ownMetrics } from '../../platform/telemetry/metrics';
import { VERSION } from '../../platform/version';
import { workerLoad } from '../../runs/worker';
import { embedderStatus } from '../../search/embedder';
import { readInstallation } from './installation';
import { reading, type Reading } from './reading';

/** Half of Prometheus's usual time-out. */
const DATABASE_MS = 5000;

/** Node's own figures take timers and observers, so they begin with the first scrape. */
const nodeMetrics = perPlatform(() => {
  const register = new Registry();
  collectDefaultMetrics({ register });
  // These are gauges under counters' names, and sums of others.
  for (const name of ['handles', 'requests', 'resources'])
    register.removeSingleMetric(`nodejs_active_${name}_total`);
  return register;
});

const pending = perPlatform((): { read?: Promise<Reading[] | null> } => ({}));

/** Null when the database fails or is slow. Scrapes that come meanwhile share one reading, and add no load. */
function installationReadings(platform: Platform): Promise<Reading[] | null> {
  const shared = pending(platform);
  shared.read ??= readInstallation(platform)
    .catch((err: unknown) => {
      platform.log.warn({ err }, 'Metrics could not be read from the database');
      return null;
    })
    .finally(() => delete shared.read);
  return Promise.race([shared.read, sleep(DATABASE_MS, null, { ref: false })]);
}

function processReadings(platform: Platform, databaseUp: boolean): Reading[] {
  const { pool, config } = platform;
  const held = workerLoad(platform).held?.();
  const { restored, rewound } = dispatchHold(platform);
  return [
    reading('build_info', 'The version of this process.', [[{ version: VERSION }, 1]]),
    reading('database_up', 'Whether the database answered for this scrape.', databaseUp),
    reading('database_connections', 'Connections of this process, and queries that wait for one.', [
      [{ state: 'busy' }, pool.totalCount - pool.idleCount],
      [{ state: 'idle' }, pool.idleCount],
      [{ state: 'waiting' }, pool.waitingCount],
    ]),
    reading('embedding_model', 'The state of the embedding model.', [
      [{ state: embedderStatus(platform).state }, 1],
    ]),
    ...(held === undefined
      ? []
      : [
          reading('worker_slots', 'How many runs this worker drives at once.', config.runSlots),
          reading('worker_runs', 'The runs that this worker holds.', held),
          reading(
            'dispatch_held',
            'Whether a restore keeps this worker from taking runs.',
            restored || rewound,
          ),
        ]),
  ];
}

/** Every metric of this process, in Prometheus's text format. */
export async function exposeMetrics(platform: Platform): Promise<string> {
  const installation = await installationReadings(platform);
  const gauges = new Registry();
  for (const { name, help, series } of [
    ...processReadings(platform, installation !== null),
    ...(installation ?? []),
  ]) {
    const labelNames = Object.keys(series[0]?.[0] ?? {});
    const gauge = new Gauge({
      name: `signalbox_${name}`,
      help,
      labelNames,
      registers: series.length > 0 ? [gauges] : [],
    });
    for (const [labels, value] of series) gauge.inc(labels, value);
  }
  return Registry.merge([gauges, ownMetrics(platform), nodeMetrics(platform)]).metrics();
}
