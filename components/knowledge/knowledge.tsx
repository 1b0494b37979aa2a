'use client';

import { clsx } from 'clsx';
import { Brain, Upload } from 'lucide-react';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Button, ButtonLink } from '@/components/ui/button';
import { GUTTER, PageHeader } from '@/components/ui/page';
import { Tabs } from '@/components/ui/tabs';
import { Documents } from './documents';
import { ImportDialog } from './import-dialog';
import { ServingNotice, Snapshots } from './snapshots';
import { TrySearch } from './try-search';

export function Knowledge(): ReactNode {
  const mayImport = useCan('knowledge.manage');
  const [importing, setImporting] = useState(false);
  const snapshots = useQuery(
    trpc.knowledge.snapshots.queryOptions(undefined, { meta: { live: ['policy'] } }),
  );
  return (
    <div className="flex h-full min-h-160 flex-col">
      <div className={clsx('grid grid-cols-1 gap-3 pt-5 pb-2', GUTTER)}>
        <PageHeader
          title="Knowledge"
          description="The documents that agents may rely on. They search them with the tool corpus.search, and get only what is valid."
          actions={
            <>
              <ButtonLink href="/settings/memory" icon={<Brain />}>
                Memory
              </ButtonLink>
              {mayImport && (
                <Button variant="primary" icon={<Upload />} onClick={() => setImporting(true)}>
                  Import documents
                </Button>
              )}
            </>
          }
        />
        {snapshots.data && <ServingNotice {...snapshots.data} />}
      </div>
      <Tabs
        label="Knowledge"
        className="flex-1"
        listClassName={GUTTER}
        panelClassName="overflow-y-auto"
        tabs={[
          { value: 'documents', label: 'Documents', content: <Documents /> },
          { value: 'search', label: 'Try a search', content: <TrySearch /> },
          { value: 'snapshots', label: 'Snapshots', content: <Snapshots query={snapshots} /> },
        ]}
      />
      {importing && <ImportDialog onClose={() => setImporting(false)} />}
    </div>
  );
}
