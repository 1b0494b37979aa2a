import { Moon, Repeat, TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { AgentLink, RunsLink, costText } from '@/components/adoption/figures';
import { runsHref } from '@/components/adoption/range';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { countOf, formatCount, formatPercent } from '@/components/ui/format';
import { optionsOf } from '@/components/ui/options';
import { Segmented } from '@/components/ui/segmented';
import { EmptyState } from '@/components/ui/states';
import { Table, type Column } from '@/components/ui/table';
import { useUrlChoice } from '@/components/ui/use-url-state';
import { CsvLink } from './csv-link';
import { BASES, type Dimension, type Line, type Report } from './report';

const DIMENSIONS: Record<Dimension, string> = {
  team: 'Team',
  use_case: 'Use case',
  agent: 'Agent',
  model: 'Model',
};
/** The filter of the list of runs that matches each. */
const FILTERS: Partial<Record<Dimension, string>> = { team: 'teamId', use_case: 'useCase', agent: 'agentId' };
const PAGE = 20;

const money = (usd: number | null): ReactNode =>
  usd ? costText(usd) : <span className="text-muted">–</span>;
const wide = (header: string, cell: Column<Line>['cell']): Column<Line> => ({
  header,
  cell,
  numeric: true,
  className: 'max-md:hidden',
});

function nameColumn(by: Dimension): Column<Line> {
  return {
    header: DIMENSIONS[by],
    cell: ({ id, name, isToolServer }) =>
      by === 'agent' && id ? (
        <AgentLink id={id} name={name} isToolServer={isToolServer} />
      ) : (
        <span className={id ? 'font-medium wrap-anywhere' : 'text-muted'}>{name}</span>
      ),
  };
}

function Lines({
  label,
  lines,
  columns,
  empty,
}: {
  label: string;
  lines: Line[];
  columns: Column<Line>[];
  empty?: ReactNode;
}): ReactNode {
  const [shown, setShown] = useState(PAGE);
  return (
    <>
      <Table
        label={label}
        rows={lines.slice(0, shown)}
        rowKey={({ id, name }) => id ?? name}
        columns={columns}
        empty={empty}
      />
      {lines.length > shown && (
        <div className="border-t px-4 py-2">
          <Button size="sm" onClick={() => setShown(shown * 3)}>
            Show more of {formatCount(lines.length)}
          </Button>
        </div>
      )}
    </>
  );
}

export function Breakdown({ range, by: lines }: Report): ReactNode {
  const [by, setBy] = useUrlChoice('by', ['team', 'use_case', 'agent', 'model']);
  const filter = FILTERS[by];
  const title = `Spend by ${DIMENSIONS[by].toLowerCase()}`;
  const name = nameColumn(by);
  const flagged = (line: Line): ReactNode => (
    <span className="flex flex-wrap items-center gap-x-2">
      {name.cell(line)}
      {by === 'agent' && line.overcharges > 0 && (
        <Badge
          tone="warn"
          icon={<TriangleAlert />}
          title="It reported more than its price, so those runs spent no further."
        >
          {countOf(line.overcharges, 'call')} above quote
        </Badge>
      )}
    </span>
  );
  const columns: Column<Line>[] = [
    { ...name, cell: flagged },
    {
      header: 'Total',
      numeric: true,
      cell: ({ id, totalUsd }) =>
        filter && id ? (
          <RunsLink href={runsHref(range, { [filter]: id })}>{costText(totalUsd)}</RunsLink>
        ) : (
          costText(totalUsd)
        ),
    },
    ...BASES.map(({ figure, label }) => wide(label, (line) => money(line[figure]))),
    wide('Tokens', ({ tokens }) => formatCount(tokens)),
    ...(by === 'team' || by === 'use_case'
      ? [
          wide('Resolved cases', ({ resolvedCases }) => formatCount(resolvedCases ?? 0)),
          { header: 'Per case', numeric: true, cell: (line: Line) => money(line.perResolvedUsd) },
        ]
      : [{ header: 'Calls', numeric: true, cell: (line: Line) => formatCount(line.calls) }]),
  ];
  return (
    <Card
      flush
      title={title}
      actions={
        <>
          <Segmented label="Group by" options={optionsOf(DIMENSIONS)} value={by} onChange={setBy} />
          <CsvLink range={range} by={by} of={title.toLowerCase()} />
        </>
      }
    >
      <Lines key={by} label={title} lines={lines[by]} columns={columns} />
    </Card>
  );
}

export function Background({ range, by }: Report): ReactNode {
  return (
    <Card
      flush
      title="Background spend"
      description="Model calls that no run asked for."
      actions={<CsvLink range={range} by="agent" of="background spend" />}
    >
      <Lines
        label="Background spend"
        lines={by.agent
          .filter(({ backgroundUsd }) => backgroundUsd > 0)
          .sort((a, b) => b.backgroundUsd - a.backgroundUsd)}
        empty={
          <EmptyState icon={<Moon />} title="None in this range">
            Calls that are made with an agent’s own key appear here.
          </EmptyState>
        }
        columns={[
          nameColumn('agent'),
          { header: 'Background', numeric: true, cell: ({ backgroundUsd }) => money(backgroundUsd) },
          {
            header: 'Of its spend',
            numeric: true,
            cell: ({ backgroundUsd, totalUsd }) => formatPercent(backgroundUsd / totalUsd),
          },
        ]}
      />
    </Card>
  );
}

export function Repeated({ range, by }: Report): ReactNode {
  return (
    <Card
      flush
      title="Repeated context"
      description="Prompt that was sent again within an hour. Caching or shorter histories would save on it."
      actions={<CsvLink range={range} by="agent" of="repeated context" />}
    >
      <Lines
        label="Repeated context"
        lines={by.agent
          .filter(({ repeatedTokens }) => repeatedTokens > 0)
          .sort((a, b) => b.repeatedUsd - a.repeatedUsd)}
        empty={
          <EmptyState icon={<Repeat />} title="None in this range">
            Agents that send the same prompt again and again appear here.
          </EmptyState>
        }
        columns={[
          nameColumn('agent'),
          {
            header: 'Repeated',
            numeric: true,
            cell: (line) => formatPercent(line.repeatedTokens / line.promptTokens),
          },
          wide('Cached', (line) => formatPercent(line.cachedTokens / line.promptTokens)),
          { header: 'Paid again', numeric: true, cell: ({ repeatedUsd }) => money(repeatedUsd) },
        ]}
      />
    </Card>
  );
}
