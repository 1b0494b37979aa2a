'use client';

import { useQuery } from '@tanstack/react-query';
import { Lock, Menu, Search } from 'lucide-react';
import { usePathname } from 'next/navigation';
import { Dialog } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { ViewerContext } from '@/components/client/viewer';
import { DemoContext } from '@/components/demo/client';
import { DemoControls } from '@/components/demo/demo-controls';
import { Button, ButtonLink } from '@/components/ui/button';
import { Modal } from '@/components/ui/dialog';
import { Page, PageHeader } from '@/components/ui/page';
import { EmptyState } from '@/components/ui/states';
import { useShortcut } from '@/components/ui/use-shortcut';
import type { Viewer } from '@/server/domain/console-handle';
import { can } from '@/server/domain/roles';
import { AccountMenu } from './account-menu';
import { CommandPalette } from './command-palette';
import { LiveIndicator } from './live-indicator';
import { NAVIGATION, SETTINGS, isWithin, landingOf } from './navigation';
import { ShortcutSheet } from './shortcut-sheet';
import { Sidebar } from './sidebar';
import { BannerSlot, HeaderSlot } from './slots';

export function Shell({
  viewer: atLoad,
  demo,
  children,
}: {
  viewer: Viewer;
  demo: boolean;
  children: ReactNode;
}): ReactNode {
  // A role that is given or taken shows without a reload.
  const viewer = useQuery({ ...trpc.access.me.queryOptions(), meta: { live: ['policy'] } }).data ?? atLoad;
  const [overlay, setOverlay] = useState<'palette' | 'shortcuts' | 'navigation' | null>(null);
  const close = (): void => setOverlay(null);
  useShortcut('mod+k', 'Open the command palette', () =>
    setOverlay(overlay === 'palette' ? null : 'palette'),
  );
  useShortcut('?', 'Show these shortcuts', () => setOverlay('shortcuts'));

  const pathname = usePathname();
  const barred = [...NAVIGATION, ...SETTINGS].find(
    (place) => isWithin(pathname, place) && !can(viewer, place.permission),
  );

  return (
    <ViewerContext value={viewer}>
      <DemoContext value={demo}>
        <a href="#main" className="floating fixed top-2 left-2 px-3 py-2 not-focus:sr-only">
          Skip to content
        </a>
        <div className="flex h-dvh">
          <div className="w-52 shrink-0 max-md:hidden">
            <Sidebar />
          </div>
          <div className="flex min-w-0 flex-1 flex-col overflow-clip bg-surface md:my-2 md:mr-2 md:rounded-xl md:border md:shadow-card">
            <header className="flex h-12 shrink-0 items-center gap-1.5 border-b px-2 md:gap-2 md:px-3">
              <Button
                variant="ghost"
                icon={<Menu />}
                aria-label="Open navigation"
                className="md:hidden"
                onClick={() => setOverlay('navigation')}
              />
              <Button
                variant="ghost"
                icon={<Search />}
                shortcut="mod+k"
                className="mr-auto font-normal max-md:px-2"
                onClick={() => setOverlay('palette')}
              >
                <span className="max-md:sr-only">Search or jump to…</span>
              </Button>
              <LiveIndicator />
              {demo && <DemoControls />}
              <HeaderSlot />
              <AccountMenu onShortcuts={() => setOverlay('shortcuts')} />
            </header>
            <aside aria-label="About this installation" className="grid gap-2 px-3 pt-3 empty:hidden">
              <BannerSlot />
            </aside>
            <main id="main" tabIndex={-1} className="relative min-h-0 flex-1 overflow-y-auto outline-none">
              {barred ? <Barred title={barred.label} home={landingOf(viewer.roles)} /> : children}
            </main>
          </div>
        </div>
        {overlay === 'palette' && <CommandPalette onClose={close} />}
        {overlay === 'shortcuts' && <ShortcutSheet onClose={close} />}
        {overlay === 'navigation' && (
          <Modal onClose={close} className="inset-y-0 left-0 w-64 bg-canvas shadow-float">
            <Dialog.Title className="sr-only">Navigation</Dialog.Title>
            <Sidebar onNavigate={close} />
          </Modal>
        )}
      </DemoContext>
    </ViewerContext>
  );
}

function Barred({ title, home }: { title: string; home: string }): ReactNode {
  return (
    <Page>
      <PageHeader title={title} />
      <EmptyState
        icon={<Lock />}
        title="Your role does not include this page"
        action={<ButtonLink href={home}>Go to your start page</ButtonLink>}
      >
        An admin can change your roles under Settings.
      </EmptyState>
    </Page>
  );
}
