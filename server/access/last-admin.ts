import { Refusal } from '../domain/errors';
import type { Db } from '../platform/database';
import type { Platform } from '../platform/platform';
import { lockName, type Tx } from '../platform/transaction';
import { whoMayUsePasswords } from './sign-in-policy';
import { ssoSettings } from './sso/settings';

/** The admins who can sign in as things stand. One who is only invited does not count. */
export async function ableAdminIds(platform: Platform, db: Db): Promise<string[]> {
  const issuer = ssoSettings(platform)?.issuer;
  const byPassword = (await whoMayUsePasswords(platform, db)) !== 'nobody';
  const admins = await db.principal.findMany({
    where: { kind: 'person', disabledAt: null, roles: { has: 'admin' } },
    select: { id: true, passwordHash: true, ssoIssuer: true },
  });
  return admins.flatMap(({ id, passwordHash, ssoIssuer }) =>
    (ssoIssuer ? ssoIssuer === issuer : byPassword && passwordHash) ? id : [],
  );
}

/** Orders every change of standing, so that two admins cannot each remove the other. */
export const lockPeople = (tx: Tx): Promise<void> => lockName(tx, 'admins');

/** Refuses a change that would leave no admin able to sign in. */
export async function keepingAnAdmin<T>(
  tx: Tx,
  change: () => Promise<T>,
  refusal = 'This is the last admin who can sign in. Make someone else an admin first.',
): Promise<T> {
  await lockPeople(tx);
  const before = await ableAdminIds(tx.platform, tx.db);
  const result = await change();
  if (before.length > 0 && (await ableAdminIds(tx.platform, tx.db)).length === 0)
    throw new Refusal('conflict', refusal);
  return result;
}
