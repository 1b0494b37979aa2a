import { signInPolicySchema, type SignInPolicy } from '../domain/sign-in';
import { asJson, type Db } from '../platform/database';
import type { Platform } from '../platform/platform';
import type { CommandTx, Recorded } from './command';
import { ssoSettings } from './sso/settings';

export async function readPolicy(db: Db): Promise<SignInPolicy & { version: number }> {
  const row = await db.signInPolicy.findFirst();
  return { ...signInPolicySchema.parse(row?.body ?? {}), version: row?.version ?? 0 };
}

export async function writePolicy(tx: CommandTx, policy: SignInPolicy, version: number): Promise<Recorded> {
  const row = { version, body: asJson(policy) };
  await tx.db.signInPolicy.upsert({ where: { id: 1 }, create: { id: 1, ...row }, update: row });
  return tx.record('sign_in:policy', { type: 'sign_in_policy.changed', data: { ...policy, version } });
}

/** With no provider set, passwords are the only way in, whatever the policy says. */
export async function whoMayUsePasswords(platform: Platform, db: Db): Promise<SignInPolicy['passwords']> {
  return ssoSettings(platform) ? (await readPolicy(db)).passwords : 'everyone';
}

export async function mayUsePassword(
  platform: Platform,
  db: Db,
  { roles, ssoSubject }: { roles: string[]; ssoSubject: string | null },
): Promise<boolean> {
  const who = await whoMayUsePasswords(platform, db);
  return !ssoSubject && (who === 'everyone' || (who === 'admins' && roles.includes('admin')));
}
