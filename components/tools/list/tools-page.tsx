'use client';

import { useQuery } from '@tanstack/react-query';
import { Plus, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Input, Select } from '@/components/ui/field';
import { Page, PageHeader } from '@/components/ui/page';
import { Segmented } from '@/components/ui/segmented';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Tabs } from '@/components/ui/tabs';
import { useUrlChoice, useUrlState } from '@/components/ui/use-url-state';
import { isHeld } from '../status';
import type { ListedTool } from '../types';
import { Endpoint } from './endpoint';
import { Migrations, migrationsOf } from './migrations';
import { ConnectDialog } from './server-dialog';
import { Servers } from './servers';
import { ToolTable } from './tool-table';

/** A server that stops answering changes the page without a hint. */
const POLL_MS = 15_000;

function AllTools({ tools, connect }: { tools: ListedTool[]; connect: ReactNode }): ReactNode {
  const [q, setQ] = useUrlState('q');
  const [server, setServer] = useUrlState('server');
  const [show, setShow] = useUrlChoice('show', ['all', 'held']);
  if (tools.length === 0) {
    return (
      <EmptyState icon={<Wrench />} title="No tools yet" action={connect}>
        Connect an MCP server, accept its tools, and entitle agents to them.
      </EmptyState>
    );
  }
  const servers = new Map(tools.map(({ serverId, serverName }) => [serverId, serverName]));
  const shown = tools
    .filter((tool) => (!server || tool.serverId === server) && (show === 'all' || isHeld(tool)))
    .filter(({ key, title, description }) =>
      `${key} ${title} ${description}`.toLowerCase().includes(q.toLowerCase()),
    )
    .sort((a, b) => Number(isHeld(b)) - Number(isHeld(a)));
  return (
    <div className="grid grid-cols-1 gap-3">
      <div role="search" aria-label="Filters" className="flex flex-wrap gap-2">
        <Input
          type="search"
          aria-label="Find a tool"
          placeholder="Find a tool"
          className="sm:w-64"
          value={q}
          onChange={(event) => setQ(event.target.value)}
        />
        <Select
          aria-label="Server"
          className="w-44"
          value={server}
          onChange={setServer}
          options={[
            { value: '', label: 'Every server' },
            ...[...servers].map(([value, label]) => ({ value, label })),
          ]}
        />
        <Segmented
          label="Show"
          value={show}
          onChange={setShow}
          options={[
            { value: 'all', label: 'All' },
            { value: 'held', label: `Held (${tools.filter(isHeld).length})` },
          ]}
        />
      </div>
      <Card flush>
        <ToolTable
          tools={shown}
          empty={
            <EmptyState compact title="No such tools">
              Try other words or another filter.
            </EmptyState>
          }
        />
      </Card>
    </div>
  );
}

export function ToolsPage(): ReactNode {
  const tools = useQuery(trpc.tools.list.queryOptions());
  const servers = useQuery(trpc.tools.servers.queryOptions(undefined, { refetchInterval: POLL_MS }));
  const [connecting, setConnecting] = useUrlState('connect');
  const connect = useCan('tools.manage') && (
    <Button variant="primary" icon={<Plus />} onClick={() => setConnecting('1')}>
      Connect a server
    </Button>
  );
  return (
    <Page>
      <PageHeader
        title="Tools"
        description="What agents and plans may call on MCP servers, and on what terms."
        actions={connect}
      />
      <Loaded query={tools}>
        {({ items }) => (
          <Tabs
            label="Tools"
            tabs={[
              {
                value: 'tools',
                label: 'Tools',
                count: items.length,
                content: <AllTools tools={items} connect={connect} />,
              },
              {
                value: 'migrate',
                label: 'Must migrate',
                count: migrationsOf(items).length,
                content: <Migrations tools={items} />,
              },
              {
                value: 'servers',
                label: 'Servers',
                count: servers.data?.items.length,
                content: (
                  <div className="grid grid-cols-1 gap-4">
                    <Loaded query={servers}>{(data) => <Servers servers={data.items} />}</Loaded>
                    <Endpoint />
                  </div>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      {connecting && connect && <ConnectDialog onClose={() => setConnecting(null)} />}
    </Page>
  );
}
