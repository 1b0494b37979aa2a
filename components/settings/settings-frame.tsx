'use client';

import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useViewer } from '@/components/client/viewer';
import { SETTINGS, SETTINGS_GROUPS, isWithin } from '@/components/shell/navigation';
import { Page, PageHeader } from '@/components/ui/page';
import { TAB, TAB_LIST } from '@/components/ui/tabs';
import { can } from '@/server/domain/roles';

/** An admin has too many tabs for one row, so a wide window lists them down the side. */
const SIDE_LIST = 'xl:sticky xl:top-5 xl:grid xl:gap-4 xl:self-start xl:shadow-none';
const SIDE_TAB = 'xl:h-7 xl:rounded-md xl:border-0 xl:px-2 xl:hover:bg-hover xl:aria-[current=page]:bg-hover';

/** In a narrower one the row scrolls sideways. */
const keepInView = (tab: HTMLElement | null): void =>
  void tab?.scrollIntoView({ block: 'nearest', inline: 'center' });

export function SettingsFrame({ children }: { children: ReactNode }): ReactNode {
  const viewer = useViewer();
  const pathname = usePathname();
  const current = SETTINGS.findLast((tab) => isWithin(pathname, tab));
  const allowed = SETTINGS.filter(({ permission }) => can(viewer, permission));
  return (
    <Page>
      <PageHeader title="Settings" />
      <div className="grid grid-cols-1 gap-5 max-xl:-mt-3 xl:grid-cols-[10.5rem_minmax(0,1fr)]">
        <nav aria-label="Settings" className={`${TAB_LIST} ${SIDE_LIST}`}>
          {SETTINGS_GROUPS.filter((group) => allowed.some((tab) => tab.group === group)).map((group) => (
            <div key={group} className="flex gap-5 xl:grid xl:gap-px">
              <p className="px-2 pb-1 text-xs font-semibold max-xl:hidden">{group}</p>
              {allowed
                .filter((tab) => tab.group === group)
                .map((tab) => (
                  <Link
                    key={tab.href}
                    ref={tab === current ? keepInView : undefined}
                    href={tab.href}
                    aria-current={tab === current ? 'page' : undefined}
                    className={`${TAB} ${SIDE_TAB}`}
                  >
                    {tab.label}
                  </Link>
                ))}
            </div>
          ))}
        </nav>
        <div className="flex flex-col gap-5">{children}</div>
      </div>
    </Page>
  );
}
