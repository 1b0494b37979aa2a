import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useViewer } from '@/components/client/viewer';
import { Link } from '@/components/ui/link';
import { can } from '@/server/domain/roles';
import { Logo } from './logo';
import { GROUPS, NAVIGATION, isWithin } from './navigation';

export function Sidebar({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const viewer = useViewer();
  const pathname = usePathname();
  const allowed = NAVIGATION.filter(({ permission }) => can(viewer, permission));
  return (
    <nav aria-label="Main" className="flex h-full flex-col gap-4 overflow-y-auto px-3 pb-3">
      <div className="flex h-12 shrink-0 items-center px-2 md:mt-2">
        <Logo />
      </div>
      {GROUPS.filter((group) => allowed.some((item) => item.group === group)).map((group) => (
        <div key={group} className="grid gap-px last:mt-auto">
          {group !== 'You' && <p className="px-2 pb-1 text-xs font-medium text-muted">{group}</p>}
          {allowed
            .filter((item) => item.group === group)
            .map((item) => (
              <Link
                key={item.href}
                href={item.href}
                onClick={onNavigate}
                aria-current={isWithin(pathname, item) ? 'page' : undefined}
                className="group flex h-8 items-center gap-2.5 rounded-md px-2 font-medium text-muted hover:bg-hover hover:text-ink aria-[current=page]:bg-hover aria-[current=page]:text-ink max-md:h-10"
              >
                <item.Icon className="group-aria-[current=page]:text-accent" />
                {item.label}
              </Link>
            ))}
        </div>
      ))}
    </nav>
  );
}
