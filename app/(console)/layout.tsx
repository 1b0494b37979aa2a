import { headers } from 'next/headers';
import type { ReactNode } from 'react';
import { currentViewer } from '@/components/access/current-viewer';
import { NoAccess } from '@/components/access/no-access';
import { SignIn } from '@/components/access/sign-in';
import { Shell } from '@/components/shell/shell';
import { consoleHandle } from '@/server/domain/console-handle';

export default async function ConsoleLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const viewer = await currentViewer();
  const handle = consoleHandle();
  // The form takes the page's place, so a deep link survives signing in and there is no redirect to abuse.
  if (!viewer) {
    const waiting = await handle.waiting((await headers()).get('cookie') ?? undefined);
    return waiting ? <NoAccess {...waiting} /> : <SignIn {...await handle.doorway()} demo={handle.demo} />;
  }
  return (
    <Shell viewer={viewer} demo={handle.demo}>
      {children}
    </Shell>
  );
}
