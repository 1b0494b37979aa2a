'use client';

import { useQuery } from '@tanstack/react-query';
import { useParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { costText, rateText } from '@/components/adoption/figures';
import { FOLLOWING } from '@/components/adoption/range';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Callout } from '@/components/ui/callout';
import { Card, Fact, Facts, Stat } from '@/components/ui/card';
import { countOf, formatCount, formatDuration } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Page, PageHeader } from '@/components/ui/page';
import { Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { labelOf } from '@/server/domain/fields';
import { Actions } from './actions';
import { StandingBadge, hindranceOf, titleOf, type Template } from './template';

function Figures(template: Template): ReactNode {
  const { uses, lastUsedAt, successRate, runs, markedWrong, meanCostUsd, meanActiveMs, savedUsd } = template;
  const { shape, teamId } = template;
  return (
    <section aria-label="Figures" className="grid grid-cols-2 gap-3 lg:grid-cols-4">
      <Stat
        label="Uses"
        value={formatCount(uses)}
        note={
          lastUsedAt ? (
            <>
              Last used <Time at={lastUsedAt} relative />
            </>
          ) : (
            'Not served yet'
          )
        }
      />
      <Stat
        label="Success rate"
        value={rateText(successRate)}
        href={`/runs?${new URLSearchParams({ shape, teamId })}`}
        note={`Of ${countOf(runs, 'run')} of this plan${markedWrong > 0 ? `, ${formatCount(markedWrong)} marked wrong` : ''}`}
      />
      <Stat
        label="Average cost"
        value={costText(meanCostUsd)}
        note={`And ${formatDuration(meanActiveMs)}, for a run that succeeds`}
      />
      <Stat label="Planning saved" value={costText(savedUsd)} note="Since it was learned" />
    </section>
  );
}

function Steps({ steps }: Template): ReactNode {
  const nameOf = (id: string): string => steps.find((step) => step.id === id)?.name ?? id;
  return (
    <Card flush title="Steps" description="Instructions and all other arguments come from each new request.">
      <Table
        label="Steps"
        rows={steps}
        rowKey={({ id }) => id}
        columns={[
          { header: 'Skill', cell: ({ name }) => <span className="font-medium">{name}</span> },
          { header: 'After', cell: ({ after }) => after.map(nameOf).join(', ') || '–' },
          {
            header: 'Takes from earlier steps',
            className: 'max-md:hidden',
            cell: ({ wired }) => wired.map(labelOf).join(', ') || '–',
          },
        ]}
      />
    </Card>
  );
}

function Origins({ examples, checks, disagreements, createdAt, workflowKey }: Template): ReactNode {
  return (
    <Card title="Record">
      <Facts>
        <Fact label="Learned">
          <Time at={createdAt} />
        </Fact>
        <Fact label="Known by">{countOf(examples, 'past request')}, whose words are never shown</Fact>
        <Fact label="Checked afresh">
          {checks > 0
            ? `${countOf(checks, 'hit')}, with ${countOf(disagreements, 'disagreement')}`
            : 'None of its hits yet'}
        </Fact>
        {workflowKey && (
          <Fact label="Promoted to">
            <Link className="link underline" href={`/workflows/${workflowKey}`}>
              {workflowKey}
            </Link>
          </Fact>
        )}
      </Facts>
    </Card>
  );
}

function Details({ template }: { template: Template }): ReactNode {
  const mayManage = useCan('workflows.manage');
  const hindrance = hindranceOf(template);
  return (
    <>
      <PageHeader
        back={{ href: '/plan-cache', label: 'Plan cache' }}
        title={titleOf(template)}
        badges={<StandingBadge template={template} />}
        description={`For ${template.teamName}, in the use case “${template.useCaseName}”.`}
        actions={mayManage && <Actions template={template} />}
      />
      {hindrance && <Callout tone={template.status === 'learning' ? 'neutral' : 'warn'}>{hindrance}</Callout>}
      {template.pinned && (
        <Callout>It stays in service even if its runs fail or its answers are marked wrong.</Callout>
      )}
      <Figures {...template} />
      <Steps {...template} />
      <Origins {...template} />
    </>
  );
}

export function TemplatePage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const query = useQuery(trpc.planCache.get.queryOptions({ id }, FOLLOWING));
  return (
    <Page>
      <Loaded query={query}>{(template) => <Details template={template} />}</Loaded>
    </Page>
  );
}
