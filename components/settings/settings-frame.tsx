'use client';

import { ChevronDown } from 'lucide-react';
import { usePathname, useRouter } from 'next/navigation';
import { Fragment, type ReactNode } from 'react';
import { useViewer } from '@/components/client/viewer';
import { SETTINGS, SETTINGS_GROUPS, isWithin } from '@/components/shell/navigation';
import { Button } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { Menu, MenuItem, MenuLabel } from '@/components/ui/menu';
import { Page, PageHeader } from '@/components/ui/page';
import { can } from '@/server/domain/roles';

const LINK =
  'flex h-7 items-center rounded-md px-2 font-medium text-muted hover:bg-hover hover:text-ink aria-[current=page]:bg-hover aria-[current=page]:text-ink';

/** A wide window lists the pages down the side, and a narrower one in a menu. */
export function SettingsFrame({ children }: { children: ReactNode }): ReactNode {
  const viewer = useViewer();
  const pathname = usePathname();
  const router = useRouter();
  const current = SETTINGS.findLast((tab) => isWithin(pathname, tab));
  const allowed = SETTINGS.filter(({ permission }) => can(viewer, permission));
  const groups = SETTINGS_GROUPS.map((group) => ({
    group,
    tabs: allowed.filter((tab) => tab.group === group),
  })).filter(({ tabs }) => tabs.length > 0);
  const menu = (
    <Menu
      trigger={
        <Button className="xl:hidden" aria-label={`Settings page: ${current?.label}`}>
          {current?.label}
          <ChevronDown />
        </Button>
      }
    >
      <div className="max-h-[70dvh] overflow-y-auto">
        {groups.map(({ group, tabs }) => (
          <Fragment key={group}>
            <MenuLabel>{group}</MenuLabel>
            {tabs.map((tab) => (
              <MenuItem key={tab.href} current={tab === current} onSelect={() => router.push(tab.href)}>
                {tab.label}
              </MenuItem>
            ))}
          </Fragment>
        ))}
      </div>
    </Menu>
  );
  return (
    <Page>
      <PageHeader title="Settings" badges={menu} />
      <div className="grid grid-cols-1 gap-5 xl:grid-cols-[10.5rem_minmax(0,1fr)]">
        <nav aria-label="Settings" className="sticky top-5 grid gap-4 self-start max-xl:hidden">
          {groups.map(({ group, tabs }) => (
            <div key={group} className="grid gap-px">
              <p className="px-2 pb-1 text-xs font-semibold">{group}</p>
              {tabs.map((tab) => (
                <Link
                  key={tab.href}
                  href={tab.href}
                  aria-current={tab === current ? 'page' : undefined}
                  className={LINK}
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
