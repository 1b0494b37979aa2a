import type { Doorway, Waiting } from '../domain/console-handle';
import type { Platform } from '../platform/platform';
import { readPolicy, whoMayUsePasswords } from './sign-in-policy';
import { isClosed } from './principals';
import { personOfSession } from './sessions';
import { needsSetup } from './setup';
import { ssoSettings } from './sso/settings';

/** What the sign-in page offers. */
export async function describeDoorway(platform: Platform): Promise<Omit<Doorway, 'mailsResets'>> {
  return {
    needsSetup: await needsSetup(platform),
    providerName: ssoSettings(platform)?.name ?? null,
    passwords: await whoMayUsePasswords(platform, platform.db),
  };
}

/** For a session whose person has no role yet: what they need in order to ask for one. */
export async function describeWaiting(platform: Platform, token: string): Promise<Waiting | null> {
  const person = await personOfSession(platform, token);
  if (!person || isClosed(person) || person.roles.length > 0) return null;
  const { name, email, groups } = person;
  return { name, email, groups, helpText: (await readPolicy(platform.db)).helpText };
}
