import { createHash } from 'node:crypto';
import { Refusal } from '../domain/errors';
import { isJsonObject, type JsonObject } from '../domain/json';
import { OutboundError, type OutboundResponse } from '../platform/network/outbound';
import { field, parseCardJson, textOf } from './card-json';
import { schemaEntriesOf } from './card-skills';

const MAX_LINKED = 40;

type Get = (url: string) => Promise<OutboundResponse>;

/** Subresource Integrity: any one of the listed hashes will do. */
function matches(bytes: Buffer, digest: string): boolean {
  return [...digest.matchAll(/(sha256|sha384|sha512)-(\S+)/g)].some(
    ([, algorithm = '', expected]) => createHash(algorithm).update(bytes).digest('base64') === expected,
  );
}

/** The part that a JSON Pointer names, with the definitions that it may refer to. */
function select(document: JsonObject, pointer: string): JsonObject | undefined {
  let part: unknown = document;
  for (const token of pointer.split('/').slice(1)) {
    const name = token.replaceAll('~1', '/').replaceAll('~0', '~');
    part = isJsonObject(part) && Object.hasOwn(part, name) ? part[name] : undefined;
  }
  const { $defs, definitions } = document;
  return isJsonObject(part)
    ? { ...part, ...(!!$defs && { $defs }), ...(!!definitions && { definitions }) }
    : undefined;
}

/** The schema, or why there is none. */
async function resolve(entry: JsonObject, get: Get, needsDigest: boolean): Promise<JsonObject | string> {
  const [address = '', pointer = ''] = textOf(entry.url).split('#');
  const digest = textOf(entry.digest);
  if (!address.startsWith('https://')) return 'Its address is not https.';
  if (needsDigest && !digest) return 'It has no digest, so the card’s signature does not cover it.';
  try {
    const { status, body } = await get(address);
    if (status >= 300) return `Its address answered with HTTP ${status}.`;
    if (digest && !matches(body, digest)) return 'It does not match its digest.';
    const isPointer = pointer === '' || pointer.startsWith('/');
    return (
      (isPointer && select(parseCardJson(body), decodeURIComponent(pointer))) || 'Its fragment names nothing.'
    );
  } catch (error) {
    if (error instanceof OutboundError) return error.message;
    if (error instanceof Refusal || error instanceof URIError) return 'It cannot be read as a JSON Schema.';
    throw error;
  }
}

/** Fetches the contracts that a card links to and writes them into it. Resolves with a warning for each that fails. */
export async function inlineLinkedSchemas(raw: JsonObject, get: Get, isSigned: boolean): Promise<string[]> {
  const linked = schemaEntriesOf(raw)
    .filter((entry) => entry.url && !entry.schema)
    .slice(0, MAX_LINKED);
  const documents = new Map<string, Promise<OutboundResponse>>();
  const getOnce: Get = (url) => {
    const document = documents.get(url) ?? get(url);
    documents.set(url, document);
    return document;
  };
  const results = await Promise.all(linked.map((entry) => resolve(entry, getOnce, isSigned)));
  return linked.flatMap((entry, index) => {
    const result = results[index];
    if (typeof result === 'string')
      return `The schema for ${textOf(field(entry, 'mediaType'), 200)} was not fetched. ${result}`;
    entry.schema = result;
    return [];
  });
}
