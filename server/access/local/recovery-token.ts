import type { Keys } from '../../platform/crypto/keys';
import { macOf, sameSecret } from '../../platform/crypto/mac';

// The token is signed with the key file and stored nowhere. So the command needs no database, which a running
// server may hold alone, and only someone who can already read every secret can make one.

export const RECOVERY_PREFIX = 'recover.';
export const RECOVERY_MINUTES = 15;

export function recoveryToken(keys: Keys, email: string, madeAt: number): string {
  const text = `${RECOVERY_PREFIX}${Buffer.from(email).toString('base64url')}.${madeAt}`;
  return `${text}.${macOf(keys, 'recovery', text)}`;
}

/** The address, or null. A token from the future is refused too, or it could outlive the note that it was used. */
export function readRecoveryToken(keys: Keys, token: string, now: number): string | null {
  const [, encoded = '', madeAt] = token.split('.');
  const email = Buffer.from(encoded, 'base64url').toString();
  const fresh = Math.abs(now - Number(madeAt)) < RECOVERY_MINUTES * 60_000;
  return fresh && sameSecret(token, recoveryToken(keys, email, Number(madeAt))) ? email : null;
}
