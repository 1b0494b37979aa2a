import type { MetricKey } from '../../domain/alert-rule';
import { toUsd } from '../../domain/money';
import { END_STATES } from '../../domain/run-status';
import type { Span } from '../../insights/buckets';
import type { Platform } from '../../platform/platform';
import { registryView } from '../../registry/view';
import {
  measureCalls,
  measureCases,
  measureModels,
  measureOutcomes,
  type OutcomeTotals,
} from '../health/measure';
import { instancesByAgent } from '../health/providers';
import { readJobs, readQueueHealth } from '../health/waiting';
import { LEAST_BASELINE, readDrift } from '../signals/drift';
import { baselineOf, ratioOf } from '../signals/totals';

/** One metric of one subject. `count` is the size of the sample. */
export interface Reading {
  subjectId: string;
  value: number;
  count: number;
  /** A sentence that says more than the figure does. */
  detail?: string;
}

type Gauge = (platform: Platform, span: Span) => Promise<Reading[]>;

/** `parts` gives what is divided, and the count that it is divided by. */
function ratios<T>(totals: Iterable<[string, T]>, parts: (total: T) => [number, number]): Reading[] {
  return [...totals].map(([subjectId, total]) => {
    const [part, count] = parts(total);
    return { subjectId, count, value: ratioOf(part, count) ?? 0 };
  });
}

const whole = (value: number): Reading[] => [{ subjectId: '', value, count: 1 }];
const failed = ({ failures, calls }: { failures: number; calls: number }): [number, number] => [
  failures,
  calls,
];

/** What an operator's own switch did is no news, so those runs count on neither side. */
function ofRuns(part: (totals: OutcomeTotals) => number): Gauge {
  return async (platform, span) =>
    ratios(await measureOutcomes(platform, span), (totals) => [
      part(totals),
      END_STATES.reduce((sum, state) => sum + totals[state], 0) - totals.stopped - totals.diverted,
    ]);
}

/** The corpus and memory are the tools that Signalbox runs itself. */
function ofTools(builtIn: boolean): Gauge {
  return async (platform, span) => {
    const { byTool } = await measureCalls(platform, span);
    if (byTool.size === 0) return [];
    const own = await platform.db.tool.findMany({
      where: { server: { transport: 'builtin' } },
      select: { id: true },
    });
    return ratios(byTool, failed).filter(
      ({ subjectId }) => own.some(({ id }) => id === subjectId) === builtIn,
    );
  };
}

const caseCost: Gauge = async (platform, span) =>
  ratios(await measureCases(platform, span), ({ micros, resolved }) => [toUsd(micros), resolved]);

export const GAUGES: Record<MetricKey, Gauge> = {
  agent_failures: async (platform, span) => ratios((await measureCalls(platform, span)).byAgent, failed),
  agent_latency: async (platform, span) =>
    ratios((await measureCalls(platform, span)).byAgent, ({ latencyMs, calls }) => [latencyMs / 1000, calls]),
  // Its calls in the window only say that the agent is in use.
  async agent_cut_off(platform, span) {
    const instances = instancesByAgent(await registryView(platform));
    return [...(await measureCalls(platform, span)).byAgent].map(([subjectId, { calls }]) => {
      const states = instances.get(subjectId) ?? [];
      const open = states.filter(({ state }) => state === 'open').length;
      return { subjectId, count: calls, value: ratioOf(open, states.length) ?? 0 };
    });
  },
  handoff_failures: async (platform, span) =>
    ratios((await measureCalls(platform, span)).byAgent, (sent) => [
      sent.brokenHandoffs,
      sent.calls + sent.refused,
    ]),
  drift: async (platform, span) =>
    (await readDrift(platform, span))
      .filter(({ beyondChance }) => beyondChance)
      .map(({ agentId, skill, shift, outputs, change }) => ({
        subjectId: agentId,
        value: shift,
        count: outputs,
        detail: `In ${skill}, ${change}.`,
      })),
  runs_failed: ofRuns(({ failed: technical, expired }) => technical + expired),
  runs_in_conflict: ofRuns((totals) => totals.policy_conflict - totals.stopped),
  runs_referred: ofRuns(({ referred, diverted }) => referred - diverted),
  case_cost: caseCost,
  async case_cost_rise(platform, span) {
    const baselines = await caseCost(platform, baselineOf(span));
    return (await caseCost(platform, span)).flatMap((reading) => {
      const before = baselines.find(({ subjectId }) => subjectId === reading.subjectId);
      return before?.value && before.count >= LEAST_BASELINE
        ? { ...reading, value: reading.value / before.value }
        : [];
    });
  },
  backlog_wait: async ({ db }) => whole((await readJobs(db)).longestWaitSeconds),
  dead_letters: async ({ db }) => whole((await readJobs(db)).deadLetters),
  route_failures: async (platform, span) => ratios((await measureModels(platform, span)).byRoute, failed),
  guardrail_triggers: async (platform, span) =>
    ratios((await measureModels(platform, span)).byAgent, ({ triggers, requests }) => [triggers, requests]),
  tool_failures: ofTools(false),
  knowledge_failures: ofTools(true),
  queue_overdue: async (platform) =>
    (await readQueueHealth(platform)).map(({ key, overdue }) => ({
      subjectId: key,
      value: overdue,
      count: 1,
    })),
  integrity: async ({ db }) => whole(await db.integrityAlert.count({ where: { acknowledgedAt: null } })),
};
