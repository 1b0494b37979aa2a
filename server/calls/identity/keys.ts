import { createECDH, createHash, createPrivateKey, type KeyObject } from 'node:crypto';
import type { JWK } from 'jose';
import { rereadSigningKeys } from '../../platform/crypto/keys';
import { macOf } from '../../platform/crypto/mac';
import { perPlatform, type Platform } from '../../platform/platform';

export const JWKS_PATH = '/.well-known/jwks.json';
/** Of the asymmetric algorithms with short keys, the one that every JWT library knows. */
export const ALGORITHM = 'ES256';
/** The life of a token. */
export const LONGEST_SECONDS = 900;
/** For every process to take up a new key. */
const CHANGEOVER_SECONDS = 60;

interface IdentityKey {
  kid: string;
  privateKey: KeyObject;
  published: JWK;
}

const derived = perPlatform(() => new Map<string, IdentityKey>());

/**
 * One derives from each signing key in the key file. So every process has the same, nothing more needs a backup,
 * and a copy of the file from before a rotation cannot make the new one.
 */
function keyFrom(platform: Platform, signingKey: string): IdentityKey {
  const known = derived(platform).get(signingKey);
  if (known) return known;
  const d = macOf(platform.keys, 'identity token', signingKey);
  const curve = createECDH('prime256v1');
  curve.setPrivateKey(d, 'base64url');
  const point = curve.getPublicKey();
  const [x, y] = [point.toString('base64url', 1, 33), point.toString('base64url', 33)];
  // In this order, the members are what RFC 7638 hashes.
  const jwk = { crv: 'P-256', kty: 'EC', x, y };
  const kid = createHash('sha256').update(JSON.stringify(jwk)).digest('base64url');
  const privateKey = createPrivateKey({ format: 'jwk', key: { ...jwk, d } });
  const key = { kid, privateKey, published: { ...jwk, kid, alg: ALGORITHM, use: 'sig' } };
  derived(platform).set(signingKey, key);
  return key;
}

/** The key that signs now. */
export function identityKey(platform: Platform): IdentityKey {
  const newest = platform.keys.signingKeys.at(-1);
  if (!newest) throw new Error('The key file holds no signing key.');
  return keyFrom(platform, newest);
}

/** The keys that verify: the newest, and the one before it for as long as a token of its own can live. */
export async function publishedKeys(platform: Platform): Promise<{ keys: JWK[] }> {
  const { keys, config } = platform;
  // A worker may have taken up a new key already. A file that cannot be read leaves the keys as they were.
  await rereadSigningKeys(keys, config.keyFile).catch(() => {});
  const sinceSeconds = keys.rotatedAt ? (Date.now() - Date.parse(keys.rotatedAt)) / 1000 : Infinity;
  const standing = keys.signingKeys.slice(sinceSeconds < LONGEST_SECONDS + CHANGEOVER_SECONDS ? -2 : -1);
  return { keys: standing.map((signingKey) => keyFrom(platform, signingKey).published) };
}
