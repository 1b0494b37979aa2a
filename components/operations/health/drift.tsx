import { CircleCheck, CircleDashed, TriangleAlert, Waves } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { formatCount, formatPercent } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { EmptyState } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import type { Overview } from '@/server/operations/health/overview';
import { CsvLink, runsHref, useHead } from '../figures';

type Row = Overview['drift'][number];

/** With fewer outputs, even a large change could be chance, so none is no proof of steadiness. */
const ENOUGH = 30;

function Verdict({ beyondChance, outputs }: Row): ReactNode {
  if (beyondChance)
    return (
      <Badge tone="warn" icon={<TriangleAlert />}>
        Drifting
      </Badge>
    );
  return outputs < ENOUGH ? (
    <Badge icon={<CircleDashed />}>Too few to say</Badge>
  ) : (
    <Badge tone="ok" icon={<CircleCheck />}>
      Steady
    </Badge>
  );
}

export function Drift({ rows, from, minutes }: { rows: Row[]; from: string; minutes: number }): ReactNode {
  const [head, more] = useHead(rows, rows.filter(({ beyondChance }) => beyondChance).length);
  return (
    <Card
      flush
      title="Drift in outputs"
      description="Each skill’s status, confidence, size and labels, against its own last 14 days."
      actions={rows.length > 0 && <CsvLink table="drift" of="drift" query={{ minutes }} />}
    >
      <Table
        label="Drift in outputs"
        rows={head}
        rowKey={({ agentId, skill }) => `${agentId} ${skill}`}
        empty={
          <EmptyState compact icon={<Waves />} title="Nothing to compare yet">
            A skill appears once it has outputs in this window and 50 before it.
          </EmptyState>
        }
        columns={[
          {
            header: 'Agent',
            className: 'wrap-anywhere md:w-1/4',
            cell: ({ agentName, skill }) => (
              <>
                <p className="font-medium">{agentName}</p>
                <p className="text-xs text-muted">{skill}</p>
              </>
            ),
          },
          { header: 'Verdict', cell: (row) => <Verdict {...row} /> },
          {
            header: 'Largest change',
            className: 'wrap-anywhere max-md:hidden',
            cell: ({ change, shift }) => (shift > 0 ? change : <span className="text-muted">None</span>),
          },
          { header: 'Moved', numeric: true, cell: ({ shift }) => formatPercent(shift) },
          {
            header: 'Outputs',
            numeric: true,
            className: 'max-md:hidden',
            cell: ({ agentId, outputs }) => (
              <Link href={runsHref({ agentId, from })} className="link">
                {formatCount(outputs)}
              </Link>
            ),
          },
        ]}
      />
      {more}
    </Card>
  );
}
