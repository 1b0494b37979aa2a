import { z } from 'zod';
import { HOUR_MS } from '../../domain/durations';
import { Refusal } from '../../domain/errors';
import { passwordLink } from '../../domain/sign-in';
import { sha256 } from '../../evidence/digest';
import type { Db } from '../../platform/database';
import type { Principal as PrincipalRow } from '../../platform/generated/client';
import { publicUrl, type Platform } from '../../platform/platform';
import { transaction } from '../../platform/transaction';
import { systemCaller, type Caller } from '../caller';
import { command, recordingAs, type CommandTx, type Recorded } from '../command';
import { lockPeople } from '../last-admin';
import { insertPerson, personById, type inviteeSchema } from '../people';
import { mayUsePassword } from '../sign-in-policy';
import { isClosed, principalStream } from '../principals';
import type { Client } from '../sessions';
import { newToken } from '../tokens';
import { hashPassword, passwordSchema } from './passwords';
import { recover, recoveryOf } from './recovery';
import { RECOVERY_PREFIX } from './recovery-token';
import { setPassword } from './sign-in';
import { demandRoom, networkOf, take } from './throttle';

const HOURS = { invitation: 7 * 24, reset: 24, forgotten: 1 };

export interface IssuedLink {
  id: string;
  name: string;
  email: string;
  purpose: keyof typeof HOURS;
  url: string;
  expiresAt: string;
}

async function obstacleTo(platform: Platform, db: Db, row: PrincipalRow): Promise<string | null> {
  if (isClosed(row)) return 'This account is disabled or has expired.';
  if (row.ssoSubject)
    return 'This person signs in through the identity provider, which keeps their password.';
  if (await mayUsePassword(platform, db, row)) return null;
  return 'Passwords are switched off for this person. They get an account when they first use single sign-on.';
}

async function issue(
  tx: CommandTx,
  id: string,
  asked: 'reset' | 'forgotten',
): Promise<{ result: IssuedLink; event: Recorded }> {
  const row = await personById(tx, id);
  const obstacle = await obstacleTo(tx.platform, tx.db, row);
  if (obstacle || !row.email)
    throw new Refusal('conflict', obstacle ?? 'This account has no e-mail address.');
  const purpose = row.passwordHash ? asked : 'invitation';
  const token = newToken();
  const link = { hash: sha256(token), expiresAt: new Date(Date.now() + HOURS[purpose] * HOUR_MS) };
  await tx.db.accountLink.upsert({
    where: { principalId: id },
    create: { principalId: id, ...link },
    update: link,
  });
  const data = { purpose, expiresAt: link.expiresAt.toISOString() };
  return {
    result: {
      id,
      name: row.name,
      email: row.email,
      url: passwordLink(publicUrl(tx.platform), token),
      purpose,
      expiresAt: data.expiresAt,
    },
    event: await tx.record(principalStream(id), { type: 'person.link_issued', data }),
  };
}

/** Makes an account with no password, and the link with which its owner chooses one. */
export function invite(caller: Caller, person: z.infer<typeof inviteeSchema>): Promise<IssuedLink> {
  return command(caller, 'access.manage', async (tx) =>
    issue(tx, (await insertPerson(tx, person, null)).result.id, 'reset'),
  );
}

/** A reset, or a new invitation. The old password works until the link is used. */
export function issueLink(caller: Caller, id: string): Promise<IssuedLink> {
  return command(caller, 'access.manage', (tx) => issue(tx, id, 'reset'));
}

export function demandResetRoom(platform: Platform, client: Client): Promise<void> {
  return demandRoom(platform, [
    { of: `resets from ${networkOf(client.address)}`, attempts: 20, minutes: 60 },
  ]);
}

/** Null when there is nothing to send. Whoever asked must not learn which it was. */
export async function linkForForgotten(platform: Platform, email: string): Promise<IssuedLink | null> {
  const { db } = platform;
  const row = await db.principal.findUnique({ where: { email } });
  if (!row?.passwordHash || (await obstacleTo(platform, db, row))) return null;
  if (await take(platform, db, { of: `resets of ${row.id}`, attempts: 3, minutes: 60 })) return null;
  return command(systemCaller(platform), 'access.manage', (tx) => issue(tx, row.id, 'forgotten'));
}

export const linkTokenSchema = z.object({ token: z.string().max(1000) });
export const linkUseSchema = linkTokenSchema.extend({ password: passwordSchema });

async function holderOf(platform: Platform, db: Db, token: string): Promise<PrincipalRow> {
  const link = await db.accountLink.findUnique({
    where: { hash: sha256(token), expiresAt: { gt: new Date() } },
    include: { principal: true },
  });
  if (link && !(await obstacleTo(platform, db, link.principal))) return link.principal;
  throw new Refusal(
    'not_found',
    'This link has been used, has expired or was replaced by a newer one. Ask for another.',
  );
}

/** Looking does not use a link up, so one that a mail scanner has opened still works. */
export async function readLink(
  platform: Platform,
  token: string,
): Promise<{ email: string; purpose: 'invitation' | 'reset' | 'recovery' }> {
  if (token.startsWith(RECOVERY_PREFIX))
    return { email: await recoveryOf(platform, platform.db, token), purpose: 'recovery' };
  const { email, passwordHash } = await holderOf(platform, platform.db, token);
  return { email: email ?? '', purpose: passwordHash ? 'reset' : 'invitation' };
}

export async function redeemLink(
  platform: Platform,
  { token, password }: z.infer<typeof linkUseSchema>,
): Promise<{ email: string }> {
  // First, so that a wrong token costs no hashing.
  const { email, purpose } = await readLink(platform, token);
  const passwordHash = await hashPassword(password);
  if (purpose === 'recovery') await recover(platform, token, passwordHash);
  else
    await transaction(platform, async (tx) => {
      await lockPeople(tx);
      const { id, kind, roles } = await holderOf(platform, tx.db, token);
      await setPassword(recordingAs({ id, kind, roles }, tx), id, passwordHash, 'link');
    });
  return { email };
}
