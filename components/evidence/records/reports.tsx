'use client';

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { PeriodFilter } from '@/components/runs/period-filter';
import { Card } from '@/components/ui/card';
import { DownloadButton } from '@/components/ui/download-button';
import { Link } from '@/components/ui/link';
import { Segmented } from '@/components/ui/segmented';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table, type Column } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { useUrlChoice } from '@/components/ui/use-url-state';
import { EvidenceFrame } from '../frame';
import { BAR_CHOICE, Choice } from '../search/filters';
import { useFilter } from '../search/use-filter';

const REPORTS = {
  'tier-3': {
    label: 'Tier 3 actions',
    description: 'Every one that was sent, with its approver or its rule, the newest run first.',
    fills: 'A row appears when a tier 3 action is sent.',
  },
  oversight: {
    label: 'Oversight',
    description: 'What each reviewer changed, how long they looked, and how they did on planted items.',
    fills: 'A reviewer appears with their first decision.',
  },
  roles: {
    label: 'Roles',
    description: 'Who held which role or grant, and when.',
    fills: 'A row appears when someone is given a role.',
  },
};
const NAMES = ['tier-3', 'oversight', 'roles'] as const;

type Row = (string | number | null)[];

function columnOf(heading: string, index: number, rows: Row[]): Column<Row> {
  const isTime = heading.endsWith(' (UTC)');
  function cell({ [index]: value }: Row): ReactNode {
    if (value && isTime) return <Time at={value} className="whitespace-nowrap" />;
    if (heading !== 'Run') return value;
    return (
      <Link href={`/evidence/runs/${value}`} className="link">
        Open
      </Link>
    );
  }
  return {
    header: heading.replace(' (UTC)', ''),
    cell,
    // A narrow screen scrolls the table, where wrapping would leave a word to a line.
    className: 'max-lg:whitespace-nowrap',
    numeric: rows.some((row) => typeof row[index] === 'number'),
  };
}

export function Reports(): ReactNode {
  const [name, setName] = useUrlChoice('report', NAMES);
  const { from, to, teamId } = useFilter();
  const query = useQuery(trpc.evidence.report.queryOptions({ name, from, to, teamId }));
  const asked = new URLSearchParams(
    Object.entries({ from, to, teamId }).flatMap(([key, value]) => (value ? [[key, value]] : [])),
  );
  const { label, description } = REPORTS[name];
  return (
    <EvidenceFrame description="The questions that every audit asks.">
      <div className="flex flex-wrap items-center gap-2">
        <Segmented
          label="Report"
          value={name}
          onChange={setName}
          options={NAMES.map((value) => ({ value, label: REPORTS[value].label }))}
        />
        <PeriodFilter from={from} to={to} />
        <Choice name="teamId" filter={{ teamId }} className={BAR_CHOICE} />
      </div>
      <Card
        flush
        title={label}
        description={`${description}${query.data?.more ? ` These are the first ${query.data.rows.length} rows; the CSV has them all.` : ''}`}
        actions={<DownloadButton href={`/api/v1/evidence/reports/${name}/csv?${asked}`}>CSV</DownloadButton>}
      >
        <Loaded query={query}>
          {({ headings, rows }) => (
            <Table
              label={label}
              rows={rows}
              rowKey={(_, index) => index}
              columns={headings.map((heading, index) => columnOf(heading, index, rows))}
              empty={
                <EmptyState title="Nothing to report">
                  {asked.size > 0 ? 'Try a wider period or another team.' : REPORTS[name].fills}
                </EmptyState>
              }
            />
          )}
        </Loaded>
      </Card>
    </EvidenceFrame>
  );
}
