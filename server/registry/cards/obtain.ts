import type { CardReading } from '../../a2a/card';
import { parseCardJson } from '../../a2a/card-json';
import { checkSignature } from '../../a2a/card-signature';
import { cardLocations, fetchCard } from '../../a2a/fetch-card';
import { inlineLinkedSchemas } from '../../a2a/linked-schemas';
import { readCard } from '../../a2a/read-card';
import { WireError } from '../../a2a/wire';
import { Refusal } from '../../domain/errors';
import type { JsonObject } from '../../domain/json';
import type { Credential } from '../../platform/generated/client';
import { outbound, type OutboundResponse } from '../../platform/network/outbound';
import { refusalOfLiteral } from '../../platform/network/outbound-address';
import type { Platform } from '../../platform/platform';
import { headersFor, presentCredential } from '../credentials';
import type { CardSource } from '../inputs';
import { trustOf } from '../change/trust';

const MAX_LINKED_BYTES = 128 * 1024;

export interface ObtainedCard extends CardReading {
  /** Where it was found; null when it was pasted. */
  cardUrl: string | null;
}

/** A credential is for an origin that its giver typed. A fetched card cannot choose where it goes. */
export function originGivenFor({ credential, endpoint, cardUrl }: CardSource): string | undefined {
  const address = credential?.origin ?? endpoint ?? cardUrl;
  return address && new URL(address).origin;
}

export function endpointOf({ card }: ObtainedCard, override: string | undefined): string {
  const endpoint = override ?? card.endpoint;
  if (!endpoint) throw new Refusal('invalid', 'The card names no endpoint.');
  return endpoint;
}

/** Refuses at once what every call would refuse later. A name is judged only when it is looked up. */
export function demandReachable({ config }: Platform, url: string): void {
  const refusal = refusalOfLiteral(new URL(url).hostname, config.allowedNetworks);
  if (refusal) throw new Refusal('invalid', `The endpoint cannot be called: ${refusal.message}`);
}

async function load(
  platform: Platform,
  source: CardSource,
  stored: Credential[],
): Promise<{ raw: JsonObject; cardUrl?: string }> {
  const { card, cardUrl, credential } = source;
  if (card !== undefined && !cardUrl) return { raw: parseCardJson(card) };
  if (card !== undefined || !cardUrl) throw new Refusal('invalid', 'Give either cardUrl or card.');
  try {
    const headers =
      credential && originGivenFor(source) === new URL(cardUrl).origin
        ? (await presentCredential(platform, credential)).headers
        : await headersFor(platform, stored, cardUrl);
    return await fetchCard(platform, cardLocations(cardUrl), headers);
  } catch (error) {
    throw error instanceof WireError ? new Refusal('invalid', error.message) : error;
  }
}

/** Fetches or parses a card, holds it to the team's trust, and reads it. Never call it inside a transaction. */
export async function obtainCard(
  platform: Platform,
  teamId: string,
  source: CardSource,
  stored: Credential[] = [],
): Promise<ObtainedCard> {
  const loaded = await load(platform, source, stored);
  const trust = await trustOf(platform.db, teamId);
  const { raw, signedBy, warning } = await checkSignature(loaded.raw, trust.keys);
  if (trust.requireSignatures && !signedBy)
    throw new Refusal(
      'invalid',
      `The team requires a signed card. ${warning ?? 'This one has no signature.'}`,
    );
  const get = (url: string): Promise<OutboundResponse> =>
    outbound(platform, { url, maxBytes: MAX_LINKED_BYTES });
  const unfetched = await inlineLinkedSchemas(raw, get, signedBy !== null);
  const { card, warnings } = readCard(raw, {
    cardUrl: loaded.cardUrl,
    endpointSupplied: Boolean(source.endpoint),
  });
  return {
    card: { ...card, endpoint: card.endpoint && new URL(card.endpoint).href, signedBy },
    warnings: [...unfetched, ...warnings, ...(warning ? [warning] : [])],
    cardUrl: loaded.cardUrl ?? null,
  };
}
