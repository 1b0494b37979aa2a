import { z } from 'zod';
import type { Caller } from '../../access/caller';
import type { Download } from '../../domain/download';
import { FLAGS, REASON_CODES } from '../../domain/review';
import { toCsv } from '../../platform/csv';
import { listBacklog } from '../../review/feedback/backlog';
import { figuresQuerySchema, oversightFigures, type Figures } from './figures';

export const oversightExportSchema = figuresQuerySchema.extend({
  table: z.enum(['queues', 'reviewers', 'days', 'backlog']),
});
type Query = z.infer<typeof oversightExportSchema>;

type Columns<Row> = Record<string, (row: Row) => unknown>;
type Common = Figures['total'] | Figures['reviewers'][number];

const RATES = [
  ['sla', 'On time'],
  ['approve', 'Approved'],
  ['edit', 'Edited'],
  ['reject', 'Rejected'],
  ['challenge', 'Challenged'],
  ['agreement', 'Agreement'],
  ['seedCatch', 'Faulty seeds caught'],
  ['seedPass', 'Sound seeds passed'],
] as const;

const rounded = (value: number | null, digits: number): number | null =>
  value && Number(value.toFixed(digits));
const seconds = (ms: number | null): number | null => rounded(ms && ms / 1000, 1);

const COMMON: Columns<Common> = {
  'Open now': (row) => row.backlog,
  'Overdue now': (row) => row.overdue,
  'Oldest opened at': (row) => row.oldestOpenedAt,
  Decisions: (row) => row.decisions,
  'Median review (s)': (row) => seconds(row.medianReviewMs),
};
for (const [figure, name] of RATES) {
  COMMON[`${name}: count`] = (row) => row[figure].count;
  COMMON[`${name}: out of`] = (row) => row[figure].total;
  COMMON[`${name}: rate`] = (row) => rounded(row[figure].rate, 4);
  COMMON[`${name}: 95% low`] = (row) => rounded(row[figure].low, 4);
  COMMON[`${name}: 95% high`] = (row) => rounded(row[figure].high, 4);
}

function tabulate<Row>(rows: Row[], columns: Columns<Row>): unknown[][] {
  return [Object.keys(columns), ...rows.map((row) => Object.values(columns).map((cell) => cell(row)))];
}

async function rowsOf(caller: Caller, { table, ...query }: Query): Promise<unknown[][]> {
  if (table === 'backlog') {
    return tabulate(await listBacklog(caller), {
      Agent: (row) => row.agentName,
      Skills: (row) => row.skillNames.join(', '),
      Reason: (row) => REASON_CODES[row.reason],
      Open: (row) => row.open,
      Edited: (row) => row.edited,
      Rejected: (row) => row.rejected,
      Latest: (row) => row.lastAt,
    });
  }
  const { total, queues, reviewers, days } = await oversightFigures(caller, query);
  if (table === 'days') {
    return tabulate(days, {
      [`Day (${query.zone})`]: (row) => row.day,
      'On time': (row) => row.onTime,
      Late: (row) => row.late,
      Expired: (row) => row.expired,
    });
  }
  if (table === 'queues') {
    return tabulate([...queues, { ...total, name: 'Total' }], {
      Queue: (row) => row.name,
      Expired: (row) => row.expired,
      'Median wait (s)': (row) => seconds(row.medianWaitMs),
      ...COMMON,
    });
  }
  return tabulate(reviewers, {
    Reviewer: (row) => row.name,
    Flag: (row) => row.flag && FLAGS[row.flag],
    'Needs a second approver': (row) => (row.needsSecond ? 'yes' : 'no'),
    ...COMMON,
  });
}

/** One table of the Oversight screen, with the counts and intervals behind each rate. */
export async function exportOversight(caller: Caller, query: Query): Promise<Download> {
  return { fileName: `oversight-${query.table}.csv`, body: toCsv(await rowsOf(caller, query)) };
}
