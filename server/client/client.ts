// What `signalbox/client` exports.
import { EventSourceParserStream } from 'eventsource-parser/stream';
import type { Operations } from './operations';
import { requestOf } from './request';

export type { Operations };
export type Run = Operations['GET /runs/{id}']['output'];
export type RunEvent =
  | {
      type: 'log';
      id: string;
      data: { id: string; at: string; type: string; stepId: string | null; text: string };
    }
  | { type: 'run'; data: Run };

export interface ClientOptions {
  /** Where Signalbox runs, such as https://signalbox.example.com. */
  url: string;
  key: string;
  /** For each `call` that has no signal of its own. By default two minutes. */
  timeoutMs?: number;
}

export interface CallOptions {
  idempotencyKey?: string;
  signal?: AbortSignal;
}

export interface Client {
  /** `input` holds the path's parameters together with the query or the body. */
  call<Name extends keyof Operations>(
    name: Name,
    input: Operations[Name]['input'],
    options?: CallOptions,
  ): Promise<Operations[Name]['output']>;
  /** A GET that answers with a file, such as `/runs/ID/evidence`. */
  download(path: string, options?: CallOptions): Promise<Response>;
  /** A run's explain log as it grows, and the run whenever its status changes, until it ends. */
  events(runId: string, options?: CallOptions): AsyncGenerator<RunEvent>;
}

/** Signalbox answered, and not with success. */
export class SignalboxError extends Error {
  constructor(
    readonly status: number,
    /** Null when the answer was not Signalbox's own, such as a proxy's error page. */
    readonly code: string | null,
    message: string,
  ) {
    super(message);
  }
}

export function createClient({ url, key, timeoutMs = 120_000 }: ClientOptions): Client {
  const { origin } = new URL(url);

  async function send(
    path: string,
    { idempotencyKey, ...init }: RequestInit & CallOptions,
  ): Promise<Response> {
    const response = await fetch(`${origin}/api/v1${path}`, {
      ...init,
      headers: {
        authorization: `Bearer ${key}`,
        'content-type': 'application/json',
        ...(idempotencyKey !== undefined && { 'idempotency-key': idempotencyKey }),
      },
      // The key is for this address alone.
      redirect: 'manual',
    });
    if (response.ok) return response;
    const said = (await response.json().catch(() => null)) as { code?: string; message?: string } | null;
    throw said?.message
      ? new SignalboxError(response.status, said.code ?? '', said.message)
      : stranger(response);
  }

  const stranger = ({ status }: Response): SignalboxError =>
    new SignalboxError(status, null, `${origin} answered with HTTP ${status}, and not as Signalbox does.`);

  return {
    async call(name, input, { signal, ...options } = {}) {
      const { path, ...init } = requestOf(name, input);
      const response = await send(path, {
        ...init,
        ...options,
        signal: signal ?? AbortSignal.timeout(timeoutMs),
      });
      return response.json().catch(() => Promise.reject(stranger(response)));
    },
    download: (path, options = {}) => send(path, options),
    async *events(runId, options = {}) {
      const response = await send(`/runs/${encodeURIComponent(runId)}/events`, options);
      if (!response.body) throw stranger(response);
      const stream = response.body
        .pipeThrough(new TextDecoderStream())
        .pipeThrough(new EventSourceParserStream());
      for await (const { event, id, data } of stream) {
        if (event === 'end') return;
        yield { type: event, id, data: JSON.parse(data) } as RunEvent;
      }
      throw new Error('The stream closed before the run ended.');
    },
  };
}
