import { LRUCache } from 'lru-cache';
import { isJsonObject, parseJson, type JsonObject } from '../domain/json';
import {
  outbound,
  OutboundError,
  type OutboundRequest,
  type OutboundResponse,
} from '../platform/network/outbound';
import { perPlatform, type Platform } from '../platform/platform';
import { badReply, decodeResult } from './decode';
import { createStreamReader, type StreamOptions, type StreamReader } from './decode-stream';
import { encodeSend, encodeTaskCall } from './encode';
import { WireError, type Endpoint, type Outgoing, type Reply, type WireErrorCode } from './wire';

const MAX_REPLY_BYTES = 4 * 1024 * 1024;
const METHOD_NOT_FOUND = -32601;
const INVALID_PARAMS = -32602;
const UNSUPPORTED_OPERATION = -32004;

const OUTBOUND_CODES: Record<OutboundError['code'], WireErrorCode> = {
  refused: 'agent_unreachable',
  unreachable: 'agent_unreachable',
  timeout: 'agent_timeout',
  too_large: 'bad_reply',
  redirect: 'bad_reply',
};

const STATUS_CODES: Record<number, WireErrorCode> = {
  401: 'auth_required',
  403: 'auth_required',
  422: 'invalid_arguments',
  429: 'agent_throttled',
  504: 'agent_timeout',
};

const utf8 = new TextDecoder();

/** By URL, the version that an endpoint turned out to speak when its card named another. */
const spokenVersions = perPlatform(
  () => new LRUCache<string, Endpoint['protocolVersion']>({ max: 10_000, ttl: 600_000 }),
);

export function sendMessage(
  platform: Platform,
  endpoint: Endpoint,
  outgoing: Outgoing,
  signal: AbortSignal,
): Promise<Reply> {
  const { onProgress, taskId } = outgoing;
  const onWorking =
    onProgress && ((task: JsonObject): void => onProgress(decodeResult(task, isNested(endpoint))));
  const stream = { continues: taskId !== undefined, onWorking };
  return call(platform, endpoint, true, async (to) => {
    if (to.streaming && onProgress) {
      const answer = await exchange(platform, encodeSend(to, 'stream', outgoing), signal, stream);
      // Cards promise streaming more often than servers deliver it. A refused operation did nothing.
      const code = errorOf(answer)?.code;
      if (code !== METHOD_NOT_FOUND && code !== UNSUPPORTED_OPERATION) return answer;
    }
    return exchange(platform, encodeSend(to, 'send', outgoing), signal, stream);
  });
}

export function getTask(
  platform: Platform,
  endpoint: Endpoint,
  taskId: string,
  signal: AbortSignal,
): Promise<Reply> {
  return call(platform, endpoint, false, (to) =>
    exchange(platform, encodeTaskCall(to, 'get', taskId), signal),
  );
}

/** Resolves with the task as it then stands. An agent that cannot cancel it answers with an error. */
export function cancelTask(
  platform: Platform,
  endpoint: Endpoint,
  taskId: string,
  signal: AbortSignal,
): Promise<Reply> {
  return call(platform, endpoint, false, (to) =>
    exchange(platform, encodeTaskCall(to, 'cancel', taskId), signal),
  );
}

interface Answer extends Omit<OutboundResponse, 'body'> {
  body: unknown;
}

const isNested = ({ transport, protocolVersion }: Endpoint): boolean =>
  transport === 'HTTP+JSON' && protocolVersion !== '1.0';

async function call(
  platform: Platform,
  declared: Endpoint,
  isSend: boolean,
  ask: (endpoint: Endpoint) => Promise<Answer>,
): Promise<Reply> {
  const spoken = spokenVersions(platform).get(declared.url);
  const endpoint = spoken ? { ...declared, protocolVersion: spoken } : declared;
  const ended = endpoint.observe?.(isSend);
  let answer: Answer | null = null;
  try {
    answer = await ask(endpoint);
    // An unknown method did nothing, so it is safe to ask again in the other version's words.
    if (errorOf(answer)?.code === METHOD_NOT_FOUND) {
      const protocolVersion = endpoint.protocolVersion === '1.0' ? '0.3' : '1.0';
      answer = await ask({ ...endpoint, protocolVersion });
      if (!errorOf(answer)) spokenVersions(platform).set(endpoint.url, protocolVersion);
    }
    const { status, body } = answer;
    if (status >= 300 || errorOf(answer)) throw failureOf(answer);
    if (body === undefined) throw badReply('The reply is neither JSON nor a stream of A2A events.');
    const reply = decodeResult(
      isJsonObject(body) && 'result' in body ? body.result : body,
      isNested(endpoint),
    );
    ended?.(answer, reply.state === 'failed');
    return reply;
  } catch (error) {
    ended?.(answer, !(error instanceof WireError && error.code === 'invalid_arguments'));
    throw error;
  }
}

async function exchange(
  platform: Platform,
  request: OutboundRequest,
  signal: AbortSignal,
  options: StreamOptions = { continues: false },
): Promise<Answer> {
  let stream: StreamReader | undefined;
  try {
    const { status, headers, body } = await outbound(platform, {
      signal,
      maxBytes: MAX_REPLY_BYTES,
      onChunk: (chunk, { 'content-type': type }) =>
        /^text\/event-stream/i.test(type ?? '') && (stream ??= createStreamReader(options)).feed(chunk),
      ...request,
    });
    // The last event of a stream may lack its blank line.
    stream?.feed(Buffer.from('\n\n'));
    return { status, headers, body: stream ? stream.body() : parseJson(utf8.decode(body)) };
  } catch (error) {
    if (!(error instanceof OutboundError)) throw error;
    // A stream that broke after naming its task is a task under way, and can be asked after.
    const begun = error.code === 'unreachable' ? stream?.body() : undefined;
    if (begun?.id) return { status: 200, headers: {}, body: begun };
    throw new WireError(OUTBOUND_CODES[error.code], error.message, error.sent);
  }
}

function errorOf({ body }: Answer): { code?: unknown; status?: unknown; message?: unknown } | undefined {
  if (!isJsonObject(body) || !body.error) return undefined;
  return isJsonObject(body.error) ? body.error : { message: body.error };
}

function failureOf(answer: Answer): WireError {
  const { status, headers, body } = answer;
  const error = errorOf(answer) ?? (isJsonObject(body) ? body : {});
  const isBadInput = error.code === INVALID_PARAMS || error.status === 'INVALID_ARGUMENT';
  const code = STATUS_CODES[status] ?? (isBadInput ? 'invalid_arguments' : 'agent_error');
  const what = status >= 300 ? `HTTP ${status}` : 'an error';
  const detail = typeof error.message === 'string' ? `: ${error.message.slice(0, 500)}` : '.';
  return new WireError(code, `The agent answered with ${what}${detail}`, true, retryAfterMs(headers));
}

/** Retry-After is a count of seconds or a date. */
export function retryAfterMs({ 'retry-after': value }: OutboundResponse['headers']): number | undefined {
  if (typeof value !== 'string') return undefined;
  const ms = /^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isFinite(ms) ? Math.max(0, ms) : undefined;
}
