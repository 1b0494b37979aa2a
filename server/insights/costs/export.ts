import { z } from 'zod';
import type { Caller } from '../../access/caller';
import type { Download } from '../../domain/download';
import { labelOf } from '../../domain/fields';
import { toCsv } from '../../platform/csv';
import { rangeFields } from '../range';
import { costReport, dimensionSchema, type Line } from './report';

export const costsExportSchema = z.object({
  by: z.enum([...dimensionSchema.options, 'period']),
  ...rangeFields(),
});

const MONEY = {
  totalUsd: 'Total (USD)',
  meteredUsd: 'Metered (USD)',
  declaredUsd: 'Declared (USD)',
  estimatedUsd: 'Estimated (USD)',
};
const FIGURES = {
  ...MONEY,
  backgroundUsd: 'Background (USD)',
  calls: 'Calls',
  overcharges: 'Calls above their quote',
  tokens: 'Tokens',
  promptTokens: 'Prompt tokens',
  cachedTokens: 'Cached tokens',
  repeatedTokens: 'Repeated tokens',
  repeatedUsd: 'Repeated at full price (USD)',
  resolvedCases: 'Resolved cases',
  perResolvedUsd: 'Per resolved case (USD)',
} satisfies Partial<Record<keyof Line, string>>;

const cells = <K extends string>(columns: Record<K, string>, row: Record<NoInfer<K>, unknown>): unknown[] =>
  (Object.keys(columns) as K[]).map((column) => row[column]);

export async function exportCosts(
  caller: Caller,
  { by, ...query }: z.infer<typeof costsExportSchema>,
): Promise<Download> {
  const { range, series, by: lines } = await costReport(caller, query);
  const rows =
    by === 'period'
      ? [
          ['First day', 'Last day', 'Time zone', ...Object.values(MONEY)],
          ...series.map((point, at) => [
            range.periods[at]?.from,
            range.periods[at]?.to,
            range.zone,
            ...cells(MONEY, point),
          ]),
        ]
      : [
          [labelOf(by), 'Id', ...Object.values(FIGURES)],
          ...lines[by].map((line) => [line.name, line.id, ...cells(FIGURES, line)]),
        ];
  return { fileName: `costs-by-${by}-${range.from}-to-${range.to}.csv`, body: toCsv(rows) };
}
