import type { Capability } from '../domain/capability';
import { canonicalJson, sha256 } from './digest';

/**
 * What an approval is bound to: one capability, in one version, with one exact input. It is built on the
 * salted digest of the input's payload, so it gives nothing away once that is erased.
 */
export function callDigest(
  { id, key, version }: Pick<Capability, 'id' | 'key' | 'version'>,
  inputDigest: string,
): string {
  return sha256(canonicalJson({ capability: id, key, version, input: inputDigest }));
}
