import { z } from 'zod';
import { toUsd } from '../domain/money';
import { USAGE, type Usage } from './rollups';

export type UsageRow = Usage & { agentId: string; teamId: string; shape: string };
type CallRow = Pick<UsageRow, 'agentId' | 'teamId' | 'shape' | 'calls'>;

export const figuresSchema = z.object({
  calls: z.number(),
  /** Of the calls that succeeded or failed by the agent's doing. Null when there were none. */
  successRate: z.number().nullable(),
  costUsd: z.number(),
  meanLatencyMs: z.number().nullable(),
  agents: z.number(),
  teams: z.number(),
  workflows: z.number(),
});
export type Figures = z.infer<typeof figuresSchema>;

/** One number for each period of the range. */
export const seriesSchema = z.object({
  calls: z.array(z.number()),
  workflows: z.array(z.number()),
  teams: z.array(z.number()),
});
export type Series = z.infer<typeof seriesSchema>;

export function totalOf(rows: Usage[]): Usage {
  const total = USAGE.measures.map((measure) => [measure, rows.reduce((sum, row) => sum + row[measure], 0)]);
  return Object.fromEntries(total) as Usage;
}

/** Being a candidate is not being used, so rows without a call are passed over. */
function distinct(rows: CallRow[], key: 'agentId' | 'teamId' | 'shape'): number {
  return new Set(rows.filter((row) => row.calls > 0).map((row) => row[key])).size;
}

export function measuresOf({
  calls,
  successes,
  failures,
  costMicros,
  latencyMs,
}: Usage): Omit<Figures, 'agents' | 'teams' | 'workflows'> {
  return {
    calls,
    successRate: successes + failures > 0 ? successes / (successes + failures) : null,
    costUsd: toUsd(costMicros),
    meanLatencyMs: successes > 0 ? latencyMs / successes : null,
  };
}

export function figuresOf(rows: UsageRow[]): Figures {
  return {
    ...measuresOf(totalOf(rows)),
    agents: distinct(rows, 'agentId'),
    teams: distinct(rows, 'teamId'),
    workflows: distinct(rows, 'shape'),
  };
}

export const byCalls = (a: { calls: number; name: string }, b: { calls: number; name: string }): number =>
  b.calls - a.calls || a.name.localeCompare(b.name);
