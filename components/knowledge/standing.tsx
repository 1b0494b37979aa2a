import { Ban, CalendarClock, CalendarX, CircleCheck, History } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Outputs } from '@/components/client/trpc';
import { Badge, type Tone } from '@/components/ui/badge';
import { Link } from '@/components/ui/link';
import { documentPath, type Standing } from '@/server/domain/knowledge';

export type Document = Outputs['knowledge']['get'];

export const STANDINGS: Record<Standing, string> = {
  valid: 'Valid',
  future: 'Not yet in effect',
  expired: 'Expired',
  superseded: 'Superseded',
  withdrawn: 'Withdrawn',
};

const LOOKS: Record<Standing, [Tone, ReactNode]> = {
  valid: ['ok', <CircleCheck key="icon" />],
  future: ['accent', <CalendarClock key="icon" />],
  expired: ['neutral', <CalendarX key="icon" />],
  superseded: ['neutral', <History key="icon" />],
  withdrawn: ['danger', <Ban key="icon" />],
};

export function StandingBadges({
  standing,
  overdue,
  stopped,
}: Pick<Document, 'standing' | 'overdue' | 'stopped'>): ReactNode {
  const bySwitch = stopped && standing !== 'withdrawn';
  const [tone, icon] = LOOKS[bySwitch ? 'withdrawn' : standing];
  return (
    <>
      <Badge tone={tone} icon={icon}>
        {bySwitch ? 'Withdrawn by a switch' : STANDINGS[standing]}
      </Badge>
      {overdue && <Badge tone="warn">Review overdue</Badge>}
    </>
  );
}

export function DocumentLinks({ ids }: { ids: string[] }): ReactNode {
  return ids.map((id, index) => (
    <span key={id}>
      {index > 0 && ', '}
      <Link href={documentPath(id)} className="link">
        {id}
      </Link>
    </span>
  ));
}
