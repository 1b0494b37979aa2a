import { useMutation, useQuery } from '@tanstack/react-query';
import type { inferOutput } from '@trpc/tanstack-react-query';
import type { ReactNode } from 'react';
import { queryClient } from '@/components/client/trpc';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import { formatCount } from '@/components/ui/format';
import { Segmented } from '@/components/ui/segmented';
import { Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { demo } from './client';

type Instance = inferOutput<typeof demo.agents>[number];

const CONDITIONS = [
  { value: 'healthy', label: 'Healthy' },
  { value: 'slow', label: 'Slow' },
  { value: 'throttled', label: 'Throttled' },
  { value: 'broken', label: 'Broken' },
] as const;

export function AgentSwitches(): ReactNode {
  const agents = useQuery(demo.agents.queryOptions(undefined, { meta: { live: ['runs', 'registry'] } }));
  return (
    <Loaded query={agents}>
      {(instances) => (
        <div className="grid grid-cols-1 gap-4">
          {instances
            .filter(({ agentId }) => agentId === null)
            .map(({ key, name, cardUrl }) => (
              <Callout
                key={key}
                tone="accent"
                title={`${name} is left for you to register`}
                action={<CopyButton text={cardUrl} label={`Copy the card URL of ${name}`} />}
              >
                As the agent owner or the admin, choose Register in the catalog and paste{' '}
                <code className="text-xs select-all">{cardUrl}</code>
              </Callout>
            ))}
          <Card
            flush
            title="Switches"
            description="Slow or break an agent, ask something that needs it, and watch the run and Operations."
          >
            <Table
              label="Example agents"
              rows={instances}
              rowKey={({ key }) => key}
              columns={[
                { header: 'Agent', cell: ({ name }) => name, className: 'font-medium max-md:pr-0' },
                { header: 'Team', cell: ({ team }) => team, className: 'max-md:hidden' },
                {
                  header: 'Calls since start',
                  numeric: true,
                  cell: ({ calls }) => formatCount(calls),
                  className: 'max-md:hidden',
                },
                { header: 'Condition', numeric: true, cell: (instance) => <Condition instance={instance} /> },
              ]}
            />
          </Card>
        </div>
      )}
    </Loaded>
  );
}

function Condition({ instance: { key, name, condition } }: { instance: Instance }): ReactNode {
  const set = useMutation(
    demo.setCondition.mutationOptions({
      onSuccess: () => queryClient.invalidateQueries(demo.agents.pathFilter()),
    }),
  );
  return (
    <Segmented
      label={name}
      options={CONDITIONS}
      value={condition}
      onChange={(next) => set.mutate({ key, condition: next })}
    />
  );
}
