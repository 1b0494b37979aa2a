import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, hexToBytes, utf8ToBytes } from '@noble/hashes/utils.js';

interface Hash {
  update(data: string | Uint8Array, encoding?: 'hex'): Hash;
  digest(): string;
}

/**
 * What the verifier uses of Node's `crypto`, for which next.config.mjs stands this in. WebCrypto cannot hash a
 * stream, and the bundler's own stand-in is 470 kB and breaks the content security policy.
 */
export function createHash(): Hash {
  const state = sha256.create();
  const hash: Hash = {
    update(data, encoding) {
      state.update(typeof data !== 'string' ? data : encoding ? hexToBytes(data) : utf8ToBytes(data));
      return hash;
    },
    digest: () => bytesToHex(state.digest()),
  };
  return hash;
}
