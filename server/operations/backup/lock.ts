import { createCipheriv, createDecipheriv, randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';

// AES-256-GCM in frames, so that neither side holds the file in memory. A frame's nonce is its number and its
// length is authenticated, so frames cannot be moved or dropped. An empty frame ends the file.

const SALT_BYTES = 16;
const KEY_BYTES = 32;
const CHECK_BYTES = 16;
const TAG_BYTES = 16;
const LENGTH_BYTES = 4;
const FRAME_BYTES = 1 << 16;
/** The base 2 logarithm of scrypt's N. A random key gains nothing from being slow to try. */
const COSTS = { chosen: 17, random: 4 };

export interface Secret {
  text: string;
  is: keyof typeof COSTS;
}

export class LockFault extends Error {
  constructor(readonly is: 'wrong_secret' | 'cut_short' | 'altered') {
    super(is);
  }
}

async function derive(text: string, salt: Buffer, cost: number): Promise<{ key: Buffer; check: Buffer }> {
  const options = { N: 2 ** cost, r: 8, p: 1, maxmem: 256 << 20 };
  const bytes = await new Promise<Buffer>((resolve, reject) =>
    scrypt(text.normalize(), salt, KEY_BYTES + CHECK_BYTES, options, (error, made) =>
      error ? reject(error) : resolve(made),
    ),
  );
  return { key: bytes.subarray(0, KEY_BYTES), check: bytes.subarray(KEY_BYTES) };
}

function nonceOf(frame: number): Buffer {
  const nonce = Buffer.alloc(12);
  nonce.writeUIntBE(frame, 6, 6);
  return nonce;
}

export async function* lock(chunks: AsyncIterable<Buffer>, secret: Secret): AsyncIterable<Buffer> {
  const [salt, cost] = [randomBytes(SALT_BYTES), COSTS[secret.is]];
  const { key, check } = await derive(secret.text, salt, cost);
  let frame = 0;
  function sealed(plain: Buffer): Buffer {
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32BE(plain.length);
    const cipher = createCipheriv('aes-256-gcm', key, nonceOf(frame++)).setAAD(length);
    return Buffer.concat([length, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
  }
  yield Buffer.concat([Buffer.of(cost), salt, check]);
  for await (const chunk of chunks)
    for (let at = 0; at < chunk.length; at += FRAME_BYTES) yield sealed(chunk.subarray(at, at + FRAME_BYTES));
  yield sealed(Buffer.alloc(0));
}

/** Reads from `position` to the end of the file. Nothing is yielded before it has been authenticated. */
export async function* unlock(file: FileHandle, position: number, secret: string): AsyncIterable<Buffer> {
  async function take(count: number): Promise<Buffer> {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(count), 0, count, position);
    if (bytesRead < count) throw new LockFault('cut_short');
    position += count;
    return buffer;
  }
  const [cost, salt] = [(await take(1)).readUInt8(), await take(SALT_BYTES)];
  if (!Object.values(COSTS).includes(cost)) throw new LockFault('altered');
  const { key, check } = await derive(secret, salt, cost);
  if (!timingSafeEqual(check, await take(CHECK_BYTES))) throw new LockFault('wrong_secret');

  for (let frame = 0; ; frame++) {
    const length = await take(LENGTH_BYTES);
    const size = length.readUInt32BE();
    if (size > FRAME_BYTES) throw new LockFault('altered');
    const sealed = await take(size + TAG_BYTES);
    const decipher = createDecipheriv('aes-256-gcm', key, nonceOf(frame))
      .setAAD(length)
      .setAuthTag(sealed.subarray(size));
    const plain = decipher.update(sealed.subarray(0, size));
    try {
      decipher.final();
    } catch {
      throw new LockFault('altered');
    }
    if (size === 0) break;
    yield plain;
  }
  if ((await file.stat()).size > position) throw new LockFault('altered');
}
