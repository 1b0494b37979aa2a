import { signIn, signOut } from 'next-auth/react';
import { SSO_PROVIDER_ID } from '@/server/domain/sso';

/** Rejects with a message for the person. */
export async function openSession(credentials: { email: string; password: string }): Promise<void> {
  const result = await signIn('credentials', { ...credentials, redirect: false });
  if (!result?.ok || result.error) throw new Error(result?.error ?? 'Signalbox could not be reached.');
}

/** Leaves for the identity provider, to come back to `returnTo`. */
export async function openSso({
  returnTo = window.location.href,
  anotherAccount = false,
} = {}): Promise<void> {
  await signIn(SSO_PROVIDER_ID, { callbackUrl: returnTo }, anotherAccount ? { prompt: 'login' } : {});
}

export async function closeSession(): Promise<void> {
  await signOut({ redirect: false });
  // A full load, so that nothing of this person's stays in memory.
  window.location.assign('/');
}
