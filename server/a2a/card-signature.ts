import { canonicalizeAgentCard, AgentCard } from '@a2a-js/sdk';
import { base64url, decodeProtectedHeader, flattenedVerify, type JWK } from 'jose';
import { Refusal } from '../domain/errors';
import { isJsonObject, type JsonObject } from '../domain/json';
import { canonicalJson } from '../evidence/digest';
import type { Card } from './card';
import { objectsIn } from './decode';

const MAX_SIGNATURES = 10;

export interface PinnedKey {
  kid: string;
  thumbprint: string;
  jwk: JWK;
}

export interface CheckedCard {
  /** When the card is signed, only the fields that the signature covers. */
  raw: JsonObject;
  signedBy: Card['signedBy'];
  /** Why a card that carries signatures counts as unsigned. */
  warning?: string;
}

/**
 * What a signer may have signed: the whole card, or its 1.0 fields alone, as the official SDKs do.
 * The second says nothing about a 0.3 card's `url`.
 */
function payloadsOf({ signatures, ...unsigned }: JsonObject): string[] {
  const forms = [() => canonicalJson(unsigned), () => canonicalizeAgentCard(AgentCard.fromJSON(unsigned))];
  return forms.flatMap((form) => {
    try {
      return [form()];
    } catch {
      return [];
    }
  });
}

function kidOf(signature: JsonObject): string | undefined {
  try {
    return decodeProtectedHeader(signature).kid;
  } catch {
    return undefined;
  }
}

function verifies(signature: JsonObject, payload: string, { jwk }: PinnedKey): Promise<boolean> {
  const jws = {
    payload: base64url.encode(payload),
    protected: String(signature.protected),
    signature: String(signature.signature),
  };
  return flattenedVerify(jws, { ...jwk }).then(
    () => true,
    () => false,
  );
}

/** Only pinned keys count. A key that the card itself names, by `jku` or inline, is never fetched or used. */
export async function checkSignature(raw: JsonObject, pinned: PinnedKey[]): Promise<CheckedCard> {
  const signatures = objectsIn(raw.signatures).slice(0, MAX_SIGNATURES);
  if (signatures.length === 0) return { raw, signedBy: null };
  const unsigned = (why: string): CheckedCard => ({
    raw,
    signedBy: null,
    warning: `The card counts as unsigned: ${why}.`,
  });
  const attempts = signatures.flatMap((signature) =>
    pinned.filter(({ kid }) => kid === kidOf(signature)).map((key) => ({ signature, key })),
  );
  if (!attempts[0]) return unsigned('it is signed with a key that the team has not pinned');

  for (const payload of payloadsOf(raw)) {
    for (const { signature, key } of attempts) {
      if (!(await verifies(signature, payload, key))) continue;
      const covered: unknown = JSON.parse(payload);
      if (!isJsonObject(covered) || !(covered.url ?? covered.supportedInterfaces))
        return unsigned('its signature does not cover its endpoint');
      return { raw: covered, signedBy: { kid: key.kid, thumbprint: key.thumbprint } };
    }
  }
  throw new Refusal(
    'invalid',
    `The card’s signature does not match the pinned key “${attempts[0].key.kid}”.`,
  );
}
