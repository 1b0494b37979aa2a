import { CircleCheck, CircleDashed, CircleOff, OctagonX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, type Tone } from '@/components/ui/badge';
import type { Health } from '@/server/domain/agent-health';

const HEALTH: Record<Health | 'stopped', { label: string; tone: Tone; icon: ReactNode; meaning: string }> = {
  healthy: { label: 'Healthy', tone: 'ok', icon: <CircleCheck />, meaning: 'It is taking calls' },
  trial: {
    label: 'On trial',
    tone: 'accent',
    icon: <CircleDashed />,
    meaning: 'It is recovering, on a small share of calls',
  },
  degraded: {
    label: 'Degraded',
    tone: 'warn',
    icon: <TriangleAlert />,
    meaning: 'It is used only when no other agent has the skill',
  },
  open: {
    label: 'Cut off',
    tone: 'danger',
    icon: <CircleOff />,
    meaning: 'Its breaker is open, so no plan uses it',
  },
  stopped: {
    label: 'Stopped',
    tone: 'danger',
    icon: <OctagonX />,
    meaning: 'A stop switch forbids calls to it',
  },
};

export function HealthBadge({ health }: { health: keyof typeof HEALTH }): ReactNode {
  const { label, tone, icon, meaning } = HEALTH[health];
  return (
    <Badge tone={tone} icon={icon} title={meaning}>
      {label}
    </Badge>
  );
}
