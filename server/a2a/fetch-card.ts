import { MAX_CARD_BYTES } from '../domain/capability';
import { Refusal } from '../domain/errors';
import type { JsonObject } from '../domain/json';
import { outbound, OutboundError } from '../platform/network/outbound';
import type { Platform } from '../platform/platform';
import { parseCardJson } from './card-json';

const WELL_KNOWN = ['/.well-known/agent-card.json', '/.well-known/agent.json'];
const TIMEOUT_MS = 10_000;

/** Where the card may be, given its own address, the agent's, or just the host's. */
export function cardLocations(address: string): string[] {
  const { origin, pathname, search, href } = new URL(address);
  const known = WELL_KNOWN.find((path) => pathname.endsWith(path));
  const base = known ? pathname.slice(0, -known.length) : pathname.replace(/\/$/, '');
  const under = (prefix: string): string[] => WELL_KNOWN.map((path) => origin + prefix + path + search);
  if (known) return [...new Set([href, ...under(base)])];
  if (pathname.endsWith('.json')) return [href];
  return base ? [href, ...under(base), ...under('')] : [...under(''), href];
}

/** Tries each location in turn. `headers` must be meant for their origin. */
export async function fetchCard(
  platform: Platform,
  locations: string[],
  headers: Record<string, string> = {},
): Promise<{ raw: JsonObject; cardUrl: string }> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const misses: string[] = [];
  for (const url of locations) {
    const { status, body } = await outbound(platform, {
      url,
      signal,
      maxBytes: MAX_CARD_BYTES,
      // Servers that speak both versions give their fuller card to a 1.0 client.
      headers: { ...headers, accept: 'application/json', 'a2a-version': '1.0' },
    }).catch((error: unknown) => {
      if (!(error instanceof OutboundError)) throw error;
      throw new Refusal('invalid', `The card cannot be fetched. ${error.message}`);
    });
    const found = status < 300 ? cardIn(body) : describeStatus(status);
    if (typeof found !== 'string') return { raw: found, cardUrl: url };
    misses.push(`${new URL(url).pathname}: ${found}`);
  }
  throw new Refusal('invalid', `No agent card was found. ${misses.join(' ')}`);
}

function describeStatus(status: number): string {
  return status === 401 || status === 403 ? `HTTP ${status}, so it needs a credential.` : `HTTP ${status}.`;
}

/** The card, or why the body is not one. */
function cardIn(body: Buffer): JsonObject | string {
  try {
    const raw = parseCardJson(body);
    return raw.name ? raw : 'The card has no “name”.';
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}
