import { Ban, CircleCheck, CircleOff, CirclePause, OctagonX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, type Tone } from '@/components/ui/badge';
import type { ListedTool } from './types';

const STATUSES: Record<ListedTool['status'], [label: string, tone: Tone, icon: ReactNode]> = {
  accepted: ['Accepted', 'ok', <CircleCheck key="icon" />],
  new: ['Held: new', 'warn', <CirclePause key="icon" />],
  changed: ['Held: changed', 'warn', <CirclePause key="icon" />],
  declined: ['Declined', 'neutral', <Ban key="icon" />],
  gone: ['No longer offered', 'danger', <CircleOff key="icon" />],
};

export const isHeld = ({ status }: ListedTool): boolean => status === 'new' || status === 'changed';

export function ToolStatus({ tool }: { tool: ListedTool }): ReactNode {
  const [label, tone, icon] = STATUSES[tool.status];
  return (
    <span className="inline-flex flex-wrap gap-1">
      <Badge tone={tone} icon={icon}>
        {label}
      </Badge>
      {tool.stopped && (
        <Badge tone="danger" icon={<OctagonX />}>
          Stopped
        </Badge>
      )}
    </span>
  );
}
