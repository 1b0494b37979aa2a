import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { WINDOW_MINUTES } from '../../domain/alert-rule';
import { MINUTE_MS } from '../../domain/durations';
import { toUsd } from '../../domain/money';
import { END_STATES, endStateSchema } from '../../domain/run-status';
import { GRAINS, bucketOf, type Span } from '../../insights/buckets';
import { sum } from '../../insights/rollups';
import type { Platform } from '../../platform/platform';
import { driftSchema, readDrift } from '../signals/drift';
import { OUTCOMES } from '../signals/rollups';
import { DAY_MINUTES, lastMinutes, ratioOf, totalOf } from '../signals/totals';
import { namesOf } from '../subjects';
import { measureCalls, measureCases, measureModels } from './measure';
import { processSchema, readProcesses } from './processes';
import { handoffFailureRate, providerSchema, readProviders } from './providers';
import { jobsSchema, queueHealthSchema, readJobs, readQueueHealth } from './waiting';

export const overviewQuerySchema = z.object({
  minutes: z
    .int()
    .refine((minutes) => WINDOW_MINUTES.some((known) => known === minutes), 'must be 15, 60, 240 or 1440')
    .default(60),
});

const endingsSchema = z.record(endStateSchema, z.int());
const rateSchema = z.object({ rate: z.number().nullable(), of: z.int() });

export const overviewSchema = z.object({
  /** The window begins on a quarter of an hour. */
  from: z.string(),
  runs: endingsSchema,
  series: z.array(z.object({ from: z.string(), to: z.string(), runs: endingsSchema })),
  handoffFailures: rateSchema,
  guardrailTriggers: rateSchema,
  cases: z.object({ resolved: z.int(), usdEach: z.number().nullable() }),
  agents: z.array(providerSchema),
  tools: z.array(providerSchema),
  routes: z.array(providerSchema),
  /** The dimension of each skill that has moved furthest. */
  drift: z.array(driftSchema.extend({ agentName: z.string() })),
  queues: z.array(queueHealthSchema),
  processes: z.array(processSchema),
  jobs: jobsSchema,
});
export type Overview = z.infer<typeof overviewSchema>;

async function readSeries(platform: Platform, span: Span, minutes: number): Promise<Overview['series']> {
  const grain = minutes < DAY_MINUTES ? GRAINS[0] : GRAINS[1];
  const spans: Span[] = [];
  for (let at = bucketOf(span.from, grain); at < span.to; at += grain * MINUTE_MS)
    spans.push({ from: Math.max(at, span.from), to: at + grain * MINUTE_MS });
  const rows = await sum(platform, OUTCOMES, { spans, by: [], measures: END_STATES });
  return spans.map(({ from, to }, index) => ({
    from: new Date(from).toISOString(),
    to: new Date(to).toISOString(),
    runs: totalOf(
      rows.filter((row) => row.span === index),
      END_STATES,
    ),
  }));
}

async function furthestDrift(platform: Platform, span: Span): Promise<Overview['drift']> {
  const names = await namesOf(platform, 'agent');
  const furthest = new Map<string, Overview['drift'][number]>();
  for (const drift of await readDrift(platform, span)) {
    const name = `${drift.agentId} ${drift.skill}`;
    if (!furthest.has(name))
      furthest.set(name, { agentName: names.get(drift.agentId) ?? 'An agent', ...drift });
  }
  return [...furthest.values()];
}

/** Everything on the Health tab. It reads rollups and what is open now, so it takes no longer as runs add up. */
export async function readOverview(
  caller: Caller,
  { minutes }: z.infer<typeof overviewQuerySchema>,
): Promise<Overview> {
  demand(caller, 'stops.manage');
  const { platform } = caller;
  const span = lastMinutes(Date.now(), minutes);
  const [calls, models, cases, series, drift, queues, processes, jobs] = await Promise.all([
    measureCalls(platform, span),
    measureModels(platform, span),
    measureCases(platform, span),
    readSeries(platform, span, minutes),
    furthestDrift(platform, span),
    readQueueHealth(platform),
    readProcesses(platform.db),
    readJobs(platform.db),
  ]);
  const { micros, resolved } = totalOf([...cases.values()], ['micros', 'resolved']);
  return {
    from: new Date(span.from).toISOString(),
    runs: totalOf(
      series.map(({ runs }) => runs),
      END_STATES,
    ),
    series,
    handoffFailures: { rate: handoffFailureRate(calls.all), of: calls.all.calls + calls.all.refused },
    guardrailTriggers: { rate: ratioOf(models.all.triggers, models.all.requests), of: models.all.requests },
    cases: { resolved, usdEach: ratioOf(toUsd(micros), resolved) },
    ...(await readProviders(platform, calls, models)),
    drift,
    queues,
    processes,
    jobs,
  };
}
