'use client';

import { useQuery } from '@tanstack/react-query';
import { BadgeCheck } from 'lucide-react';
import { useParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { AgentReputation } from '@/components/catalog/agent-reputation';
import { AgentUsage } from '@/components/catalog/agent-usage';
import { HealthBadge } from '@/components/catalog/health-badge';
import { trpc } from '@/components/client/trpc';
import { ModelKeys } from '@/components/models/model-keys';
import { AgentTools } from '@/components/tools/agent-tools';
import { Badge } from '@/components/ui/badge';
import { Page, PageHeader } from '@/components/ui/page';
import { Loaded } from '@/components/ui/states';
import { Tabs } from '@/components/ui/tabs';
import { bestHealth } from '@/server/domain/agent-health';
import type { Agent } from '../types';
import { Access } from './access';
import { Credentials } from './credentials';
import { BreakerHistory, ChangeHistory } from './history';
import { IdentityTokens } from './identity';
import { Instances } from './instances';
import { PendingChange } from './pending-change';
import { Skills } from './skills';
import { StopNote } from './stop-note';
import { inService, VersionBadge, Versions } from './versions';

/** Probes and heartbeats change the page without a hint. */
const POLL_MS = 5000;
const STACK = 'grid grid-cols-1 gap-4';

function Standing({ agent }: { agent: Agent }): ReactNode {
  const versions = inService(agent);
  if (versions.length === 0) return <VersionBadge status="retired" />;
  return (
    <>
      <HealthBadge
        health={agent.stopped ? 'stopped' : bestHealth(versions.flatMap(({ instances }) => instances))}
      />
      {versions.every(({ status }) => status === 'deprecated') && <VersionBadge status="deprecated" />}
      {versions.every(({ signedBy }) => signedBy) && (
        <Badge tone="ok" icon={<BadgeCheck />}>
          Signed
        </Badge>
      )}
    </>
  );
}

function Detail({ agent }: { agent: Agent }): ReactNode {
  const { id, name, description, team, owner, versions, mayManage } = agent;
  return (
    <>
      <PageHeader
        back={{ href: '/catalog', label: 'Catalog' }}
        title={name}
        badges={<Standing agent={agent} />}
        description={
          <>
            <p className="line-clamp-3 max-w-3xl">{description}</p>
            <p className="mt-1 text-xs">
              {team.name} · owned by {owner.name}
            </p>
          </>
        }
      />
      <StopNote agent={agent} />
      {versions.map((version) => (
        <PendingChange key={version.id} agentId={id} version={version} />
      ))}
      <Tabs
        label="About this agent"
        tabs={[
          { value: 'skills', label: 'Skills', content: <Skills agent={agent} /> },
          {
            value: 'use',
            label: 'Use',
            content: (
              <div className={STACK}>
                <AgentUsage agentId={id} />
                <AgentReputation agentId={id} />
              </div>
            ),
          },
          {
            value: 'health',
            label: 'Health',
            content: (
              <div className={STACK}>
                <Instances agent={agent} />
                <BreakerHistory agent={agent} />
              </div>
            ),
          },
          {
            value: 'versions',
            label: 'Versions',
            count: versions.length,
            content: (
              <div className={STACK}>
                <Versions agent={agent} />
                <ChangeHistory agent={agent} />
              </div>
            ),
          },
          {
            value: 'access',
            label: 'Access',
            content: (
              <div className={STACK}>
                <Access agent={agent} />
                <AgentTools agentId={id} />
                {mayManage && <Credentials agent={agent} />}
                {mayManage && <IdentityTokens agentId={id} />}
                {mayManage && <ModelKeys agentId={id} />}
              </div>
            ),
          },
        ]}
      />
    </>
  );
}

export function AgentPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const agent = useQuery(trpc.agents.get.queryOptions({ id }, { refetchInterval: POLL_MS }));
  return (
    <Page>
      <Loaded query={agent}>{(data) => <Detail agent={data} />}</Loaded>
    </Page>
  );
}
