import type { ReactNode } from 'react';
import { DownloadButton } from '@/components/ui/download-button';

export function DownloadEvents({ runId, compact }: { runId: string; compact?: boolean }): ReactNode {
  const href = `/api/v1/runs/${runId}/evidence`;
  if (compact) return <DownloadButton href={href} variant="ghost" size="sm" aria-label="Download evidence" />;
  return <DownloadButton href={href}>Download evidence</DownloadButton>;
}
