import type { Signature } from '../bundle';
import { hashOf } from '../hash';
import { checkpointSchema, type Checkpoint } from '../log';
import { Unreadable, jsonOf } from './source';

/** The public keys that the reader trusts, by id. They never come from the bundle. */
export type TrustedKeys = Map<string, CryptoKey>;

const PEM = /-----BEGIN PUBLIC KEY-----([A-Za-z0-9+/=\s]+)-----END PUBLIC KEY-----/g;

const fromBase64 = (text: string): Uint8Array<ArrayBuffer> =>
  Uint8Array.from(atob(text.replace(/\s/g, '')), (character) => character.charCodeAt(0));

export async function readKeys(text: string): Promise<TrustedKeys> {
  const keys: TrustedKeys = new Map();
  for (const [, base64 = ''] of text.matchAll(PEM)) {
    try {
      const der = fromBase64(base64);
      keys.set(hashOf(der), await crypto.subtle.importKey('spki', der, 'Ed25519', false, ['verify']));
    } catch {
      throw new Unreadable('The key file holds a key that is not an Ed25519 public key.');
    }
  }
  if (keys.size === 0) throw new Unreadable('The key file holds no public key in PEM form.');
  return keys;
}

/** Takes a checkpoint, a day's file of them, or an earlier bundle's manifest. Of several, the last. */
export function readEarlierCheckpoint(text: string): Checkpoint {
  const json = jsonOf(text) ?? jsonOf(text.trim().split('\n').at(-1) ?? '');
  const inManifest = json instanceof Object && 'checkpoint' in json;
  const checkpoint = checkpointSchema.safeParse(inManifest ? json.checkpoint : json).data;
  if (!checkpoint) throw new Unreadable('The earlier checkpoint is neither a checkpoint nor a manifest.');
  return checkpoint;
}

export async function judgeSignature(
  keys: TrustedKeys,
  text: string,
  { keyId, signature }: Signature,
): Promise<'good' | 'untrusted' | 'altered'> {
  const key = keys.get(keyId);
  if (!key) return 'untrusted';
  const good = await crypto.subtle.verify(
    'Ed25519',
    key,
    fromBase64(signature),
    new TextEncoder().encode(text),
  );
  return good ? 'good' : 'altered';
}
