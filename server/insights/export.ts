import { z } from 'zod';
import type { Caller } from '../access/caller';
import type { Download } from '../domain/download';
import { toCsv } from '../platform/csv';
import { readAdoption, type Limits } from './adoption';
import type { Adoption } from './adoption-schema';
import type { Figures } from './figures';
import { rangeFields } from './range';

type Cell = string | number | null;

const FIGURES = ['Calls', 'Workflows', 'Success rate', 'Cost (USD)', 'Mean latency (ms)'];
const figureCells = (row: Omit<Figures, 'agents' | 'teams'>): Cell[] => [
  row.calls,
  row.workflows,
  row.successRate === null ? null : Number(row.successRate.toFixed(4)),
  row.costUsd,
  row.meanLatencyMs === null ? null : Math.round(row.meanLatencyMs),
];

const TABLES = {
  totals: ({ range, totals, previous }) => [
    [
      'First day',
      'Last day',
      'Time zone',
      ...FIGURES,
      'Agents',
      'Teams',
      'Runs',
      'Requests nobody could serve',
    ],
    ...[
      { ...range, ...totals },
      { ...range.previous, ...previous },
    ].map((row) => [
      ...[row.from, row.to, range.zone, ...figureCells(row)],
      ...[row.agents, row.teams, row.runs, row.unserved],
    ]),
  ],
  agents: ({ agents }) => [
    [
      ...[
        'Agent',
        'Agent id',
        'Owning team',
        ...FIGURES,
        'Teams',
        'Calls in the period before',
        'Found',
        'Picked',
      ],
      ...['Teams reusing it', 'Estimated savings (USD)'],
    ],
    ...agents.map((row) => [
      ...[
        row.name,
        row.id,
        row.teamName,
        ...figureCells(row),
        row.teams,
        row.previousCalls,
        row.found,
        row.picked,
      ],
      ...[row.reuses, row.savingsUsd],
    ]),
  ],
  series: ({ range, series }) => [
    ['Agent', 'Agent id', 'First day', 'Last day', 'Time zone', 'Calls', 'Workflows', 'Teams'],
    ...series.flatMap(({ id, name, calls, workflows, teams }) =>
      range.periods.map(({ from, to }, at) => [
        name,
        id,
        from,
        to,
        range.zone,
        calls[at] ?? 0,
        workflows[at] ?? 0,
        teams[at] ?? 0,
      ]),
    ),
  ],
  matrix({ matrix, agents, teams }) {
    const names = new Map([...agents, ...teams].map(({ id, name }) => [id, name]));
    return [
      ['Agent', 'Agent id', 'Team', 'Calls', 'Cost (USD)'],
      ...matrix.map((row) => [
        names.get(row.agentId) ?? '',
        row.agentId,
        names.get(row.teamId) ?? '',
        row.calls,
        row.costUsd,
      ]),
    ];
  },
  workflows: ({ workflows }) => [
    ['Workflow', 'Runs', 'Runs in the period before', 'Completed', 'Teams', 'Cost (USD)'],
    ...workflows.map((row) => [row.name, row.runs, row.previousRuns, row.completed, row.teams, row.spentUsd]),
  ],
  network: ({ network }) => [
    ['From agent', 'To agent', 'Handoffs'],
    ...network.map((row) => [row.from.name, row.to.name, row.handoffs]),
  ],
  findings: ({ findings }) => [['Finding', 'Detail'], ...findings.map((row) => [row.title, row.detail])],
} satisfies Record<string, (adoption: Adoption) => Cell[][]>;

export type AdoptionTable = keyof typeof TABLES;

export const adoptionExportSchema = z.object({
  table: z.enum(Object.keys(TABLES) as AdoptionTable[]),
  ...rangeFields(),
});

/** The screen's own query, without the limit on the rows of the table that is asked for. */
export async function exportAdoption(
  caller: Caller,
  { table, ...query }: z.infer<typeof adoptionExportSchema>,
): Promise<Download> {
  const every = Number.MAX_SAFE_INTEGER;
  const limits: Limits = {
    agents: every,
    series: 0,
    matrix: 0,
    workflows: 0,
    network: 0,
    findings: 0,
    [table]: every,
  };
  const adoption = await readAdoption(caller, query, limits);
  return {
    fileName: `adoption-${table}-${adoption.range.from}-to-${adoption.range.to}.csv`,
    body: toCsv(TABLES[table](adoption)),
  };
}
