import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useViewer } from '@/components/client/viewer';
import type { Destination } from '@/components/shell/navigation';
import { Callout } from '@/components/ui/callout';
import { formatTime } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { GUTTER, PageHeader } from '@/components/ui/page';
import { TAB, TAB_LIST } from '@/components/ui/tabs';
import { can } from '@/server/domain/roles';
import { clsx } from 'clsx';

const SECTIONS: Destination[] = [
  { href: '/evidence', label: 'Population', permission: 'evidence.export' },
  { href: '/evidence/reports', label: 'Reports', permission: 'evidence.export' },
  { href: '/evidence/activity', label: 'Activity', permission: 'evidence.oversee' },
  { href: '/evidence/retention', label: 'Retention', permission: 'evidence.export' },
  { href: '/evidence/integrity', label: 'Integrity', permission: 'evidence.oversee' },
  { href: '/evidence/verify', label: 'Verify', permission: 'evidence.export' },
];

export function describePeriod({ from, to }: { from: string | null; to: string | null }): string {
  return [from && `from ${formatTime(from)}`, to && `before ${formatTime(to)}`].filter(Boolean).join(' and ');
}

interface Props {
  description: string;
  actions?: ReactNode;
  /** For a list that scrolls by itself: its filters, which stay in view above it. */
  toolbar?: ReactNode;
  children: ReactNode;
}

export function EvidenceFrame({ description, actions, toolbar, children }: Props): ReactNode {
  const viewer = useViewer();
  const pathname = usePathname();
  const scope = viewer.auditScope;
  const limits =
    scope && [scope.teamIds.length > 0 && 'of some teams', describePeriod(scope)].filter(Boolean).join(', ');
  return (
    <div className={clsx('flex flex-col', toolbar && 'h-full min-h-176 md:min-h-112')}>
      <div className={clsx('grid shrink-0 grid-cols-1 gap-3 pt-5 pb-4', GUTTER, toolbar && 'border-b')}>
        <PageHeader title="Evidence" description={description} actions={actions} />
        <nav
          aria-label="Evidence"
          className={clsx(TAB_LIST, 'flex-wrap gap-y-0 max-sm:gap-x-2.5 max-sm:text-xs')}
        >
          {SECTIONS.map(
            ({ href, label, permission }) =>
              can(viewer, permission) && (
                <Link
                  key={href}
                  href={href}
                  aria-current={href === pathname ? 'page' : undefined}
                  className={TAB}
                >
                  {label}
                </Link>
              ),
          )}
        </nav>
        {limits && <Callout>Your account sees only runs {limits}.</Callout>}
        {toolbar}
      </div>
      {toolbar ? children : <div className={clsx('grid grid-cols-1 gap-4 pb-8', GUTTER)}>{children}</div>}
    </div>
  );
}
