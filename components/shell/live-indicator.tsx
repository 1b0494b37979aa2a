import { WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLive } from '@/components/client/use-live';
import { Badge } from '@/components/ui/badge';

export function LiveIndicator(): ReactNode {
  const state = useLive();
  return (
    <span role="status" aria-label="Connection" className="flex items-center gap-1.5 px-1 text-xs text-muted">
      {state === 'stale' && (
        <Badge tone="warn" icon={<WifiOff />} title="What you see may be out of date.">
          Stale<span className="max-md:sr-only"> · reconnecting</span>
        </Badge>
      )}
      {state === 'live' && (
        <>
          <span className="size-1.5 rounded-full bg-ok" />
          <span className="max-md:sr-only">Live</span>
        </>
      )}
    </span>
  );
}
