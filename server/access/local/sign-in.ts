import { z } from 'zod';
import { Refusal } from '../../domain/errors';
import type { Principal as PrincipalRow } from '../../platform/generated/client';
import type { Platform } from '../../platform/platform';
import { transaction } from '../../platform/transaction';
import type { Caller } from '../caller';
import { command, type CommandTx, type Recorded } from '../command';
import { mayUsePassword } from '../sign-in-policy';
import { isClosed, principalStream } from '../principals';
import { noteFailedSignIn } from '../records';
import { openSession, shutOut, type Client } from '../sessions';
import { hashPassword, passwordSchema, verifyPassword } from './passwords';
import { demandRoom, giveBack, networkOf, type Limit } from './throttle';

/**
 * One stranger cannot lock an account's owner out, many cannot guess without end, and none can try every account.
 * A new password begins a new count, so a reset lets its owner in at once.
 */
function limitsOf(email: string, row: PrincipalRow | null, client: Client): Limit[] {
  const account = `${email} ${row?.passwordHash ?? ''}`;
  const network = networkOf(client.address);
  return [
    { of: `network ${network}`, attempts: 100, minutes: 15 },
    { of: `pair ${network} ${account}`, attempts: 10, minutes: 15 },
    { of: `account ${account}`, attempts: 50, minutes: 15 },
  ];
}

/** Checks a password and returns the token of a new session. */
export async function signIn(
  platform: Platform,
  typed: string,
  password: string,
  client: Client = {},
): Promise<string> {
  const { db } = platform;
  const email = typed
    .trim()
    .toLowerCase()
    .replace(/[\0\p{Surrogate}]/gu, '')
    .slice(0, 320);
  const row = await db.principal.findUnique({ where: { email } });
  const limits = limitsOf(email, row, client);
  await demandRoom(platform, limits);
  const mismatch = new Refusal('unauthenticated', 'That e-mail address and password do not match.');
  if (!(await verifyPassword(password, row?.passwordHash)) || !row || isClosed(row)) {
    await noteFailedSignIn(platform, row?.id ?? null);
    throw mismatch;
  }
  if (!(await mayUsePassword(platform, db, row))) {
    await noteFailedSignIn(platform, row.id);
    throw new Refusal('forbidden', 'Passwords are switched off for your account. Use single sign-on.');
  }
  await giveBack(platform, limits);
  return transaction(platform, async (tx) => {
    const token = await openSession(tx, row, { method: 'password', client });
    // Checking took a while. A session must not outlive a reset that came in between.
    const unchanged = { id: row.id, passwordHash: row.passwordHash, disabledAt: null };
    if (!(await tx.db.principal.findUnique({ where: unchanged }))) throw mismatch;
    return token;
  });
}

export async function setPassword(
  tx: CommandTx,
  id: string,
  passwordHash: string,
  by: 'password' | 'link',
): Promise<Recorded> {
  await tx.db.principal.update({ where: { id }, data: { passwordHash } });
  await shutOut(tx, id);
  return tx.record(principalStream(id), { type: 'person.password_changed', data: { by } });
}

export const passwordChangeSchema = z.object({ current: z.string().max(200), next: passwordSchema });

/** Changes the caller's own password and ends all of their sessions. */
export async function changePassword(
  caller: Caller,
  { current, next }: z.infer<typeof passwordChangeSchema>,
): Promise<{ id: string }> {
  const {
    platform,
    principal: { id },
  } = caller;
  const row = await platform.db.principal.findUnique({ where: { id } });
  if (!row?.passwordHash) throw new Refusal('invalid', 'This account has no password.');
  await demandRoom(platform, [{ of: `change ${row.passwordHash}`, attempts: 10, minutes: 15 }]);
  if (!(await verifyPassword(current, row.passwordHash)))
    throw new Refusal('invalid', 'The current password is not right.');
  const passwordHash = await hashPassword(next);
  return command(caller, 'self.manage', async (tx) => ({
    result: { id },
    event: await setPassword(tx, id, passwordHash, 'password'),
  }));
}
