'use client';

import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useViewer } from '@/components/client/viewer';
import { SETTINGS, isWithin } from '@/components/shell/navigation';
import { Page, PageHeader } from '@/components/ui/page';
import { TAB, TAB_LIST } from '@/components/ui/tabs';
import { can } from '@/server/domain/roles';

/** On a phone the row of tabs scrolls sideways. */
const keepInView = (tab: HTMLElement | null): void =>
  void tab?.scrollIntoView({ block: 'nearest', inline: 'center' });

export function SettingsFrame({ children }: { children: ReactNode }): ReactNode {
  const viewer = useViewer();
  const pathname = usePathname();
  const current = SETTINGS.findLast((tab) => isWithin(pathname, tab));
  return (
    <Page>
      <div className="grid grid-cols-1 gap-2">
        <PageHeader title="Settings" />
        <nav aria-label="Settings" className={`${TAB_LIST} md:flex-wrap md:gap-y-0`}>
          {SETTINGS.filter(({ permission }) => can(viewer, permission)).map((tab) => (
            <Link
              key={tab.href}
              ref={tab === current ? keepInView : undefined}
              href={tab.href}
              aria-current={tab === current ? 'page' : undefined}
              className={TAB}
            >
              {tab.label}
            </Link>
          ))}
        </nav>
      </div>
      {children}
    </Page>
  );
}
