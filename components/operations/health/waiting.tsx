import { CircleCheck, CircleOff, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { countOf, formatCount, formatDuration, formatPercent } from '@/components/ui/format';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import type { Overview } from '@/server/operations/health/overview';
import { CsvLink, NONE } from '../figures';

function Trouble({ when, children }: { when: boolean; children: string }): ReactNode {
  if (!when) return children;
  return (
    <Badge tone="danger" icon={<TriangleAlert />}>
      {children}
    </Badge>
  );
}

export function Queues({ rows }: { rows: Overview['queues'] }): ReactNode {
  return (
    <Card
      flush
      title="Review queues"
      description="As they stand now."
      actions={<CsvLink table="queues" of="review queues" query={{}} />}
    >
      <Table
        label="Review queues"
        rows={rows}
        rowKey={({ key }) => key}
        columns={[
          { header: 'Queue', className: 'font-medium wrap-anywhere', cell: ({ name }) => name },
          { header: 'Open', numeric: true, cell: ({ open }) => formatCount(open) },
          {
            header: 'Overdue',
            numeric: true,
            cell: ({ overdue }) => <Trouble when={overdue > 0}>{formatCount(overdue)}</Trouble>,
          },
          {
            header: 'Oldest',
            numeric: true,
            className: 'max-md:hidden',
            cell: ({ oldestAt }) => (oldestAt ? <Time at={oldestAt} relative /> : NONE),
          },
          {
            header: 'Reviewers',
            numeric: true,
            cell: ({ reviewers, open }) => (
              <Trouble when={reviewers === 0 && open > 0}>{formatCount(reviewers)}</Trouble>
            ),
          },
        ]}
      />
    </Card>
  );
}

export function Workers({ processes, jobs }: Pick<Overview, 'processes' | 'jobs'>): ReactNode {
  const waiting =
    jobs.backlog === 0
      ? 'No run is waiting for a worker.'
      : `${countOf(jobs.backlog, 'run')} waiting for a worker, the longest for ${formatDuration(jobs.longestWaitSeconds * 1000)}.`;
  return (
    <Card flush title="Workers" description={waiting}>
      {processes.every(({ slots, lost }) => slots === null || lost) && (
        <Callout tone="danger" title="No worker is running" className="m-3">
          Runs wait until one starts: signalbox serve --role worker.
        </Callout>
      )}
      <Table
        label="Processes"
        rows={processes}
        rowKey={({ id }) => id}
        columns={[
          {
            header: 'Process',
            className: 'wrap-anywhere',
            cell: ({ host, pid, version }) => (
              <>
                <p className="font-medium">{host}</p>
                <p className="text-xs text-muted">
                  Version {version}, process {pid}
                </p>
              </>
            ),
          },
          {
            header: 'State',
            cell: ({ lost, seenAt, slots }) =>
              lost ? (
                <Badge tone="danger" icon={<CircleOff />}>
                  Lost <Time at={seenAt} relative />
                </Badge>
              ) : (
                <Badge tone="ok" icon={<CircleCheck />}>
                  {slots === null ? 'Web only' : 'Working'}
                </Badge>
              ),
          },
          {
            header: 'Runs held',
            numeric: true,
            cell: ({ slots, lost, heldRuns }) => (slots === null || lost ? NONE : formatCount(heldRuns)),
          },
          {
            header: 'Busy',
            numeric: true,
            className: 'max-md:hidden',
            cell: ({ busy, lost }) => (lost ? NONE : formatPercent(busy)),
          },
        ]}
      />
    </Card>
  );
}
