'use client';

import { useQuery } from '@tanstack/react-query';
import { useParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { Contract } from '@/components/agent/page/contract';
import { trpc } from '@/components/client/trpc';
import { Card } from '@/components/ui/card';
import { Differences } from '@/components/ui/differences';
import { Page, PageHeader } from '@/components/ui/page';
import { Loaded } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import { ToolStatus } from '../status';
import type { Tool } from '../types';
import { Entitlements } from './entitlements';
import { Held } from './held';
import { TermsCard } from './terms';

function Versions({ versions }: Pick<Tool, 'versions'>): ReactNode {
  return (
    <Card flush title="Versions">
      {versions.map(({ number, acceptedAt, acceptedBy, changes }) => (
        <details key={number} className="border-t px-4 first:border-t-0">
          <summary className="cursor-pointer py-2.5">
            <span className="font-medium">Version {number}</span>{' '}
            <span className="text-muted">
              accepted by {acceptedBy}, <Time at={acceptedAt} />
            </span>
          </summary>
          <div className="pb-3">
            <Differences changes={changes} labels={['Before', `Version ${number}`]} />
          </div>
        </details>
      ))}
    </Card>
  );
}

function Detail({ tool }: { tool: Tool }): ReactNode {
  const { title, key, serverName, ownerName, held, heldDigest, terms, version, versions } = tool;
  const { description, inputSchema, outputSchema = null } = tool.definition;
  const definition = (
    <Card title={version ? `Definition, version ${version}` : 'Definition'}>
      <p className="written pb-3">
        {description || <span className="text-muted">Its server gives no description.</span>}
      </p>
      <Contract skill={{ inputSchema, outputSchema, bindings: terms?.bindings ?? {}, lookups: {} }} />
    </Card>
  );
  return (
    <>
      <PageHeader
        back={{ href: '/tools', label: 'Tools' }}
        title={title}
        badges={<ToolStatus tool={tool} />}
        description={
          <span className="wrap-anywhere">
            {key} · on {serverName} · owned by {ownerName}
          </span>
        }
      />
      {!terms && definition}
      {held && heldDigest && <Held key={heldDigest} tool={tool} held={held} digest={heldDigest} />}
      {terms && (
        <>
          <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
            <TermsCard tool={tool} terms={terms} />
            {definition}
          </div>
          <Entitlements tool={tool} />
          <Versions versions={versions} />
        </>
      )}
    </>
  );
}

export function ToolPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const tool = useQuery(trpc.tools.get.queryOptions({ id }));
  return (
    <Page>
      <Loaded query={tool}>{(data) => <Detail tool={data} />}</Loaded>
    </Page>
  );
}
