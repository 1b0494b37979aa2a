import { useMutation, useQuery } from '@tanstack/react-query';
import { Check, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { dayAt } from '@/components/adoption/range';
import { providerHref } from '@/components/catalog/provider-href';
import { trpc, type Outputs } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { DownloadButton } from '@/components/ui/download-button';
import { formatCount } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { REASON_CODES } from '@/server/domain/review';
import { CsvButton } from './scope';

const EXPORT = '/api/v1/feedback/export';

type Group = Outputs['oversight']['backlog']['items'][number];

/** The backlog has no period, so this asks for a group's decisions from about a year before its latest. */
function decisionsHref({ agentId, reason, lastAt }: Pick<Group, 'agentId' | 'reason' | 'lastAt'>): string {
  const last = new Date(lastAt);
  const from = dayAt(last.getFullYear(), last.getMonth() - 11, 1);
  return `/oversight?${new URLSearchParams({ tab: 'decisions', only: 'real', agent: agentId, reason, from })}`;
}

export function Backlog(): ReactNode {
  const backlog = useQuery(trpc.oversight.backlog.queryOptions());
  const resolve = useMutation(trpc.oversight.resolveBacklog.mutationOptions());
  const mayResolve = useCan('queues.manage');
  return (
    <Card
      flush
      title="What reviewers had to correct"
      description="Each edit and rejection is a labelled case, grouped here by agent and reason."
      actions={
        <>
          <CsvButton table="backlog" />
          <DownloadButton href={EXPORT}>Evaluation set (JSONL)</DownloadButton>
        </>
      }
    >
      <Loaded query={backlog}>
        {({ items }) => (
          <Table
            label="Improvement backlog"
            rows={items}
            rowKey={({ agentId, reason }) => `${agentId} ${reason}`}
            empty={
              <EmptyState icon={<Wrench />} title="Nothing to improve yet">
                Cases appear here when a reviewer edits or rejects a proposal.
              </EmptyState>
            }
            columns={[
              {
                header: 'Reason and agent',
                className: 'min-w-36',
                cell: ({ reason, agentId, agentName, isToolServer, skillNames, lastAt }) => (
                  <>
                    <Link
                      href={decisionsHref({ agentId, reason, lastAt })}
                      className="link font-medium leading-6"
                    >
                      {REASON_CODES[reason]}
                    </Link>
                    <p className="text-xs text-muted wrap-anywhere">
                      <Link href={providerHref(agentId, isToolServer)} className="hover:underline leading-6">
                        {agentName}
                      </Link>{' '}
                      · {skillNames.join(', ')}
                    </p>
                  </>
                ),
              },
              {
                header: 'Open',
                numeric: true,
                cell: ({ open }) => <span className="font-medium">{formatCount(open)}</span>,
              },
              {
                header: 'Edited',
                numeric: true,
                className: 'max-md:hidden',
                cell: ({ edited }) => formatCount(edited),
              },
              {
                header: 'Rejected',
                numeric: true,
                className: 'max-md:hidden',
                cell: ({ rejected }) => formatCount(rejected),
              },
              {
                header: 'Latest',
                numeric: true,
                className: 'max-md:hidden',
                cell: ({ lastAt }) => <Time at={lastAt} relative />,
              },
              {
                header: 'Actions',
                hideHeader: true,
                cell: ({ agentId, agentName, reason, open }) => (
                  <div className="flex flex-wrap items-center justify-end gap-1">
                    <DownloadButton
                      variant="ghost"
                      size="sm"
                      aria-label={`JSONL of ${agentName}: ${REASON_CODES[reason]}`}
                      href={`${EXPORT}?${new URLSearchParams({ agentId, reason })}`}
                    >
                      JSONL
                    </DownloadButton>
                    {open === 0 ? (
                      <Badge tone="ok" icon={<Check />}>
                        Dealt with
                      </Badge>
                    ) : (
                      mayResolve && (
                        <Button
                          size="sm"
                          busy={
                            resolve.isPending &&
                            resolve.variables.agentId === agentId &&
                            resolve.variables.reason === reason
                          }
                          onClick={() => resolve.mutate({ agentId, reason })}
                        >
                          Mark dealt with
                        </Button>
                      )
                    )}
                  </div>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
