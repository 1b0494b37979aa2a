'use client';

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { costText, latencyText, rateText } from '@/components/adoption/figures';
import { FOLLOWING } from '@/components/adoption/range';
import { trpc } from '@/components/client/trpc';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { formatCount } from '@/components/ui/format';
import { Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { describeReason, reasonSchema } from '@/server/domain/run-status';
import { Score } from './score';

function LastFailure({ at, reason }: { at: string; reason: string }): ReactNode {
  const known = reasonSchema.safeParse(reason);
  return (
    <span className="block text-xs text-muted">
      Last failure <Time at={at} relative />. {known.success && describeReason(known.data)}
    </span>
  );
}

export function AgentReputation({ agentId }: { agentId: string }): ReactNode {
  const query = useQuery(trpc.discovery.reputation.queryOptions({ id: agentId }, FOLLOWING));
  return (
    <Card
      flush
      title="Reputation"
      description="From 0 to 1, over 30 days. Recent calls weigh more, and a newcomer starts neutral, at 0.50."
    >
      <Loaded query={query}>
        {({ items }) => (
          <Table
            label="Reputation by skill"
            rows={items}
            rowKey={({ capabilityId }) => capabilityId}
            empty={<p className="p-4 text-muted">Every version is retired.</p>}
            columns={[
              {
                header: 'Skill',
                className: 'min-w-36 wrap-anywhere md:min-w-56',
                cell: ({ skillName, version, newcomer, lastFailure }) => (
                  <>
                    <span className="font-medium">{skillName}</span>{' '}
                    <span className="mx-1 text-xs text-muted">{version}</span>{' '}
                    {newcomer && <Badge tone="accent">Newcomer</Badge>}
                    {lastFailure && <LastFailure {...lastFailure} />}
                  </>
                ),
              },
              { header: 'Score', cell: (skill) => <Score {...skill} /> },
              { header: 'Success', numeric: true, cell: (skill) => rateText(skill.successRate) },
              { header: 'Latency', numeric: true, cell: (skill) => latencyText(skill.meanLatencyMs) },
              {
                header: 'Cost a call',
                numeric: true,
                cell: (skill) => (skill.meanCostUsd === null ? '–' : costText(skill.meanCostUsd)),
              },
              { header: 'Violations', numeric: true, cell: (skill) => formatCount(skill.violations) },
              { header: 'Re-plans', numeric: true, cell: (skill) => formatCount(skill.replans) },
              {
                header: 'Overridden',
                numeric: true,
                cell: ({ overrides, reviews }) =>
                  reviews > 0 ? `${formatCount(overrides)} of ${formatCount(reviews)}` : '–',
              },
              { header: 'Marked wrong', numeric: true, cell: (skill) => formatCount(skill.markedWrong) },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
