import { Refusal } from '../domain/errors';
import type { JsonObject } from '../domain/json';
import type { Card } from './card';
import { field, textOf, type Warn } from './card-json';
import { objectsIn } from './decode';

export interface CardContext {
  /** Where the card was fetched from. */
  cardUrl?: string;
  /** True when the owner supplies the endpoint, so that the card need not name a usable one. */
  endpointSupplied?: boolean;
}

type Address = Pick<Card, 'endpoint' | 'transport' | 'protocolVersion' | 'tenant'>;

interface Offer {
  url: string;
  transport: string;
  version: string;
  tenant?: string;
  /** Set when the offer stands somewhere that no A2A version defines. */
  note?: string;
}

const TRANSPORTS = new Map<string, Card['transport']>([
  ['', 'JSONRPC'],
  ['JSONRPC', 'JSONRPC'],
  ['HTTPJSON', 'HTTP+JSON'],
  ['REST', 'HTTP+JSON'],
]);

const transportOf = ({ transport }: Offer): Card['transport'] | undefined =>
  TRANSPORTS.get(transport.toUpperCase().replace(/[^A-Z]/g, ''));

/** Every place where the card says that it can be called, the preferred first. */
function offersOf(raw: JsonObject): Offer[] {
  const version = textOf(field(raw, 'protocolVersion') ?? [field(raw, 'protocolVersions')].flat()[0]);
  const listed = (name: string): Offer[] =>
    objectsIn(field(raw, name)).map((entry) => ({
      url: textOf(entry.url ?? field(entry, 'baseUrl')),
      transport: textOf(field(entry, 'protocolBinding') ?? entry.transport ?? entry.type),
      version: textOf(field(entry, 'protocolVersion')) || version,
      tenant: textOf(entry.tenant, 200),
    }));
  const transport = textOf(field(raw, 'preferredTransport'));
  const note = (name: string): string => `The endpoint was taken from “${name}”, which A2A does not define.`;
  return [
    ...listed('supportedInterfaces').map((offer) => ({ ...offer, version: offer.version || '1.0' })),
    ...listed('interfaces')
      .filter((offer) => offer.transport)
      .map((offer) => ({ ...offer, note: note('interfaces') })),
    { url: textOf(raw.url), transport, version },
    ...listed('additionalInterfaces'),
    { url: textOf(raw.endpoint), transport, version, note: note('endpoint') },
  ].filter((offer) => offer.url);
}

function versionOf(offer: Offer, warn: Warn): Card['protocolVersion'] {
  const [, major, minor = '0'] = /^v?(\d+)(?:\.(\d+))?/.exec(offer.version) ?? [];
  const stated = `${major}.${minor}`;
  if (stated === '0.2' || stated === '0.3' || stated === '1.0') return stated;
  let assumed: Card['protocolVersion'] = offer.transport || Number(minor) > 3 ? '0.3' : '0.2';
  if (Number(major) >= 1) assumed = '1.0';
  const problem = offer.version
    ? `Protocol version “${offer.version}” is not known`
    : 'No protocol version is given';
  warn(`${problem}, so ${assumed} is assumed.`);
  return assumed;
}

function urlOf({ url: text }: Offer, cardUrl: string | undefined): URL | null {
  const url = URL.parse(text, text.startsWith('/') ? cardUrl : undefined);
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : null;
}

const isLoopback = ({ hostname }: URL): boolean => /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname);

function repair(url: URL, cardUrl: string | undefined, warn: Warn): string {
  const source = cardUrl ? new URL(cardUrl) : null;
  url.hash = '';
  if (url.hostname === '0.0.0.0' || url.hostname === '[::]') {
    warn(
      `The endpoint’s host, ${url.hostname}, is a listening address.${source ? ` ${source.hostname} is used.` : ''}`,
    );
    url.hostname = source?.hostname ?? url.hostname;
  } else if (isLoopback(url) && !(source && isLoopback(source))) {
    warn(
      `The endpoint is on ${url.hostname}. Override it unless the agent runs on the same host as Signalbox.`,
    );
  }
  if (/\.json$/.test(url.pathname))
    warn('The endpoint looks like the address of a file, not of an A2A server.');
  if (/\/mcp\/?$/.test(url.pathname))
    warn('The endpoint looks like an MCP server, which does not answer A2A calls.');
  return url.href;
}

function causeOf(offers: Offer[]): string {
  const callable = offers.find(transportOf);
  if (callable) return 'The card’s endpoint is not an http or https address, or has a password in it.';
  if (offers.length === 0) return 'The card names no A2A endpoint: it needs “url” or “supportedInterfaces”.';
  const offered = [...new Set(offers.map((offer) => offer.transport))].join(', ').slice(0, 200);
  return `The card offers only ${offered}. Signalbox calls agents over JSON-RPC or HTTP+JSON.`;
}

export function readAddress(raw: JsonObject, context: CardContext, warn: Warn): Address {
  const offers = offersOf(raw);
  const callable = offers.filter(transportOf);
  const usable = callable.find((offer) => urlOf(offer, context.cardUrl));
  if (!usable && (!context.endpointSupplied || callable.length < Math.min(offers.length, 1)))
    throw new Refusal('invalid', causeOf(offers));

  const offer = usable ??
    callable[0] ?? { url: '', transport: '', version: textOf(field(raw, 'protocolVersion')) };
  const transport = transportOf(offer) ?? 'JSONRPC';
  const protocolVersion = versionOf(offer, warn);
  if (offer.note) warn(offer.note);
  if (offer.transport && offer.transport !== transport)
    warn(`Transport “${offer.transport}” is read as ${transport}.`);
  if (protocolVersion === '1.0' && !offer.transport)
    warn('No protocol binding is given, so JSONRPC is assumed.');
  const url = urlOf(offer, context.cardUrl);
  const repaired = url && repair(url, context.cardUrl, warn);
  // A slash that the parser adds is no repair, so the address is shown as it was written.
  const endpoint = repaired === `${offer.url}/` ? offer.url : repaired;
  return { endpoint, transport, protocolVersion, tenant: offer.tenant || null };
}
