import { onDemand } from '@/components/ui/on-demand';
import type { ReactNode } from 'react';
import { useCan } from '@/components/client/viewer';
import { ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card, Stat } from '@/components/ui/card';
import { countOf, formatCount } from '@/components/ui/format';
import { EmptyState } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import { Flag } from './flag';
import { countText, durationText, intervalText, percent } from './rate';
import { CsvButton, useDecisionsHref, useScope } from './scope';
import { QueueTable, ReviewerTable } from './tables';
import type { Figures, Proportion } from './types';

const DaysChart = onDemand(async () => (await import('./days-chart')).DaysChart, 'h-66');

function Totals({ total }: Pick<Figures, 'total'>): ReactNode {
  const hrefOf = useDecisionsHref();
  const { queueKey = '' } = useScope();
  const mayOpen = useCan('reviews.decide');
  const rate = (label: string, of: Proportion, none: string, href: string): ReactNode => (
    <Stat
      label={label}
      href={href}
      value={percent(of.rate)}
      note={of.total > 0 ? `${countText(of)} · ${intervalText(of)}` : none}
    />
  );
  return (
    <section aria-label="Totals" className="grid grid-cols-2 gap-3 sm:grid-cols-3 xl:grid-cols-6">
      {rate('Faulty seeds caught', total.seedCatch, 'None decided yet', hrefOf({ only: 'seeds' }))}
      {rate('Sound seeds passed', total.seedPass, 'None decided yet', hrefOf({ only: 'seeds' }))}
      {rate('Decided on time', total.sla, 'Nothing closed yet', hrefOf({ only: 'late' }))}
      {rate('Challenged', total.challenge, 'No decisions yet', hrefOf({ only: 'real' }))}
      <Stat
        label="Median review time"
        href={hrefOf({ only: 'real' })}
        value={durationText(total.medianReviewMs)}
        note={total.medianWaitMs !== null && `Median wait ${durationText(total.medianWaitMs)}`}
      />
      <Stat
        label="Open now"
        href={mayOpen ? `/queue?${new URLSearchParams({ view: 'all', queue: queueKey })}` : undefined}
        value={formatCount(total.backlog)}
        note={
          total.oldestOpenedAt && (
            <>
              {total.overdue > 0 && `${formatCount(total.overdue)} overdue · `}Oldest{' '}
              <Time at={total.oldestOpenedAt} relative />
            </>
          )
        }
      />
    </section>
  );
}

export function Overview({ total, queues, reviewers, days }: Figures): ReactNode {
  const mayManage = useCan('queues.manage');
  const stranded = queues.filter(({ unstaffed }) => unstaffed > 0);
  return (
    <div className="grid grid-cols-1 gap-4">
      {stranded.map(({ key, name, unstaffed }) => (
        <Callout
          key={key}
          tone="danger"
          title={`Nobody can decide ${countOf(unstaffed, 'item')} in ${name}`}
          action={
            mayManage && (
              <ButtonLink size="sm" href="/settings/queues">
                Check its reviewers
              </ButtonLink>
            )
          }
        >
          Its reviewers are away, lack a required skill, or made the requests themselves.
        </Callout>
      ))}
      {reviewers.map((reviewer) => (
        <Flag key={reviewer.id} reviewer={reviewer} />
      ))}
      <Totals total={total} />
      <Card
        flush
        title="Reviewers"
        description="Under each rate is its 95% interval. A flag is raised only when the seeds leave little doubt."
        actions={<CsvButton table="reviewers" />}
      >
        <ReviewerTable reviewers={reviewers} />
      </Card>
      <Card
        flush
        title="Queues"
        description="Seeds count in the seed columns only."
        actions={<CsvButton table="queues" />}
      >
        <QueueTable queues={queues} />
      </Card>
      <Card title="Items closed each day" actions={<CsvButton table="days" />}>
        {days.some(({ onTime, late, expired }) => onTime + late + expired > 0) ? (
          <DaysChart days={days} />
        ) : (
          <EmptyState title="Nothing was closed in these days">
            Choose a longer period, or come back once reviewers have decided some items.
          </EmptyState>
        )}
      </Card>
    </div>
  );
}
