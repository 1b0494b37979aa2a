import { z } from 'zod';
import type { BoundaryKey } from './boundary';
import { formatUsd } from './money';

export type SubjectKind = 'agent' | 'tool' | 'route' | 'use_case' | 'queue';
export type Unit = 'share' | 'times' | 'usd' | 'seconds' | 'count';

export const WINDOWS = { 15: '15 minutes', 60: 'hour', 240: '4 hours', 1440: '24 hours' } as const;
export type WindowMinutes = keyof typeof WINDOWS;
export const WINDOW_MINUTES = [15, 60, 240, 1440] as const;

export interface Metric {
  label: string;
  boundary: BoundaryKey;
  /** Null for a figure of the whole installation. */
  per: SubjectKind | null;
  unit: Unit;
  /** What it is measured over. Null for a state of the moment, which has no window. */
  over: string | null;
  /** The default rule. */
  threshold: number;
  windowMinutes: WindowMinutes;
  minCount: number;
  enabled: boolean;
}

function rate(
  label: string,
  boundary: BoundaryKey,
  per: SubjectKind,
  over: string,
  [threshold, windowMinutes, minCount]: [number, WindowMinutes, number],
): Metric {
  return { label, boundary, per, over, threshold, windowMinutes, minCount, unit: 'share', enabled: true };
}

function state(
  label: string,
  boundary: BoundaryKey,
  per: SubjectKind | null,
  unit: Unit,
  threshold: number,
): Metric {
  return { label, boundary, per, unit, threshold, over: null, windowMinutes: 15, minCount: 1, enabled: true };
}

/** Every default needs a sample, so that a few bad calls on a quiet day raise nothing. */
// prettier-ignore
export const METRICS = {
  agent_failures: rate('Failed calls to an agent', 'orchestration', 'agent', 'calls', [0.25, 15, 20]),
  agent_latency: { ...rate('An agent’s mean time to answer', 'orchestration', 'agent', 'calls', [30, 15, 20]), unit: 'seconds', enabled: false },
  agent_cut_off: rate('An agent’s instances that are cut off', 'orchestration', 'agent', 'calls', [1, 1440, 20]),
  handoff_failures: rate('Handoffs that break a contract', 'orchestration', 'agent', 'handoffs', [0.2, 60, 30]),
  drift: rate('Drift in an agent’s outputs', 'orchestration', 'agent', 'outputs', [0.3, 240, 30]),
  runs_failed: rate('Runs that fail or expire', 'orchestration', 'use_case', 'runs', [0.25, 60, 30]),
  runs_in_conflict: rate('Runs that end in a policy conflict', 'orchestration', 'use_case', 'runs', [0.4, 60, 50]),
  // While agents are still being registered most requests are referred, and rightly.
  runs_referred: { ...rate('Runs that are referred to a person', 'review', 'use_case', 'runs', [0.5, 60, 30]), enabled: false },
  case_cost_rise: { ...rate('Cost per resolved case, against its baseline', 'orchestration', 'use_case', 'cases', [2, 240, 30]), unit: 'times' },
  case_cost: { ...rate('Cost per resolved case', 'orchestration', 'use_case', 'cases', [1, 240, 30]), unit: 'usd', enabled: false },
  backlog_wait: state('The longest wait for a worker', 'orchestration', null, 'seconds', 120),
  dead_letters: state('Dead letters', 'orchestration', null, 'count', 1),
  route_failures: rate('Failed calls on a model route', 'gateway', 'route', 'calls', [0.25, 15, 20]),
  guardrail_triggers: rate('Model requests that trigger a guardrail', 'gateway', 'agent', 'requests', [0.2, 60, 30]),
  tool_failures: rate('Failed calls to a tool', 'tools', 'tool', 'calls', [0.4, 15, 20]),
  knowledge_failures: rate('Failed calls to the corpus or memory', 'knowledge', 'tool', 'calls', [0.25, 15, 20]),
  queue_overdue: state('Overdue items in a queue', 'review', 'queue', 'count', 10),
  integrity: state('Open findings of the evidence self-check', 'evidence', null, 'count', 1),
} satisfies Record<string, Metric>;
export type MetricKey = keyof typeof METRICS;
export const METRIC_KEYS = Object.keys(METRICS) as [MetricKey, ...MetricKey[]];
export const metricKeySchema = z.enum(METRIC_KEYS);

export const alertRuleSchema = z.object({
  metric: metricKeySchema,
  /** Empty for every subject. A rule for one subject takes the place of that one. */
  subjectId: z
    .string()
    .regex(/^[\w.-]{0,64}$/, 'must be an id or a key')
    .default(''),
  enabled: z.boolean().default(true),
  /** The alert is raised at this value and above. A share runs from 0 to 1. */
  threshold: z.number().positive().max(1_000_000),
  windowMinutes: z.literal(WINDOW_MINUTES, 'must be 15, 60, 240 or 1440').default(15),
  /** With fewer calls, runs or outputs than this in the window, nothing is raised. */
  minCount: z.int().min(1).max(1_000_000).default(1),
});
export type AlertRule = z.infer<typeof alertRuleSchema>;

export function formatReading(value: number, unit: Unit): string {
  const figure = (digits: number, scale = 1): string =>
    (value * scale).toLocaleString('en-US', { maximumFractionDigits: digits });
  if (unit === 'usd') return formatUsd(value);
  if (unit === 'share') return `${figure(1, 100)}%`;
  return unit === 'count' ? figure(0) : `${figure(1)} ${unit === 'times' ? 'times' : 's'}`;
}
