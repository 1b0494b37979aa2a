import { groupBy } from '../../domain/group-by';
import type { Span } from '../../insights/buckets';
import { CASES, SPEND } from '../../insights/costs/rollups';
import { sum } from '../../insights/rollups';
import type { Platform } from '../../platform/platform';
import { registryView } from '../../registry/view';
import { CALLS, MODELS, OUTCOMES } from '../signals/rollups';
import { totalOf } from '../signals/totals';

type Totals<R extends { measures: readonly string[] }> = Record<R['measures'][number], number>;
export type CallTotals = Totals<typeof CALLS>;
export type ModelTotals = Totals<typeof MODELS>;
export type OutcomeTotals = Totals<typeof OUTCOMES>;

function totalsBy<Row extends Record<Measure, number>, Measure extends string>(
  rows: Row[],
  measures: readonly Measure[],
  keyOf: (row: Row) => string | undefined,
): Map<string, Record<Measure, number>> {
  return new Map([...groupBy(rows, keyOf)].map(([key, group]) => [key, totalOf(group, measures)]));
}

export async function measureCalls(
  platform: Platform,
  span: Span,
): Promise<{ all: CallTotals; byAgent: Map<string, CallTotals>; byTool: Map<string, CallTotals> }> {
  const { measures } = CALLS;
  const rows = await sum(platform, CALLS, { spans: [span], by: ['capabilityId'], measures });
  const { byId } = await registryView(platform);
  const placed = rows.map((row) => ({ capability: byId.get(row.capabilityId), ...row }));
  return {
    all: totalOf(rows, measures),
    byAgent: totalsBy(placed, measures, ({ capability }) =>
      capability?.tool ? undefined : capability?.agentId,
    ),
    byTool: totalsBy(placed, measures, ({ capability }) => capability?.tool && capability.family),
  };
}

export async function measureModels(
  platform: Platform,
  span: Span,
): Promise<{ all: ModelTotals; byAgent: Map<string, ModelTotals>; byRoute: Map<string, ModelTotals> }> {
  const { measures } = MODELS;
  const rows = await sum(platform, MODELS, { spans: [span], by: ['route', 'agentId'], measures });
  return {
    all: totalOf(rows, measures),
    byAgent: totalsBy(rows, measures, ({ agentId }) => agentId),
    byRoute: totalsBy(rows, measures, ({ route }) => route),
  };
}

export async function measureOutcomes(platform: Platform, span: Span): Promise<Map<string, OutcomeTotals>> {
  const rows = await sum(platform, OUTCOMES, {
    spans: [span],
    by: OUTCOMES.keys,
    measures: OUTCOMES.measures,
  });
  return new Map(rows.map((row) => [row.useCaseKey, row]));
}

/** By use case, what its runs spent and how many cases they resolved. */
export async function measureCases(
  platform: Platform,
  span: Span,
): Promise<Map<string, { micros: number; resolved: number }>> {
  const money = ['meteredMicros', 'declaredMicros', 'estimatedMicros'] as const;
  const spend = await sum(platform, SPEND, { spans: [span], by: ['useCaseKey', 'source'], measures: money });
  const cases = await sum(platform, CASES, { spans: [span], by: ['useCaseKey'], measures: CASES.measures });
  const rows = [
    ...spend
      .filter(({ source }) => source === 'run')
      .map((row) => ({ micros: money.reduce((all, name) => all + row[name], 0), resolved: 0, ...row })),
    ...cases.map((row) => ({ micros: 0, ...row })),
  ];
  return totalsBy(rows, ['micros', 'resolved'], ({ useCaseKey }) => useCaseKey);
}
