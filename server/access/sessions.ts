import type { Principal } from '../domain/principal';
import { sha256 } from '../evidence/digest';
import type { Principal as PrincipalRow } from '../platform/generated/client';
import { lookup } from '../platform/lookup';
import type { Platform } from '../platform/platform';
import { transaction, type Tx } from '../platform/transaction';
import { browserOf } from './browser';
import { recordingAs } from './command';
import {
  PERSON_COLUMNS,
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

type SignedIn = PrincipalWithTeam & { sessionHash: string; sessionId: string; sessionUsedAt: Date };

const signedInByHash = lookup(
  ({ db }, hashes) => db.$queryRaw<SignedIn[]>`
    SELECT s.hash AS "sessionHash", s.id AS "sessionId", s."lastUsedAt" AS "sessionUsedAt", ${PERSON_COLUMNS}
    FROM "Session" s JOIN "Principal" p ON p.id = s."principalId"
      AND p.kind IN ('person', 'end_user') AND p."onBehalfOfId" IS NULL
    WHERE s.hash = ANY(${hashes}::text[]) AND s."expiresAt" > ${new Date()}`,
  ({ sessionHash }) => sessionHash,
);

/** The person whose session this is, even if they can do nothing with it. */
export function personOfSession(platform: Platform, token: string): Promise<SignedIn | undefined> {
  return signedInByHash(platform, sha256(token));
}

export async function principalOfSession(platform: Platform, token: string): Promise<Principal | null> {
  const person = await personOfSession(platform, token);
  if (!person) return null;
  if (isUseStale(person.sessionUsedAt))
    await platform.db.session.updateMany({
      where: { id: person.sessionId },
      data: { lastUsedAt: new Date() },
    });
  return toPrincipal(person);
}

export async function signOut(platform: Platform, token: string): Promise<void> {
  const person = await personOfSession(platform, token);
  if (!person) return;
  const { sessionId } = person;
  await transaction(platform, async (tx) => {
    await endSessionsOf(tx, person.id, { id: sessionId });
    await recordAs(tx, person, 'person.signed_out', { sessionId });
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
