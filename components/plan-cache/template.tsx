import { Archive, Ban, CircleCheck, Hourglass, Pin } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Outputs } from '@/components/client/trpc';
import { Badge, type Tone } from '@/components/ui/badge';
import { countOf } from '@/components/ui/format';

export type Template = Outputs['planCache']['get'];

const LOOKS: Record<Template['status'] | 'pinned', { label: string; tone: Tone; icon: ReactNode }> = {
  active: { label: 'In service', tone: 'ok', icon: <CircleCheck /> },
  pinned: { label: 'Pinned', tone: 'accent', icon: <Pin /> },
  learning: { label: 'Learning', tone: 'neutral', icon: <Hourglass /> },
  retired: { label: 'Retired', tone: 'warn', icon: <Archive /> },
  evicted: { label: 'Evicted', tone: 'danger', icon: <Ban /> },
};

export const STATUS_OPTIONS = Object.entries(LOOKS).map(([value, { label }]) => ({ value, label }));

export function StandingBadge({ template: { status, pinned } }: { template: Template }): ReactNode {
  const { label, tone, icon } = LOOKS[pinned ? 'pinned' : status];
  return (
    <Badge tone={tone} icon={icon}>
      {label}
    </Badge>
  );
}

/** A template holds none of a request's words, so its steps are its name. */
export const titleOf = ({ steps }: Template): string => steps.map(({ name }) => name).join(' · ');

const RETIRED: Record<NonNullable<Template['retiredFor']>, string> = {
  failing: 'Its runs started failing.',
  marked_wrong: 'One of its answers was marked wrong.',
  disagreement: 'Fresh planning disagreed with it twice.',
};

/** Why it is not being served, and what would change that. */
export function hindranceOf({ status, retiredFor, runsNeeded, examples, steps }: Template): string | null {
  if (status === 'evicted') return 'It is not served until someone restores it.';
  const wait = `It is served after ${countOf(Math.max(1, runsNeeded), 'more successful run')}.`;
  if (status !== 'active') return retiredFor ? `${RETIRED[retiredFor]} ${wait}` : wait;
  const troubled = steps.find(({ trouble }) => trouble);
  if (troubled?.trouble === 'unavailable') return `No healthy agent offers “${troubled.name}” now.`;
  if (troubled) return `The contract of “${troubled.name}” has changed, so its requests are planned afresh.`;
  return examples === 0 ? 'No request that it was learned from is left, so nothing matches it.' : null;
}
