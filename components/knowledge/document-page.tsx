'use client';

import { useQuery } from '@tanstack/react-query';
import { useParams } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useUseCaseName } from '@/components/client/use-use-cases';
import { useCan } from '@/components/client/viewer';
import { runsCiting } from '@/components/evidence/run/values';
import { TierBadge } from '@/components/ui/badge';
import { Button, ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card, Fact, Facts } from '@/components/ui/card';
import { countOf, formatTime } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Page, PageHeader } from '@/components/ui/page';
import { EmptyState, Loaded } from '@/components/ui/states';
import { StatusBadge } from '@/components/ui/status';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { WITHDRAWAL_REASONS } from '@/server/domain/knowledge';
import { DocumentActions } from './document-actions';
import { DocumentLinks, StandingBadges, type Document } from './standing';
import { describeEffects } from './withdraw-dialog';

const FIRST_CHARACTERS = 20_000;
const FORMATS: Record<string, string> = { markdown: 'Markdown', text: 'Text', html: 'HTML', pdf: 'PDF' };

function Text({ text }: Pick<Document, 'text'>): ReactNode {
  const [whole, setWhole] = useState(false);
  if (text === null) return <p className="text-muted">The text has been erased.</p>;
  return (
    <div tabIndex={0} role="region" aria-label="The document’s text" className="max-h-128 overflow-y-auto">
      <p className="written">{whole ? text : text.slice(0, FIRST_CHARACTERS)}</p>
      {!whole && text.length > FIRST_CHARACTERS && (
        <Button className="mt-3" onClick={() => setWhole(true)}>
          Show the rest
        </Button>
      )}
    </div>
  );
}

function Uses({ id }: { id: string }): ReactNode {
  const query = useQuery(trpc.knowledge.effects.queryOptions({ id }));
  const nameOf = useUseCaseName();
  const audits = useCan('evidence.export');
  return (
    <Card
      flush
      title="Runs that used it"
      description={query.data && describeEffects(query.data)}
      actions={audits && <ButtonLink href={runsCiting(id)}>Open in Evidence</ButtonLink>}
    >
      <Loaded query={query}>
        {({ runs, runCount }) => (
          <>
            <Table
              label="Runs that used it"
              rows={runs}
              rowKey={(run) => run.id}
              empty={
                <EmptyState compact title="No runs to show">
                  A run appears here once it is handed the document, or cites it.
                </EmptyState>
              }
              columns={[
                {
                  header: 'Began',
                  cell: (run) => (
                    <Link href={`/runs/${run.id}`} className="link">
                      <Time at={run.createdAt} />
                    </Link>
                  ),
                },
                { header: 'Use case', className: 'max-md:hidden', cell: ({ useCase }) => nameOf(useCase) },
                {
                  header: 'Status',
                  cell: ({ status, acted }) => (
                    <span className="flex flex-wrap gap-1.5">
                      <StatusBadge status={status} />
                      {acted && <TierBadge tier={3} />}
                    </span>
                  ),
                },
              ]}
            />
            {runs.length > 0 && runs.length < runCount && (
              <p className="border-t px-4 py-2 text-xs text-muted">
                These are the newest {runs.length} that you may see.
              </p>
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Terms({ document }: { document: Document }): ReactNode {
  const {
    ownerName,
    domain,
    effectiveOn,
    expiresOn,
    supersedes,
    supersededBy,
    supersededOn,
    reviewedOn,
    reviewDueOn,
    reviewEveryDays,
  } = document;
  return (
    <Card title="Terms" description="Days are in UTC.">
      <Facts>
        <Fact label="Owner">{ownerName}</Fact>
        <Fact label="Data domain">{domain}</Fact>
        <Fact label="In effect from">{effectiveOn}</Fact>
        <Fact label="Expires on">{expiresOn ?? 'Never'}</Fact>
        {supersedes.length > 0 && (
          <Fact label="Supersedes">
            <DocumentLinks ids={supersedes} />
          </Fact>
        )}
        {supersededOn && (
          <Fact label="Superseded by">
            <DocumentLinks ids={supersededBy} /> on {supersededOn}
          </Fact>
        )}
        <Fact label="Last reviewed">{reviewedOn}</Fact>
        <Fact label="Next review">
          {reviewEveryDays ? `${reviewDueOn}, every ${countOf(reviewEveryDays, 'day')}` : 'None'}
        </Fact>
      </Facts>
    </Card>
  );
}

export function DocumentPage(): ReactNode {
  const id = decodeURIComponent(useParams<{ id: string }>().id);
  const query = useQuery(trpc.knowledge.get.queryOptions({ id }, { meta: { live: ['policy'] } }));
  const mayLift = useCan('stops.manage');
  return (
    <Loaded query={query}>
      {(document) => (
        <Page>
          <PageHeader
            back={{ href: '/knowledge', label: 'Knowledge' }}
            title={document.title}
            badges={<StandingBadges {...document} />}
            description={`${id} · ${FORMATS[document.format]} · ${countOf(document.passageCount, 'passage')}`}
            actions={<DocumentActions document={document} />}
          />
          {document.withdrawnAt && (
            <Callout tone="danger" title={`Withdrawn on ${formatTime(document.withdrawnAt)}`}>
              {document.withdrawnFor && WITHDRAWAL_REASONS[document.withdrawnFor]}. Check the runs that used
              it.
            </Callout>
          )}
          {document.stopped && (
            <Callout
              tone="danger"
              title="A stop switch has withdrawn it"
              action={mayLift && <ButtonLink href="/operations?tab=containment">See the switch</ButtonLink>}
            >
              No search returns it, and a run that cites it goes to a person, until an operator lifts the
              switch.
            </Callout>
          )}
          <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,1fr)_22rem]">
            <div className="lg:order-last">
              <Terms document={document} />
            </div>
            <div className="grid grid-cols-1 gap-4">
              <Card title="Text">
                <Text text={document.text} />
              </Card>
              <Uses id={id} />
            </div>
          </div>
        </Page>
      )}
    </Loaded>
  );
}
