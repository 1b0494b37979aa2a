import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { ChunkListener } from '../../models/chat';
import type { GatewayCode, GatewayError } from '../../models/errors';
import type { Served } from '../../models/failover';

type Origin = Omit<Served<never>, 'value'>;

// A spent budget is 402, which OpenAI's clients do not retry; a rate limit is 429, which they do.
const STATUSES: Record<GatewayCode, number> = {
  invalid_request: 400,
  prompt_injection: 400,
  cancelled: 400,
  invalid_api_key: 401,
  over_budget: 402,
  forbidden: 403,
  stopped: 403,
  model_not_found: 404,
  too_large: 413,
  rate_limited: 429,
  upstream_error: 502,
  bad_output: 502,
  upstream_timeout: 504,
};

export function headersOf({ model, marks }: Origin): OutgoingHttpHeaders {
  const headers: OutgoingHttpHeaders = { 'x-signalbox-model': encodeURI(model) };
  for (const [mark, set] of Object.entries(marks)) if (set) headers[`x-signalbox-${mark}`] = 'true';
  return headers;
}

/** Many clients hide headers, so a reply that is not from the first choice says so in its body too. */
export function marked(body: object, { marks }: Origin): object {
  return Object.values(marks).includes(true) ? { ...body, signalbox: marks } : body;
}

export function sendJson(
  response: ServerResponse,
  status: number,
  body: string | Buffer,
  headers?: OutgoingHttpHeaders,
): void {
  response.writeHead(status, {
    'content-type': 'application/json',
    'x-content-type-options': 'nosniff',
    'content-length': Buffer.byteLength(body),
    ...headers,
  });
  response.end(body);
}

/** Usage is always asked of the upstream, and passed on only to a caller that asked too. */
export function chunkWriter(response: ServerResponse, withUsage: boolean): ChunkListener {
  return (chunk, origin) => {
    if (response.writableEnded) return;
    if (!response.headersSent) {
      const live = { 'cache-control': 'no-store', 'x-accel-buffering': 'no' };
      response.writeHead(200, { 'content-type': 'text/event-stream', ...live, ...headersOf(origin) });
    }
    if (withUsage || chunk.choices.length > 0)
      response.write(`data: ${JSON.stringify(marked(chunk, origin))}\n\n`);
  };
}

/** In OpenAI's form. A stream that has begun ends with the error as its last event. Null is a fault of our own. */
export function sendError(response: ServerResponse, error: GatewayError | null): void {
  if (response.writableEnded) return;
  const { code, message, resetsAt } = error ?? {
    code: 'internal_error',
    message: 'Something went wrong. The server log has the cause.',
  };
  const body = JSON.stringify({
    error: {
      message,
      type: code,
      code,
      param: null,
      resets_at: resetsAt && new Date(resetsAt).toISOString(),
    },
  });
  if (response.headersSent) return void response.end(`data: ${body}\n\n`);
  const wait = resetsAt
    ? { 'retry-after': String(Math.max(1, Math.ceil((resetsAt - Date.now()) / 1000))) }
    : {};
  sendJson(response, error ? STATUSES[error.code] : 500, body, wait);
}
