import { Refusal } from '../domain/errors';
import type { Principal } from '../domain/principal';
import { sha256 } from '../evidence/digest';
import { perPlatform, type Platform } from '../platform/platform';
import type { Caller } from './caller';
import { command } from './command';
import { verifyPassword } from './passwords';
import { PRINCIPAL_INCLUDE, principalStream, toPrincipal } from './principals';
import { noteFailedSignIn } from './records';
import { createThrottle } from './throttle';
import { newToken } from './tokens';

export const SESSION_SECONDS = 14 * 24 * 3600;

const signInThrottle = perPlatform(() => createThrottle({ attempts: 10, windowMs: 15 * 60_000 }));

/** Checks a password and returns the token of a new session. */
export async function signIn(platform: Platform, email: string, password: string): Promise<string> {
  const address = email.trim().toLowerCase().replaceAll('\0', '').slice(0, 320);
  if (!signInThrottle(platform).take(address, Date.now())) {
    throw new Refusal('rate_limited', 'Too many attempts for this address. Try again in 15 minutes.');
  }
  const row = await platform.db.principal.findUnique({
    where: { email: address },
    include: PRINCIPAL_INCLUDE,
  });
  const principal = (await verifyPassword(password, row?.passwordHash)) && row && toPrincipal(row);
  if (!principal) {
    await noteFailedSignIn(platform, row?.id ?? null);
    throw new Refusal('unauthenticated', 'That e-mail address and password do not match.');
  }
  signInThrottle(platform).forget(address);
  return openSession({ platform, principal });
}

export function openSession(caller: Caller): Promise<string> {
  const principalId = caller.principal.id;
  return command(caller, 'self.manage', async (tx) => {
    const token = newToken();
    const expiresAt = new Date(Date.now() + SESSION_SECONDS * 1000);
    await tx.db.session.deleteMany({ where: { principalId, expiresAt: { lt: new Date() } } });
    await tx.db.session.create({ data: { hash: sha256(token), principalId, expiresAt } });
    return {
      result: token,
      event: await tx.record(principalStream(principalId), { type: 'person.signed_in' }),
    };
  });
}

export async function principalOfSession(platform: Platform, token: string): Promise<Principal | null> {
  const session = await platform.db.session.findUnique({
    where: { hash: sha256(token), expiresAt: { gt: new Date() } },
    include: { principal: { include: PRINCIPAL_INCLUDE } },
  });
  return session && toPrincipal(session.principal);
}

export async function signOut(platform: Platform, token: string): Promise<void> {
  const principal = await principalOfSession(platform, token);
  if (!principal) return;
  await command({ platform, principal }, 'self.manage', async (tx) => {
    await tx.db.session.deleteMany({ where: { hash: sha256(token) } });
    return {
      result: null,
      event: await tx.record(principalStream(principal.id), { type: 'person.signed_out' }),
    };
  });
}
