import { GRAINS } from '../server/insights/buckets';
import { CASES, SPEND } from '../server/insights/costs/rollups';
import type { Rollup } from '../server/insights/rollups';
import { evaluateAlerts } from '../server/operations/alerts/evaluate';
import { CALLS, MODELS, OUTCOMES, OUTPUTS, REVIEWS } from '../server/operations/signals/rollups';
import { install, restOf, type Installation } from './support/installation';
import { quantile, rounded } from './support/load';
import { responderCard } from './support/responder-card';

const DAYS = 15;
const USE_CASES = 5;
const REPEATS = 20;

const USE_CASE = `generate_series(1, ${USE_CASES}) AS u`;
const TEAM = '(SELECT id FROM "Team" LIMIT 1)';

/** For each rollup, the values of its keys and where they come from. Every agent is at work in every bucket. */
const SOURCES: [Rollup<string, string>, string, string][] = [
  [CALLS, `c.id, 'case-' || u`, `"Capability" c, ${USE_CASE}`],
  [MODELS, `'route', c."agentId", 'case-1'`, '"Capability" c'],
  [OUTCOMES, `'case-' || u`, USE_CASE],
  [REVIEWS, `'case-' || u, 'general', 'normal'`, USE_CASE],
  [
    OUTPUTS,
    `c."agentId", c.key, d, b`,
    `"Capability" c, unnest('{status,size,confidence}'::text[]) d, generate_series(1, 3) b`,
  ],
  [SPEND, `${TEAM}, 'case-' || u, c."agentId", '', 'run'`, `"Capability" c, ${USE_CASE}`],
  ...SPEND.summaries.map((summary, n): (typeof SOURCES)[number] =>
    n === 0
      ? [summary, `${TEAM}, 'case-' || u, '', 'run'`, USE_CASE]
      : [summary, `c."agentId", 'run'`, '"Capability" c'],
  ),
  [CASES, `${TEAM}, 'case-' || u`, USE_CASE],
];

/** A rollup has a row for each bucket and key however many runs fell in it, so the rows are written directly. */
async function fill({ platform: { pool } }: Installation): Promise<void> {
  for (const [{ table, keys, measures }, values, from] of SOURCES) {
    await pool.query(`
      INSERT INTO "${table}" (minutes, at, "${[...keys, ...measures].join('", "')}")
      SELECT grain, at, ${values}, ${measures.map((name) => (name === 'calls' || name === 'completed' ? 'grain * 100' : 'grain')).join()}
      FROM unnest(ARRAY[${GRAINS.join()}]) AS grain, make_interval(mins => grain) AS step,
        generate_series(date_bin(step, now() - interval '${DAYS} days', 'epoch'), now(), step) AS at, ${from}`);
    await pool.query(`ANALYZE "${table}"`);
  }
}

/** `npm run bench -- operations [AGENTS]`: how long the Operations screen takes with every bucket of its rollups full. */
export default async function operations([agents = '50']: string[]): Promise<void> {
  const installation = await install({ SIGNALBOX_ALERT_SECONDS: '0' });
  const rest = restOf(installation);
  try {
    for (let index = 0; index < Number(agents); index++)
      await rest('POST', '/agents', { card: responderCard(`agent-${index}`, installation.url) });
    await fill(installation);
    const reads: Record<string, () => Promise<unknown>> = {
      'health, 1 hour': () => rest('GET', '/operations/health'),
      'health, 24 hours': () => rest('GET', '/operations/health?minutes=1440'),
      capacity: () => rest('GET', '/operations/capacity?volume=3'),
      'what a switch affects': () => rest('GET', '/stops/effects?scope=everything'),
      'one pass of the alert rules': () => evaluateAlerts(installation.platform),
    };
    const rows = [];
    for (const [name, read] of Object.entries(reads)) {
      const times: number[] = [];
      for (await read(); times.length < REPEATS;) {
        const started = performance.now();
        await read();
        times.push(performance.now() - started);
      }
      rows.push({
        read: name,
        p50Ms: rounded(quantile(times, 0.5), 0),
        p95Ms: rounded(quantile(times, 0.95), 0),
      });
    }
    console.table(rows);
    // The rules are judged in the background, where nobody waits for them.
    const [rules, ...screen] = rows.map(({ p95Ms }) => p95Ms).reverse();
    console.log(JSON.stringify({ worstP95Ms: Math.max(...screen), alertPassP95Ms: rules }));
  } finally {
    await installation.remove();
  }
}
