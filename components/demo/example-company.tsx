'use client';

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { formatCount } from '@/components/ui/format';
import { Money } from '@/components/ui/money';
import { Page, PageHeader } from '@/components/ui/page';
import { Progress } from '@/components/ui/progress';
import { Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Tabs } from '@/components/ui/tabs';
import { labelOf } from '@/server/domain/fields';
import { AgentSwitches } from './agent-switches';
import { demo } from './client';
import { useHistory } from './use-history';

export function ExampleCompany(): ReactNode {
  const { filling, fraction, played, total } = useHistory();
  return (
    <Page>
      <PageHeader
        title="Example company"
        description="Its customers, orders and history are invented. Its agents are real A2A servers on this machine."
      />
      {filling && (
        <Card
          title="Filling in history"
          description={`${formatCount(played)} of ${formatCount(total)} past runs are played. Dashboards fill as it goes, and you can ask meanwhile.`}
        >
          <Progress label="History" value={fraction} />
        </Card>
      )}
      <Tabs
        label="Example company"
        tabs={[
          { value: 'orders', label: 'Orders', content: <Orders /> },
          { value: 'customers', label: 'Customers', content: <Customers /> },
          { value: 'agents', label: 'Agents', content: <AgentSwitches /> },
        ]}
      />
    </Page>
  );
}

function Orders(): ReactNode {
  const orders = useQuery(demo.orders.queryOptions(undefined, { meta: { live: ['runs'] } }));
  return (
    <Card flush>
      <Loaded query={orders}>
        {(rows) => (
          <Table
            label="Orders"
            rows={rows}
            rowKey={({ id }) => id}
            columns={[
              { header: 'Order', cell: ({ id }) => id, className: 'font-medium whitespace-nowrap' },
              { header: 'Customer', cell: ({ customerName }) => customerName },
              {
                header: 'Item',
                cell: ({ item, quantity }) => `${quantity} × ${item}`,
                className: 'max-md:hidden',
              },
              { header: 'Status', cell: ({ status }) => labelOf(status), className: 'max-md:hidden' },
              { header: 'Total', numeric: true, cell: ({ totalUsd }) => <Money usd={totalUsd} /> },
              {
                header: 'Refunded',
                numeric: true,
                cell: ({ refundedUsd }) => refundedUsd > 0 && <Money usd={refundedUsd} />,
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

function Customers(): ReactNode {
  const customers = useQuery(demo.customers.queryOptions());
  return (
    <Card flush>
      <Loaded query={customers}>
        {(rows) => (
          <Table
            label="Customers"
            rows={rows}
            rowKey={({ id }) => id}
            columns={[
              { header: 'Customer', cell: ({ name }) => name, className: 'font-medium' },
              { header: 'Number', cell: ({ id }) => id, className: 'max-md:hidden' },
              { header: 'Plan', cell: ({ plan }) => plan },
              { header: 'Region', cell: ({ region }) => region, className: 'max-md:hidden' },
              { header: 'Seats', numeric: true, cell: ({ seats }) => seats, className: 'max-md:hidden' },
              {
                header: 'Contract',
                numeric: true,
                cell: ({ contractValueUsd }) => <Money usd={contractValueUsd} />,
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
