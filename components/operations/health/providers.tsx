import { CircleCheck, CircleDashed, CircleOff, CircleX, OctagonX, Pin, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, type Tone } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { formatCount, formatDuration } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { EmptyState } from '@/components/ui/states';
import { Table, type Column } from '@/components/ui/table';
import type { Stop } from '@/server/domain/stop-switch';
import type { Provider } from '@/server/operations/health/providers';
import { CsvLink, NONE, percentOr, runsHref, useHead } from '../figures';

const CONDITIONS: Record<Provider['condition'], [string, Tone, ReactNode]> = {
  down: ['Down', 'danger', <CircleOff key="icon" />],
  failing: ['Failing', 'danger', <CircleX key="icon" />],
  degraded: ['Degraded', 'warn', <TriangleAlert key="icon" />],
  stopped: ['Stopped', 'warn', <OctagonX key="icon" />],
  pinned: ['Pinned', 'accent', <Pin key="icon" />],
  healthy: ['Healthy', 'ok', <CircleCheck key="icon" />],
  idle: ['No calls', 'neutral', <CircleDashed key="icon" />],
};

const TABLES = {
  agents: {
    title: 'Agents',
    one: 'Agent',
    scope: 'agent',
    path: '/catalog',
    hint: 'Register one in the Catalog.',
  },
  tools: { title: 'Tools', one: 'Tool', scope: 'tool', path: '/tools', hint: 'Add an MCP server in Tools.' },
  routes: {
    title: 'Model routes',
    one: 'Route',
    scope: 'route',
    path: null,
    hint: 'An admin connects a provider in Settings, Models.',
  },
} as const;

interface Props {
  table: keyof typeof TABLES;
  rows: Provider[];
  from: string;
  minutes: number;
  onStop: (stop: Stop) => void;
}

/** The worst come first, and none that is in trouble is folded away. */
export function Providers({ table, rows, from, minutes, onStop }: Props): ReactNode {
  const { title, one, scope, path, hint } = TABLES[table];
  const troubled = rows.filter(({ condition }) => condition !== 'healthy' && condition !== 'idle').length;
  const [head, more] = useHead(rows, troubled);
  const wide = { numeric: true, className: 'max-md:hidden' };
  const columns: (Column<Provider> | false)[] = [
    {
      header: one,
      className: 'font-medium wrap-anywhere md:w-1/4',
      cell: ({ id, name }) =>
        path ? (
          <Link href={`${path}/${id}`} className="hover:underline">
            {name}
          </Link>
        ) : (
          name
        ),
    },
    {
      header: 'Condition',
      cell({ condition }) {
        const [label, tone, icon] = CONDITIONS[condition];
        return (
          <Badge tone={tone} icon={icon}>
            {label}
          </Badge>
        );
      },
    },
    {
      header: 'Calls',
      ...wide,
      cell: ({ id, calls }) =>
        table === 'agents' && calls > 0 ? (
          <Link href={runsHref({ agentId: id, from })} className="link">
            {formatCount(calls)}
          </Link>
        ) : (
          formatCount(calls)
        ),
    },
    { header: 'Failed', numeric: true, cell: ({ failureRate }) => percentOr(failureRate) },
    {
      header: 'Mean time',
      ...wide,
      cell: ({ meanLatencyMs: ms }) => (ms === null ? NONE : formatDuration(ms)),
    },
    table !== 'routes' && {
      header: 'Handoff failures',
      ...wide,
      cell: (row) => percentOr(row.handoffFailureRate),
    },
    table !== 'tools' && {
      header: 'Guardrail triggers',
      ...wide,
      cell: (row) => percentOr(row.guardrailRate),
    },
    {
      header: 'Actions',
      hideHeader: true,
      numeric: true,
      cell: ({ id, name, condition }) => (
        <Button
          size="sm"
          aria-label={`Stop ${name}`}
          disabledReason={condition === 'stopped' && 'It is already stopped.'}
          onClick={() => onStop({ scope, targetId: id })}
        >
          Stop
        </Button>
      ),
    },
  ];
  return (
    <Card
      flush
      title={title}
      actions={rows.length > 0 && <CsvLink table={table} of={title.toLowerCase()} query={{ minutes }} />}
    >
      <Table
        label={title}
        rows={head}
        rowKey={({ id }) => id}
        columns={columns.filter((column) => column !== false)}
        empty={
          <EmptyState compact title={`There are no ${title.toLowerCase()} yet`}>
            {hint}
          </EmptyState>
        }
      />
      {more}
    </Card>
  );
}
