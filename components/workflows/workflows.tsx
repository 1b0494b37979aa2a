'use client';

import { useQuery } from '@tanstack/react-query';
import { Plus, Route } from 'lucide-react';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useTeamOptions } from '@/components/client/use-teams';
import { useUseCaseOptions } from '@/components/client/use-use-cases';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import type { Option } from '@/components/ui/field';
import { countOf } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Page, PageHeader } from '@/components/ui/page';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { NEW } from './starter';

const labelIn = (options: Option[], value: string): string =>
  options.find((option) => option.value === value)?.label ?? value;

export function Workflows(): ReactNode {
  const workflows = useQuery(trpc.workflows.list.queryOptions());
  const useCases = useUseCaseOptions();
  const teams = useTeamOptions();
  return (
    <Page>
      <PageHeader
        title="Workflows"
        description="Plans that a person wrote. A request that fits one uses it, ahead of any planner."
        actions={
          <ButtonLink variant="primary" icon={<Plus />} href={`/workflows/${NEW}`}>
            New workflow
          </ButtonLink>
        }
      />
      <Card flush>
        <Loaded query={workflows}>
          {({ items }) => (
            <Table
              label="Workflows"
              rows={items}
              rowKey={({ key }) => key}
              empty={
                <EmptyState icon={<Route />} title="No workflows yet">
                  Requests are planned without them. Write one when a kind of request must always take the
                  same steps.
                </EmptyState>
              }
              columns={[
                {
                  header: 'Name',
                  cell: ({ key, name, description }) => (
                    <>
                      <Link href={`/workflows/${key}`} className="font-medium wrap-anywhere hover:underline">
                        {name}
                      </Link>
                      <p className="line-clamp-2 text-xs text-muted wrap-anywhere">{description || key}</p>
                    </>
                  ),
                },
                {
                  header: 'Use cases',
                  cell: (workflow) =>
                    workflow.useCases.map((key) => labelIn(useCases, key)).join(', ') || <Badge>Draft</Badge>,
                },
                {
                  header: 'Serves',
                  className: 'max-md:hidden',
                  cell: ({ teamId }) => (teamId ? labelIn(teams, teamId) : 'Every team'),
                },
                {
                  header: 'Runs when',
                  className: 'max-md:hidden',
                  cell: ({ examples }) =>
                    examples.length > 0
                      ? `Named, or like its ${countOf(examples.length, 'example')}`
                      : 'Named',
                },
                { header: 'Steps', numeric: true, cell: ({ stepCount }) => stepCount },
                {
                  header: 'Version',
                  numeric: true,
                  className: 'max-md:hidden',
                  cell: ({ version }) => version,
                },
              ]}
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
