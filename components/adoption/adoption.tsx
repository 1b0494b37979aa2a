'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { FileText } from 'lucide-react';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { ButtonLink } from '@/components/ui/button';
import { Page, PageHeader } from '@/components/ui/page';
import { Loaded } from '@/components/ui/states';
import { Dashboard } from './dashboard';
import { FOLLOWING, useRange } from './range';
import { RangePicker } from './range-picker';

export function Adoption(): ReactNode {
  const query = useQuery(
    trpc.insights.adoption.queryOptions(useRange(), { ...FOLLOWING, placeholderData: keepPreviousData }),
  );
  const month = query.data?.range.to.slice(0, 7);
  return (
    <Page>
      <PageHeader
        title="Adoption"
        description="Which agents earn their keep, and who relies on them."
        actions={
          <>
            <RangePicker shown={query.data?.range} />
            <ButtonLink href={`/adoption/report${month ? `?month=${month}` : ''}`} icon={<FileText />}>
              Monthly report
            </ButtonLink>
          </>
        }
      />
      <Loaded query={query}>{(adoption) => <Dashboard {...adoption} />}</Loaded>
    </Page>
  );
}
