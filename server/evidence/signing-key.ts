import { createPrivateKey, createPublicKey, sign, verify, type KeyObject } from 'node:crypto';
import type { Signature } from '../domain/evidence/bundle';
import { rereadSigningKeys, type Keys } from '../platform/crypto/keys';
import type { Platform } from '../platform/platform';
import { sha256 } from './digest';

interface SigningKey {
  id: string;
  privateKey: KeyObject;
  publicKey: KeyObject;
}

const parsed = new WeakMap<string[], SigningKey[]>();

function keysOf({ signingKeys }: Keys): SigningKey[] {
  const keys =
    parsed.get(signingKeys) ??
    signingKeys.map((pem) => {
      const publicKey = createPublicKey(pem);
      const id = sha256(publicKey.export({ type: 'spki', format: 'der' }));
      return { id, publicKey, privateKey: createPrivateKey(pem) };
    });
  parsed.set(signingKeys, keys);
  return keys;
}

/** The public half of each signing key, as PEM, the newest last. */
export function publicKeyText(keys: Keys): string {
  return keysOf(keys)
    .map(({ publicKey }) => publicKey.export({ type: 'spki', format: 'pem' }).toString())
    .join('');
}

export const keyIds = (keys: Keys): string[] => keysOf(keys).map(({ id }) => id);

export function signText(keys: Keys, text: string | Uint8Array): Signature {
  const key = keysOf(keys).at(-1);
  if (!key) throw new Error('The key file holds no signing key.');
  return { keyId: key.id, signature: sign(null, Buffer.from(text), key.privateKey).toString('base64') };
}

/** Whether one of this installation's keys made the signature. Another process may have a newer one. */
export async function isOurs(platform: Platform, text: string, signed: Signature): Promise<boolean> {
  if (!keyIds(platform.keys).includes(signed.keyId))
    await rereadSigningKeys(platform.keys, platform.config.keyFile);
  const key = keysOf(platform.keys).find(({ id }) => id === signed.keyId);
  return !!key && verify(null, Buffer.from(text), key.publicKey, Buffer.from(signed.signature, 'base64'));
}
