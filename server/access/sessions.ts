import type { Principal } from '../domain/principal';
import { sha256 } from '../evidence/digest';
import type { Principal as PrincipalRow, Session } from '../platform/generated/client';
import { lookup } from '../platform/lookup';
import type { Platform } from '../platform/platform';
import { transaction, type Tx } from '../platform/transaction';
import { browserOf } from './browser';
import { recordingAs } from './command';
import {
  PRINCIPAL_INCLUDE,
  isUseStale,
  principalStream,
  toPrincipal,
  type PrincipalWithTeam,
} from './principals';
import { newToken } from './tokens';

export const SESSION_SECONDS = 14 * 24 * 3600;

/** Where a request came from, as far as the server can tell. */
export interface Client {
  address?: string;
  userAgent?: string;
}

type Person = Pick<PrincipalRow, 'id' | 'roles'>;

/** A person signs in and out whatever their roles, so these two are not commands. */
const recordAs = (tx: Tx, { id, roles }: Person, type: string, data: object): Promise<unknown> =>
  recordingAs({ id, kind: 'person', roles }, tx).record(principalStream(id), { type, data: { ...data } });

/** Returns the token of a new session. */
export async function openSession(
  tx: Tx,
  person: Person,
  {
    method,
    client = {},
    seconds = SESSION_SECONDS,
  }: { method: 'password' | 'sso'; client?: Client; seconds?: number },
): Promise<string> {
  const token = newToken();
  const now = new Date();
  await tx.db.principal.update({ where: { id: person.id }, data: { lastUsedAt: now } });
  const { id: sessionId } = await tx.db.session.create({
    data: {
      hash: sha256(token),
      principalId: person.id,
      method,
      address: client.address,
      browser: browserOf(client.userAgent),
      expiresAt: new Date(now.getTime() + seconds * 1000),
    },
  });
  await recordAs(tx, person, 'person.signed_in', { method, sessionId });
  return token;
}

const sessionByHash = lookup(
  ({ db }, hashes) =>
    db.session.findMany({
      where: { hash: { in: hashes }, expiresAt: { gt: new Date() } },
      include: { principal: { include: PRINCIPAL_INCLUDE } },
    }),
  ({ hash }) => hash,
);

export function sessionOf(
  platform: Platform,
  token: string,
): Promise<(Session & { principal: PrincipalWithTeam }) | undefined> {
  return sessionByHash(platform, sha256(token));
}

export async function principalOfSession(platform: Platform, token: string): Promise<Principal | null> {
  const session = await sessionOf(platform, token);
  if (!session) return null;
  if (isUseStale(session.lastUsedAt))
    await platform.db.session.updateMany({ where: { id: session.id }, data: { lastUsedAt: new Date() } });
  return toPrincipal(session.principal);
}

export async function signOut(platform: Platform, token: string): Promise<void> {
  const session = await sessionOf(platform, token);
  if (!session) return;
  await transaction(platform, async (tx) => {
    await endSessionsOf(tx, session.principalId, { id: session.id });
    await recordAs(tx, session.principal, 'person.signed_out', { sessionId: session.id });
  });
}

/** Returns how many ended. Their open streams end with them. */
export async function endSessionsOf(
  tx: Tx,
  principalId: string,
  which: { id?: string | { not: string } } = {},
): Promise<number> {
  tx.hint('sessions', principalId);
  return (await tx.db.session.deleteMany({ where: { principalId, ...which } })).count;
}

/** Ends a person's sessions and voids their link, for when their way of signing in changes. */
export async function shutOut(tx: Tx, principalId: string): Promise<void> {
  await endSessionsOf(tx, principalId);
  await tx.db.accountLink.deleteMany({ where: { principalId } });
}
