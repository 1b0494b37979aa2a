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

const contracts = new WeakMap<object, string>();

/** Names one version of a skill's contract. An owner can change a contract without a new agent version. */
export function contractDigest(capability: Pick<Capability, 'inputSchema' | 'outputSchema'>): string {
  const { inputSchema: input, outputSchema: output } = capability;
  const digest = contracts.get(capability) ?? sha256(canonicalJson({ input, output }));
  contracts.set(capability, digest);
  return digest;
}
