import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { HOUR_MS } from '../domain/durations';
import { perPlatform, type Platform } from '../platform/platform';
import type { Payer } from './payer';
import type { ChatRequest } from './wire/openai';

/** What a server's chat template may add, and what it may add to explain tools or a schema. */
const [TEMPLATE_TOKENS, TOOL_TOKENS] = [64, 600];
/** An image's size in bytes says nothing of its tokens. */
const IMAGE_TOKENS = 8000;

export interface PromptSize {
  /** No tokenizer makes more than one token of a byte, so this is an upper bound for every model. */
  mostTokens: number;
  /** How much of it, from the start, the same caller has sent within the hour. */
  repeatedShare: number;
}

const seenOf = perPlatform(() => new LRUCache<string, true>({ max: 50_000, ttl: HOUR_MS }));

export function sizeOf(platform: Platform, payer: Payer, request: ChatRequest): PromptSize {
  const { messages, tools, response_format, ...settings } = request;
  const seen = seenOf(platform);
  const preamble = tools || response_format ? [[tools, response_format]] : [];
  let prefix = payer.agentId ?? payer.actor.id;
  let [bytes, repeated] = [0, 0];
  for (const piece of [...preamble, ...messages]) {
    const text = JSON.stringify(piece);
    bytes += Buffer.byteLength(text);
    prefix = hash('sha256', prefix + text, 'base64');
    if (seen.has(prefix)) repeated = bytes;
    seen.set(prefix, true);
  }
  const forImages = messages
    .flatMap(({ content }) => (Array.isArray(content) ? content : []))
    .reduce((sum, { image_url: image }) => sum + (image ? IMAGE_TOKENS - image.url.length : 0), 0);
  // Fields that Signalbox does not know may end up in the prompt too.
  const added = Buffer.byteLength(JSON.stringify(settings)) + TEMPLATE_TOKENS + preamble.length * TOOL_TOKENS;
  return { mostTokens: bytes + forImages + added, repeatedShare: repeated / bytes };
}
