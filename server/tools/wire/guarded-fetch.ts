import type { FetchLike } from '@modelcontextprotocol/client';
import { createParser, type EventSourceParser } from 'eventsource-parser';
import { isJsonObject, parseJson } from '../../domain/json';
import {
  OutboundError,
  outbound,
  type OutboundRequest,
  type OutboundResponse,
} from '../../platform/network/outbound';
import type { Platform } from '../../platform/platform';

export const MAX_REPLY_BYTES = 10 * 1024 * 1024;

/**
 * Resolves with the answer in an event stream as soon as it has come, as if it had been plain JSON. The
 * stream is left to end by itself, because cutting it off would cost the connection.
 */
function exchange(platform: Platform, request: OutboundRequest): Promise<OutboundResponse> {
  return new Promise((resolve, reject) => {
    const decoder = new TextDecoder();
    let parser: EventSourceParser | undefined;
    let answered = false;
    const parserFor = (headers: OutboundResponse['headers']): EventSourceParser =>
      createParser({
        onEvent({ data }) {
          const message = parseJson(data);
          if (!isJsonObject(message) || !('result' in message || 'error' in message)) return;
          answered = true;
          resolve({
            status: 200,
            headers: { ...headers, 'content-type': 'application/json' },
            body: Buffer.from(data),
          });
        },
      });
    outbound(platform, {
      ...request,
      onChunk(chunk, headers) {
        if (answered) return true;
        if (headers['content-type']?.includes('text/event-stream'))
          (parser ??= parserFor(headers)).feed(decoder.decode(chunk, { stream: true }));
        return false;
      },
    }).then((response) => {
      if (parser && !answered)
        reject(new OutboundError('unreachable', 'The reply ended without an answer.', true));
      else resolve(response);
    }, reject);
  });
}

/** The MCP client's requests, sent through the address guard and within its limits. */
export function guardedFetch(
  platform: Platform,
  credentials: () => Promise<Record<string, string>>,
): FetchLike {
  return async (url, init = {}) => {
    // No stream is held open for notices. They do not always arrive, so definitions are listed again anyway.
    if (init.method !== 'POST' || typeof init.body !== 'string') return new Response(null, { status: 405 });
    const { status, headers, body } = await exchange(platform, {
      url: String(url),
      method: 'POST',
      headers: { ...Object.fromEntries(new Headers(init.headers)), ...(await credentials()) },
      body: init.body,
      signal: init.signal ?? undefined,
      maxBytes: MAX_REPLY_BYTES,
    });
    const kept = new Headers({ 'content-type': headers['content-type'] ?? '' });
    if (headers['mcp-session-id']) kept.set('mcp-session-id', String(headers['mcp-session-id']));
    return new Response(body.length > 0 ? body.toString() : null, { status, headers: kept });
  };
}
