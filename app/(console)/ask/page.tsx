import type { ReactNode } from 'react';
import { Page, PageHeader } from '@/components/ui/page';

export const metadata = { title: 'Ask' };

export default function AskPage(): ReactNode {
  return (
    <Page>
      <PageHeader title="Ask" />
    </Page>
  );
}
