import { createPublicKey } from 'node:crypto';
import type { Keys } from '../platform/keys';

/** The public half of each signing key, as PEM, the newest last. */
export function publicKeyText(keys: Keys): string {
  return keys.signingKeys
    .map((key) => createPublicKey(key).export({ type: 'spki', format: 'pem' }).toString())
    .join('');
}
