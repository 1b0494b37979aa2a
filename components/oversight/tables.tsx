import type { ReactNode } from 'react';
import { ReviewerBadges } from '@/components/review-settings/reviewer-badges';
import { countOf, formatCount, formatPercent } from '@/components/ui/format';
import { EmptyState } from '@/components/ui/states';
import { Table, type Column } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { FigureLink, Rate, durationText } from './rate';
import { useDecisionsHref, type Narrowing } from './scope';
import type { QueueFigures, ReviewerFigures } from './types';

/** The figures that queues and reviewers have in common. `of` narrows the decisions to one row's. */
function useColumns<Row extends QueueFigures | ReviewerFigures>(
  backlogHeader: string,
  of: (row: Row) => Narrowing,
): Column<Row>[] {
  const hrefOf = useDecisionsHref();
  const rate = (
    header: string,
    figure: 'seedCatch' | 'seedPass' | 'sla' | 'approve' | 'edit' | 'challenge' | 'agreement',
    narrowing: Narrowing,
  ): Column<Row> => ({
    header,
    cell: (row) => (
      <Rate of={row[figure]} bar={figure === 'seedCatch'} href={hrefOf({ ...of(row), ...narrowing })} />
    ),
  });
  const real = (row: Row, text: string): ReactNode => (
    <FigureLink href={hrefOf({ ...of(row), only: 'real' })}>{text}</FigureLink>
  );
  const columns: Column<Row>[] = [
    rate('Faulty seeds caught', 'seedCatch', { only: 'seeds' }),
    rate('Sound passed', 'seedPass', { only: 'seeds' }),
    { header: 'Decisions', cell: (row) => real(row, formatCount(row.decisions)) },
    { header: 'Median time', cell: (row) => real(row, durationText(row.medianReviewMs)) },
    rate('On time', 'sla', { only: 'late' }),
    rate('Approved', 'approve', { only: 'real', action: 'approve' }),
    rate('Edited', 'edit', { only: 'real', action: 'edit' }),
    rate('Challenged', 'challenge', { only: 'real' }),
    rate('Agreement', 'agreement', { only: 'real' }),
    {
      header: backlogHeader,
      cell: ({ backlog, overdue, oldestOpenedAt }) => (
        <>
          <p>
            {formatCount(backlog)}
            {overdue > 0 && <span className="text-danger"> · {formatCount(overdue)} late</span>}
          </p>
          {oldestOpenedAt && (
            <p className="text-xs text-muted">
              oldest <Time at={oldestOpenedAt} relative />
            </p>
          )}
        </>
      ),
    },
  ];
  return columns.map((column) => ({ ...column, numeric: true, className: 'not-last:px-2' }));
}

const NAME_COLUMN = 'sticky left-0 z-10 w-48 min-w-32 bg-surface';

export function QueueTable({ queues }: { queues: QueueFigures[] }): ReactNode {
  const name: Column<QueueFigures> = {
    header: 'Queue',
    className: NAME_COLUMN,
    cell: ({ name, staff, seedRate, expired }) => (
      <>
        <p className="font-medium wrap-anywhere">{name}</p>
        <p className="text-xs text-muted">
          {countOf(staff, 'reviewer')} · {seedRate > 0 ? `${formatPercent(seedRate)} seeds` : 'no seeds'}
          {expired > 0 && ` · ${formatCount(expired)} expired`}
        </p>
      </>
    ),
  };
  const columns = useColumns<QueueFigures>('Open', ({ key }) => ({ queue: key }));
  return <Table label="Queues" rows={queues} rowKey={({ key }) => key} columns={[name, ...columns]} />;
}

export function ReviewerTable({ reviewers }: { reviewers: ReviewerFigures[] }): ReactNode {
  const name: Column<ReviewerFigures> = {
    header: 'Reviewer',
    className: NAME_COLUMN,
    cell: (reviewer) => (
      <div className="flex flex-wrap items-center gap-1">
        <span className="mr-1 font-medium wrap-anywhere">{reviewer.name}</span>
        <ReviewerBadges reviewer={reviewer} />
      </div>
    ),
  };
  const columns = useColumns<ReviewerFigures>('Holds', ({ id }) => ({ person: id }));
  const rows = reviewers
    .filter(
      (row) =>
        row.flag ||
        row.needsSecond ||
        row.decisions + row.backlog + row.seedCatch.total + row.seedPass.total > 0,
    )
    .sort((a, b) => Number(b.flag !== null) - Number(a.flag !== null) || b.decisions - a.decisions);
  return (
    <Table
      label="Reviewers"
      rows={rows}
      rowKey={({ id }) => id}
      columns={[name, ...columns]}
      empty={
        <EmptyState title="Nobody decided anything in these days">
          A reviewer appears here with their first decision.
        </EmptyState>
      }
    />
  );
}
