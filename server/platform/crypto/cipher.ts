import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import type { Keys } from './keys';

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

let unused = Buffer.alloc(0);

/** Random bytes for a nonce or a salt. Asking the system costs the same for 12 as for thousands. */
export function freshBytes(count: number): Buffer<ArrayBuffer> {
  if (unused.length < count) unused = randomBytes(4096);
  const taken = unused.subarray(0, count);
  unused = unused.subarray(count);
  return taken;
}

/** AES-256-GCM. `context` names the row, so that a ciphertext cannot be moved to another. */
export function encrypt(keys: Keys, text: string, context: string): Buffer<ArrayBuffer> {
  const nonce = freshBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', keys.encryption, nonce).setAAD(Buffer.from(context));
  return Buffer.concat([nonce, cipher.update(text, 'utf8'), cipher.final(), cipher.getAuthTag()]);
}

export function decrypt(keys: Keys, sealed: Uint8Array, context: string): string {
  const decipher = createDecipheriv('aes-256-gcm', keys.encryption, sealed.subarray(0, NONCE_BYTES))
    .setAAD(Buffer.from(context))
    .setAuthTag(sealed.subarray(-TAG_BYTES));
  return Buffer.concat([
    decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)),
    decipher.final(),
  ]).toString();
}
