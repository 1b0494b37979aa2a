import { randomBytes, scrypt } from 'node:crypto';
import { z } from 'zod';
import { sameSecret } from '../../platform/crypto/mac';

export const passwordSchema = z.string().min(10, 'must be at least 10 characters').max(200);

const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 64 * 1024 * 1024 };

function stretch(password: string, salt: string): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    scrypt(password.normalize('NFKC'), salt, 32, COST, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('base64url');
  return `scrypt$${salt}$${(await stretch(password, salt)).toString('base64url')}`;
}

/** Takes as long for an account that does not exist as for one that does. */
export async function verifyPassword(password: string, stored: string | null | undefined): Promise<boolean> {
  const [, salt = '', key = ''] = stored?.split('$') ?? [];
  return sameSecret((await stretch(password, salt)).toString('base64url'), key);
}
