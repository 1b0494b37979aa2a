import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { NONE, countText, intervalText } from '@/components/oversight/rate';
import { Badge, type Tone } from '@/components/ui/badge';
import { Dialog } from '@/components/ui/dialog';
import { DownloadButton } from '@/components/ui/download-button';
import { countOf, formatPercent } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { formatUsd } from '@/server/domain/money';
import { MEASURES, type Measure } from '@/server/domain/release';
import type { Candidate } from './standing';

type Canary = NonNullable<Candidate['canary']>;
type Figure = Canary['figures'][number];

const VERDICTS: Record<Figure['verdict'], [Tone, string]> = {
  worse: ['danger', 'Worse'],
  expected: ['neutral', 'Meant to rise'],
  better: ['ok', 'Better'],
  within: ['ok', 'No worse'],
  undecided: ['neutral', 'Undecided'],
};

function Side({ measure, of }: { measure: Measure; of: Figure['live'] }): ReactNode {
  if (of.rate === null) return <span className="text-muted">{NONE}</span>;
  const isCost = measure === 'cost';
  return (
    <>
      <p>{isCost ? formatUsd(of.rate) : formatPercent(of.rate)}</p>
      <p className="text-xs text-muted">
        {countText(of)}
        <span className="max-md:hidden">{isCost ? ' resolved' : ` · ${intervalText(of)}`}</span>
      </p>
    </>
  );
}

const times = (ratio: number): string => `${Number(ratio.toPrecision(ratio < 1 ? 2 : 3))}×`;

function ratioText({ low, high }: Figure): string {
  if (high === null) return low > 0 ? `at least ${times(low)}` : NONE;
  return low > 0 ? `${times(low)} to ${times(high)}` : `at most ${times(high)}`;
}

/** The interval on a scale of ratios from an eighth to eight, with a mark at what is tolerated. */
function RatioBar({ low, high, tolerance }: Figure): ReactNode {
  const at = (ratio: number): number => Math.min(100, Math.max(0, 50 + (50 * Math.log2(ratio)) / 3));
  const left = Math.min(97, at(low));
  return (
    <span aria-hidden className="relative h-1.5 w-28 shrink-0 rounded-full bg-line max-lg:hidden">
      <span
        className="absolute inset-y-0 min-w-1 rounded-full bg-chart-1/50"
        style={{ left: `${left}%`, right: `${100 - at(high ?? Infinity)}%` }}
      />
      <span className="absolute -inset-y-1 w-px bg-ink" style={{ left: `${at(1 + tolerance)}%` }} />
    </span>
  );
}

function CasesDialog({
  id,
  measure,
  onClose,
}: {
  id: string;
  measure: Measure;
  onClose: () => void;
}): ReactNode {
  const query = useQuery(trpc.releases.canaryCases.queryOptions({ id, measure }));
  const [title, meaning] = MEASURES[measure];
  return (
    <Dialog
      title={title}
      description={`${meaning} These are each side’s ${measure === 'cost' ? 'dearest' : 'newest'} cases.`}
      onClose={onClose}
    >
      <Loaded query={query}>
        {({ items }) => (
          <Table
            label="Cases"
            rows={items}
            rowKey={({ runId }) => runId}
            empty={
              <EmptyState compact title="None">
                This has happened to no case on either side.
              </EmptyState>
            }
            columns={[
              {
                header: 'Case',
                cell: ({ runId }) => (
                  <Link className="link underline" href={`/runs/${runId}`}>
                    Run {runId.slice(-8)}
                  </Link>
                ),
              },
              { header: 'Side', cell: ({ onCanary }) => (onCanary ? 'Canary' : 'Live') },
              { header: 'Cost', numeric: true, cell: ({ costUsd }) => formatUsd(costUsd) },
            ]}
          />
        )}
      </Loaded>
    </Dialog>
  );
}

export function Figures({ canary }: { canary: Canary }): ReactNode {
  const { id, cases, figures, falseAlarmRate } = canary;
  const [shown, setShown] = useState<Measure>();
  const verdictOf = ({ verdict }: Figure): ReactNode => (
    <Badge tone={VERDICTS[verdict][0]}>{VERDICTS[verdict][1]}</Badge>
  );
  return (
    <>
      <Table
        label="Measures"
        rows={figures}
        rowKey={({ measure }) => measure}
        columns={[
          {
            header: 'Measure',
            cell: (figure) => (
              <>
                <button
                  type="button"
                  className="link min-h-6 text-left font-medium"
                  onClick={() => setShown(figure.measure)}
                >
                  {MEASURES[figure.measure][0]}
                </button>
                <div className="md:hidden">{verdictOf(figure)}</div>
              </>
            ),
          },
          {
            header: 'Canary',
            numeric: true,
            cell: ({ measure, canary: of }) => <Side measure={measure} of={of} />,
          },
          {
            header: 'Live',
            numeric: true,
            cell: ({ measure, live }) => <Side measure={measure} of={live} />,
          },
          {
            header: 'Canary over live',
            numeric: true,
            className: 'max-md:hidden',
            cell: (figure) => (
              <div className="flex items-center justify-end gap-3">
                <div>
                  <p>{ratioText(figure)}</p>
                  <p className="text-xs text-muted">
                    {figure.tolerance ? times(1 + figure.tolerance) : 'No rise'} is tolerated
                  </p>
                </div>
                <RatioBar {...figure} />
              </div>
            ),
          },
          { header: 'Verdict', className: 'max-md:hidden', cell: verdictOf },
        ]}
      />
      <div className="flex flex-wrap items-center gap-3 border-t px-4 py-2">
        <p className="flex-1 basis-56 text-xs text-muted">
          {countOf(cases.canary, 'case')} on the canary and {countOf(cases.live, 'case')} on the live release.
          A canary with nothing wrong has at most a {formatPercent(falseAlarmRate)} risk of being rolled back,
          however long it runs.
        </p>
        <DownloadButton size="sm" href={`/api/v1/releases/canaries/${id}/csv`}>
          CSV
        </DownloadButton>
      </div>
      {shown && <CasesDialog id={id} measure={shown} onClose={() => setShown(undefined)} />}
    </>
  );
}
