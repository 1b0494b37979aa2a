import { createECDH, createHash, createPrivateKey, createPublicKey, type KeyObject } from 'node:crypto';
import type { JWK } from 'jose';
import { macOf } from '../../platform/mac';
import { perPlatform } from '../../platform/platform';

export const JWKS_PATH = '/.well-known/jwks.json';
/** Of the asymmetric algorithms with short keys, the one that every JWT library knows. */
export const ALGORITHM = 'ES256';

/** Derived from the key file, so that every process has the same, and nothing more needs a backup. */
export const identityKey = perPlatform(
  ({ keys }): { kid: string; privateKey: KeyObject; publicKey: KeyObject; jwks: { keys: JWK[] } } => {
    const d = macOf(keys, 'identity token', ALGORITHM);
    const curve = createECDH('prime256v1');
    curve.setPrivateKey(d, 'base64url');
    const point = curve.getPublicKey();
    const [x, y] = [point.toString('base64url', 1, 33), point.toString('base64url', 33)];
    // In this order, the members are what RFC 7638 hashes.
    const jwk = { crv: 'P-256', kty: 'EC', x, y };
    const kid = createHash('sha256').update(JSON.stringify(jwk)).digest('base64url');
    const privateKey = createPrivateKey({ format: 'jwk', key: { ...jwk, d } });
    const jwks = { keys: [{ ...jwk, kid, alg: ALGORITHM, use: 'sig' }] };
    return { kid, privateKey, publicKey: createPublicKey(privateKey), jwks };
  },
);
