import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
import { parseJson, readPath, type JsonObject } from '../domain/json';
import { OutboundError, outbound } from '../platform/network/outbound';
import type { Platform } from '../platform/platform';
import { GatewayError, type GatewayCode } from './errors';
import { urlOf, type Upstream } from './upstreams';
import { DIALECTS } from './wire/dialect';

const MAX_REPLY_BYTES = 64 * 1024 * 1024;
const MAX_DETAIL_LENGTH = 500;
/** The request itself is at fault, so another model would refuse it too. */
const CALLER_FAULTS = [400, 413, 422];

export class UpstreamFailure extends GatewayError {
  constructor(
    code: GatewayCode,
    message: string,
    /** True when the model may have worked, and so may be billed for. */
    readonly mayBeBilled: boolean,
  ) {
    super(code, message);
  }
}

export interface Exchange {
  upstream: Upstream;
  path: string;
  /** Without one, the request is a GET. */
  body?: JsonObject;
  /** The longest silence. */
  timeoutMs: number;
  hangUp?: HangUp;
  /** Given each event of a reply that is a stream. It may throw. */
  onEvent?: (data: unknown) => void;
}

/** Says that the caller has gone. An AbortSignal would do, but is slow to make for every request. */
export interface HangUp {
  happened: boolean;
  /** Set by the exchange that is under way. */
  listener?: () => void;
  /** The model has finished and only its usage is to come, which is worth waiting for. */
  ignored?: boolean;
}

export function hangUpNow(hangUp: HangUp): void {
  hangUp.happened = true;
  hangUp.listener?.();
}

function detailOf({ key }: Upstream, body: unknown): string {
  const said = ['error.message', 'message', 'error', 'detail'].map((path) => readPath(body, path));
  const detail = said.flat().find((text) => typeof text === 'string');
  if (!detail) return '.';
  return `: ${(key ? detail.replaceAll(key, '…') : detail).slice(0, MAX_DETAIL_LENGTH)}`;
}

function failureOfStatus(upstream: Upstream, status: number, body: Buffer): UpstreamFailure {
  // A provider's word on a bad key quotes part of it.
  const message = [401, 403].includes(status)
    ? `${upstream.name} did not accept its key (${status}).`
    : `${upstream.name} answered ${status}${detailOf(upstream, parseJson(body.toString()))}`;
  const code = CALLER_FAULTS.includes(status) ? 'invalid_request' : 'upstream_error';
  // A proxy that gave up waiting cannot say what the model did.
  return new UpstreamFailure(code, message, status === 504 || status === 524);
}

export function unreadable({ name }: Upstream): UpstreamFailure {
  return new UpstreamFailure('upstream_error', `The reply from ${name} could not be read.`, true);
}

/** One request to an upstream. It resolves with the body, or with null when that was a stream. */
export async function exchange(platform: Platform, request: Exchange): Promise<Buffer | null> {
  const { upstream, path, body, timeoutMs, hangUp, onEvent } = request;
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort('timeout'), timeoutMs);
  if (hangUp) hangUp.listener = () => hangUp.ignored || controller.abort('hang_up');
  if (hangUp?.happened) controller.abort('hang_up');
  let feed: ((bytes: Buffer) => void) | undefined;
  let failure: UpstreamFailure | undefined;

  function readStream(listener: (data: unknown) => void): (bytes: Buffer) => void {
    const decoder = new StringDecoder();
    const parser = createParser({
      onEvent({ data }) {
        if (failure || data === '[DONE]') return;
        const event = parseJson(data);
        if (readPath(event, 'error')) {
          failure = new UpstreamFailure(
            'upstream_error',
            `${upstream.name} failed${detailOf(upstream, event)}`,
            true,
          );
          return;
        }
        try {
          listener(event);
        } catch {
          failure = unreadable(upstream);
        }
      },
    });
    return (bytes) => parser.feed(decoder.write(bytes));
  }

  try {
    const response = await outbound(platform, {
      url: urlOf(upstream, path),
      method: body ? 'POST' : 'GET',
      headers: { 'content-type': 'application/json', ...DIALECTS[upstream.kind].headers(upstream.key) },
      body: body && JSON.stringify(body),
      signal: controller.signal,
      maxBytes: MAX_REPLY_BYTES,
      onChunk(bytes, headers) {
        timer.refresh();
        if (onEvent && headers['content-type']?.includes('text/event-stream')) feed ??= readStream(onEvent);
        feed?.(bytes);
        return failure !== undefined;
      },
    });
    if (response.status >= 300) throw failureOfStatus(upstream, response.status, response.body);
    if (failure) throw failure;
    return feed ? null : response.body;
  } catch (error) {
    if (!(error instanceof OutboundError)) throw error;
    const billed = error.sent && error.code !== 'redirect';
    if (controller.signal.reason === 'hang_up')
      throw new UpstreamFailure('cancelled', 'The caller hung up.', billed);
    throw new UpstreamFailure(
      error.code === 'timeout' ? 'upstream_timeout' : 'upstream_error',
      error.message,
      billed,
    );
  } finally {
    clearTimeout(timer);
  }
}
