import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { Setup } from '@/components/access/setup';
import { consoleHandle } from '@/server/domain/console-handle';

export const metadata = { title: 'Set up' };

export default async function SetupPage(props: {
  searchParams: Promise<{ token?: string | string[] }>;
}): Promise<ReactNode> {
  const { token } = await props.searchParams;
  if (typeof token !== 'string' || !(await consoleHandle().doorway()).needsSetup) redirect('/');
  return <Setup token={token} />;
}
