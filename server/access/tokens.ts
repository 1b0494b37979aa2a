import { randomBytes } from 'node:crypto';

/** 256 random bits. That is too many to guess, so a plain SHA-256 is enough to store one. */
export function newToken(): string {
  return randomBytes(32).toString('base64url');
}
