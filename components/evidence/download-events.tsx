import { FileCheck2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCan } from '@/components/client/viewer';
import { ButtonLink } from '@/components/ui/button';
import { DownloadButton } from '@/components/ui/download-button';

/** For the run's own page. An auditor can also go on to its story, its causes and its replay. */
export function DownloadEvents({ runId }: { runId: string }): ReactNode {
  return (
    <>
      {useCan('evidence.export') && (
        <ButtonLink href={`/evidence/runs/${runId}`} icon={<FileCheck2 />}>
          Audit
        </ButtonLink>
      )}
      <DownloadButton href={`/api/v1/runs/${runId}/evidence`}>Download evidence</DownloadButton>
    </>
  );
}
