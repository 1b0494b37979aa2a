'use client';

import { useQuery } from '@tanstack/react-query';
import { ChevronLeft, ChevronRight, Printer } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Page, PageHeader } from '@/components/ui/page';
import { Loaded } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import { useUrlState } from '@/components/ui/use-url-state';
import { Dashboard } from './dashboard';
import { dayAt, viewerZone } from './range';
import './report.css';

export function MonthlyReport(): ReactNode {
  const [asked, setMonth] = useUrlState('month');
  const [today] = useState(() => new Date());
  const [year, month] = /^[2-8]\d{3}-(0[1-9]|1[0-2])$/.test(asked)
    ? [Number(asked.slice(0, 4)), Number(asked.slice(5)) - 1]
    : [today.getFullYear(), today.getMonth() - 1];
  const from = dayAt(year, month, 1);
  const query = useQuery(
    trpc.insights.adoption.queryOptions({ from, to: dayAt(year, month + 1, 0), zone: viewerZone() }),
  );
  const name = new Date(from).toLocaleDateString('en-US', {
    timeZone: 'UTC',
    month: 'long',
    year: 'numeric',
  });
  const step = (months: number): void => setMonth(dayAt(year, month + months, 1).slice(0, 7));
  return (
    <div data-report>
      <Page>
        <PageHeader
          back={{ href: '/adoption', label: 'Adoption' }}
          title={`Agent adoption, ${name}`}
          description={
            query.data && (
              <>
                As of <Time at={query.dataUpdatedAt} />.
                {Date.parse(query.data.range.end) > query.dataUpdatedAt && ' The month is not over.'}
              </>
            )
          }
          actions={
            <div className="flex gap-2 print:hidden">
              <Button icon={<ChevronLeft />} aria-label="Month before" onClick={() => step(-1)} />
              <Button icon={<ChevronRight />} aria-label="Month after" onClick={() => step(1)} />
              <Button
                variant="primary"
                icon={<Printer />}
                disabledReason={!query.data && 'The report has not loaded.'}
                onClick={() => window.print()}
              >
                Print
              </Button>
            </div>
          }
        />
        <Loaded query={query}>{(adoption) => <Dashboard {...adoption} />}</Loaded>
      </Page>
    </div>
  );
}
