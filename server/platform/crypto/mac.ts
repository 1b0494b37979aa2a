import { createHmac, timingSafeEqual } from 'node:crypto';
import type { Keys } from './keys';

/** A tag that only this installation can make. Tags for one purpose are no use for another. */
export function macOf(keys: Keys, purpose: string, text: string): string {
  return createHmac('sha256', keys.mac).update(`${purpose}\n${text}`).digest('base64url');
}

/** Compares in a time that does not tell how much of a secret was right. */
export function sameSecret(given: string, expected: string): boolean {
  const [one, other] = [Buffer.from(given), Buffer.from(expected)];
  return one.length === other.length && timingSafeEqual(one, other);
}
