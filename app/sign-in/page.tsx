import type { ReactNode } from 'react';
import { SignIn } from '@/components/access/sign-in';
import { consoleHandle } from '@/server/domain/console-handle';
import { SSO_PROBLEMS } from '@/server/domain/sso';

export const metadata = { title: 'Sign in' };

/** Where a single sign-on that failed comes back to. */
export default async function SignInPage(props: {
  searchParams: Promise<{ problem?: string | string[] }>;
}): Promise<ReactNode> {
  const { problem } = await props.searchParams;
  const handle = consoleHandle();
  const words = Object.entries(SSO_PROBLEMS).find(([name]) => name === problem)?.[1];
  return <SignIn {...await handle.doorway()} demo={handle.demo} problem={words} returnTo="/" />;
}
