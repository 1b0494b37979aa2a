import type { IncomingHttpHeaders } from 'node:http';
import type { Dispatcher } from 'undici';
import { AddressRefused } from './outbound-address';
import { createDispatcher } from './outbound-dispatcher';
import { perPlatform, type Platform } from '../platform';
import { ProxyFailure } from './proxy-tunnel';
import { outgoingTraceparent } from '../telemetry/trace';

const DEFAULT_TIMEOUT_MS = 10_000;
const DEFAULT_MAX_BYTES = 1024 * 1024;
const MAX_REDIRECTS = 5;
const UNKNOWN_AUTHORITY = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)/;

export interface OutboundRequest {
  url: string;
  method?: 'GET' | 'POST';
  /** Sent to the origin of `url` alone. */
  headers?: Record<string, string>;
  body?: string;
  /** Ends the whole exchange, redirects and body included. Without one, it ends after ten seconds. */
  signal?: AbortSignal;
  maxBytes?: number;
  /** The address is the operator's own setting, so the guard does not apply. */
  trusted?: boolean;
  /** Sees the body of a 2xx reply as it arrives. Returning true ends the reply there. */
  onChunk?: (chunk: Buffer, headers: IncomingHttpHeaders) => boolean;
}

export interface OutboundResponse {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** An exchange that gave no whole reply. Its message is fit to show to whoever supplied the address. */
export class OutboundError extends Error {
  override readonly name = 'OutboundError';

  constructor(
    readonly code: 'refused' | 'unreachable' | 'timeout' | 'too_large' | 'redirect',
    message: string,
    /** False only when no byte of the request was written. */
    readonly sent: boolean,
  ) {
    super(message);
  }
}

// The request's signal is the one limit on time.
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

const dispatchersOf = perPlatform(({ config }) => ({
  guarded: createDispatcher(config.environment, config, NO_TIMEOUTS),
  trusted: createDispatcher(config.environment, null, NO_TIMEOUTS),
}));

/** Registers the client's shutdown ahead of its users', so that it outlives the calls they are draining. */
export function startOutbound(platform: Platform): void {
  for (const dispatcher of Object.values(dispatchersOf(platform)))
    platform.closers.add(() => dispatcher.destroy());
}

/** The one way to reach an address that a user or an agent supplied. Any status is a reply, not an error. */
export async function outbound(platform: Platform, request: OutboundRequest): Promise<OutboundResponse> {
  const agent = dispatchersOf(platform)[request.trusted ? 'trusted' : 'guarded'];
  const traceparent = outgoingTraceparent();
  if (traceparent) request = { ...request, headers: { traceparent, ...request.headers } };
  const signal = request.signal ?? AbortSignal.timeout(DEFAULT_TIMEOUT_MS);
  let url = httpUrl(request.url, undefined, false);
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    const response = await exchange(agent, url, request, signal, hop > 0);
    const { status, headers } = response;
    if (![301, 302, 303, 307, 308].includes(status) || typeof headers.location !== 'string') return response;
    const next = httpUrl(headers.location, url, true);
    const sameOrigin = next.origin === url.origin;
    if (request.method === 'POST' && !(sameOrigin && status >= 307)) {
      const message = `${url.host} redirected to ${next.origin}${next.pathname}. Use that address if it is right.`;
      throw new OutboundError('redirect', message, true);
    }
    if (!sameOrigin) request = { ...request, headers: undefined };
    url = next;
  }
  throw new OutboundError('redirect', `${url.host} redirected more than ${MAX_REDIRECTS} times.`, true);
}

function httpUrl(text: string, base: URL | undefined, sent: boolean): URL {
  const url = URL.parse(text, base?.href);
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new OutboundError('refused', 'Only http and https addresses can be reached.', sent);
}

/** Dispatching by hand skips a stream for each body, and shows the moment at which a request is written. */
function exchange(
  agent: Dispatcher,
  url: URL,
  { method = 'GET', headers, body, maxBytes = DEFAULT_MAX_BYTES, onChunk }: OutboundRequest,
  signal: AbortSignal,
  sent: boolean,
): Promise<OutboundResponse> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    let head: Omit<OutboundResponse, 'body'> = { status: 0, headers: {} };
    let active: Dispatcher.DispatchController | undefined;

    function finish(): void {
      signal.removeEventListener('abort', onAbort);
      resolve({ body: Buffer.concat(chunks, size), ...head });
    }
    function fail(code: OutboundError['code'], message: string): void {
      signal.removeEventListener('abort', onAbort);
      const error = new OutboundError(code, message, sent);
      reject(error);
      active?.abort(error);
    }
    function onAbort(): void {
      fail('timeout', `${url.host} did not answer in time.`);
    }
    if (signal.aborted) return onAbort();
    signal.addEventListener('abort', onAbort);

    agent.dispatch(
      { origin: url.origin, path: url.pathname + url.search, method, headers, body, idempotent: false },
      {
        onRequestStart(controller) {
          active = controller;
          if (signal.aborted) onAbort();
          else sent = true;
        },
        onResponseStart(_controller, status, responseHeaders) {
          head = { status, headers: responseHeaders };
        },
        onResponseData(controller, chunk) {
          size += chunk.length;
          if (size > maxBytes)
            return fail(
              'too_large',
              `The reply from ${url.host} is over the limit of ${maxBytes / 1024} KB.`,
            );
          chunks.push(chunk);
          if (head.status < 300 && onChunk?.(chunk, head.headers)) {
            finish();
            controller.abort(new Error('The rest of the reply is not needed.'));
          }
        },
        onResponseEnd: finish,
        onResponseError(_controller, error: Error & { code?: string }) {
          active = undefined;
          if (error instanceof AddressRefused) return fail('refused', error.message);
          if (error instanceof ProxyFailure) return fail('unreachable', error.message);
          const advice = UNKNOWN_AUTHORITY.test(error.code ?? '')
            ? ' To trust a private certificate authority, name its file in NODE_EXTRA_CA_CERTS.'
            : '';
          const problem = sent ? `The connection to ${url.host} broke` : `${url.host} cannot be reached`;
          fail('unreachable', `${problem} (${error.code ?? error.message}).${advice}`);
        },
      },
    );
  });
}
