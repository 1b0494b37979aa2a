import { rulesFor } from '../../domain/sign-in';
import type { Principal as PrincipalRow } from '../../platform/generated/client';
import type { Platform } from '../../platform/platform';
import { actorOf } from '../../domain/event';
import { SYSTEM } from '../../domain/principal';
import { transaction } from '../../platform/transaction';
import { recordingAs, type CommandTx } from '../command';
import { ableAdminIds, lockPeople } from '../last-admin';
import { readPolicy } from '../sign-in-policy';
import { NO_EXTRAS, isClosed, principalStream } from '../principals';
import { openSession, type Client } from '../sessions';
import { recordStanding } from '../standing';
import { applyMapping, mappedStanding } from './apply-mapping';
import type { Identity } from './claims';
import { connect } from './connect';
import { SsoFailure } from './provider';

async function enrol(
  tx: CommandTx,
  { issuer, subject, name, email, groups }: Identity,
): Promise<PrincipalRow> {
  const row = await tx.db.principal.create({
    data: {
      ...NO_EXTRAS,
      ...{ kind: 'person', name, email, groups, ssoIssuer: issuer, ssoSubject: subject, followsGroups: true },
      ...(await mappedStanding(tx, groups)),
    },
  });
  const byGroups = rulesFor(await readPolicy(tx.db), groups).map(({ group }) => group);
  await recordStanding(tx, 'person.created', row, { byGroups });
  return row;
}

/** Null when the address belongs to an account that an admin must first connect. */
async function accountOf(tx: CommandTx, identity: Identity): Promise<PrincipalRow | null> {
  const { issuer, subject, name, email, verified, groups } = identity;
  const known = await tx.db.principal.findUnique({
    where: { ssoIssuer_ssoSubject: { ssoIssuer: issuer, ssoSubject: subject } },
  });
  if (known && isClosed(known)) return known;
  const holder = email ? await tx.db.principal.findUnique({ where: { email } }) : null;
  if (known) {
    const data = { name, groups, email: email && !holder ? email : undefined };
    return tx.db.principal.update({ where: { id: known.id }, data });
  }
  if (!holder) return enrol(tx, identity);
  if (isClosed(holder)) return holder;

  // An address can pass to someone new, so an account that has an identity here is never handed on by itself.
  const mayPass = verified && holder.ssoIssuer !== issuer && !holder.roles.includes('admin');
  if (mayPass && (await readPolicy(tx.db)).connectVerified) {
    const followsGroups = !holder.auditScope && !holder.expiresAt;
    return (await connect(tx, holder.id, identity, followsGroups)).row;
  }
  const where = { issuer_subject: { issuer, subject } };
  const request = { name, groups, verified, principalId: holder.id, at: tx.now };
  if (!(await tx.db.ssoRequest.findUnique({ where })))
    await tx.record(principalStream(holder.id), { type: 'person.connection_requested', data: { verified } });
  await tx.db.ssoRequest.upsert({ where, create: { issuer, subject, ...request }, update: request });
  return null;
}

/**
 * A provider that sends no groups by mistake must not lock everyone out, so the last admin keeps that role.
 * Admins are mapped again at every sign-in, so they lose it once there is another.
 */
async function remap(tx: CommandTx, id: string): Promise<void> {
  async function keeping(personId: string): Promise<void> {
    const able = await ableAdminIds(tx.platform, tx.db);
    await applyMapping(tx, { id: personId }, able.length === 1 ? able[0] : undefined);
  }
  await keeping(id);
  const policy = await readPolicy(tx.db);
  for (const admin of await tx.db.principal.findMany({
    where: { followsGroups: true, roles: { has: 'admin' } },
  }))
    if (!rulesFor(policy, admin.groups).some(({ roles }) => roles.includes('admin'))) await keeping(admin.id);
}

/** Finds or makes the account, applies the mapping, and returns the token of a new session. */
export async function admit(platform: Platform, identity: Identity, client: Client): Promise<string> {
  const token = await transaction(platform, async (plain) => {
    const tx = recordingAs(actorOf(SYSTEM), plain);
    await lockPeople(tx);
    const account = await accountOf(tx, identity);
    if (!account) return null;
    if (isClosed(account))
      throw new SsoFailure('disabled', `The account ${account.id} is disabled or has expired.`);
    await remap(tx, account.id);
    const person = await tx.db.principal.findUniqueOrThrow({ where: { id: account.id } });
    await tx.db.ssoTrouble.deleteMany();
    const seconds = (await readPolicy(tx.db)).ssoSessionHours * 3600;
    return openSession(tx, person, { method: 'sso', client, seconds });
  });
  if (!token)
    throw new SsoFailure(
      'account_exists',
      'The address belongs to an account that is not connected to this identity.',
    );
  return token;
}
