import { hash } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';

/** RFC 8785, which is `JSON.stringify` with the keys in order. */
export function canonicalJson(value: unknown): string {
  return stringify(value) ?? 'null';
}

export function sha256(...parts: (string | Uint8Array)[]): string {
  const [only] = parts;
  return hash(
    'sha256',
    only !== undefined && parts.length === 1 ? only : Buffer.concat(parts.map((part) => Buffer.from(part))),
  );
}
