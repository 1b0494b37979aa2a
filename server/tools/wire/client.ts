import {
  Client,
  ProtocolError,
  ProtocolErrorCode,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { WireError } from '../../a2a/wire';
import { OutboundError } from '../../platform/network/outbound';
import type { Platform } from '../../platform/platform';
import { NETWORK_VARIABLES } from '../../platform/network/proxy';
import { VERSION } from '../../platform/version';
import { toolSettings } from '../settings';
import { MAX_REPLY_BYTES, guardedFetch } from './guarded-fetch';

/** Long enough for a command that has to start first. */
export const CONNECT_MS = 20_000;

/** A server at an address, or the key of a command in the operator's file. */
export type Address = { url: string; headers: () => Promise<Record<string, string>> } | { key: string };

function transportFor(platform: Platform, address: Address): Transport {
  if ('url' in address) {
    const fetch = guardedFetch(platform, address.headers);
    // The outbound client follows the redirects that are safe, and refuses the rest.
    return new StreamableHTTPClientTransport(new URL(address.url), { fetch, redirectPolicy: 'follow' });
  }
  const command = toolSettings(platform).commands.get(address.key);
  if (!command) throw new WireError('agent_unreachable', 'The server is not in SIGNALBOX_TOOLS_FILE.', false);
  // The command inherits a few variables such as PATH, and none of Signalbox's settings. What it prints may be content.
  const network = Object.entries(platform.config.environment).flatMap(([name, value]) =>
    value && NETWORK_VARIABLES.test(name) ? [[name, value] as const] : [],
  );
  const env = { ...Object.fromEntries(network), ...command.env };
  return new StdioClientTransport({ ...command, env, stderr: 'ignore', maxBufferSize: MAX_REPLY_BYTES });
}

export async function openClient(platform: Platform, address: Address): Promise<Client> {
  const client = new Client(
    { name: 'signalbox', version: VERSION },
    { versionNegotiation: { mode: 'auto' }, logger: {} },
  );
  try {
    await client.connect(transportFor(platform, address), { timeout: CONNECT_MS });
    return client;
  } catch (error) {
    await client.close().catch(() => {});
    throw error;
  }
}

function causeOf<T>(error: unknown, type: abstract new (...args: never[]) => T): T | undefined {
  if (error instanceof type) return error;
  if (!(error instanceof Error)) return undefined;
  const data: unknown = error instanceof SdkError && error.data;
  return causeOf(error.cause ?? (data instanceof Object && 'cause' in data ? data.cause : undefined), type);
}

/** Whether the server has forgotten the session, as an older one does when it restarts. */
export function isSessionLost(error: unknown): boolean {
  return error instanceof SdkHttpError && [400, 404].includes(error.status);
}

/** The server's own refusal of a call, which is an answer and not a failure to get one. */
export function refusalIn(error: unknown): string | null {
  const refusals = [ProtocolErrorCode.InvalidParams, ProtocolErrorCode.MethodNotFound];
  return error instanceof ProtocolError && refusals.includes(error.code) ? error.message : null;
}

/** `calling` is false for a failure that came before the call itself, which proves that it was not sent. */
export function toWireError(error: unknown, calling: boolean): WireError {
  const wire = causeOf(error, WireError);
  if (wire) return wire;
  const outbound = causeOf(error, OutboundError);
  if (outbound) {
    const codes = { timeout: 'agent_timeout', too_large: 'bad_reply' } as const;
    const code =
      outbound.code === 'timeout' || outbound.code === 'too_large'
        ? codes[outbound.code]
        : 'agent_unreachable';
    return new WireError(code, outbound.message, calling && outbound.sent);
  }
  const status = causeOf(error, SdkHttpError)?.status;
  if (status === 401 || status === 403)
    return new WireError('auth_required', `The server asked for credentials (${status}).`, calling);
  if (status)
    return new WireError(
      status === 429 ? 'agent_throttled' : 'agent_error',
      `The server answered ${status}.`,
      calling,
    );
  if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout)
    return new WireError('agent_timeout', 'The server did not answer in time.', calling);
  const message = error instanceof Error ? error.message.slice(0, 300) : 'The call failed.';
  return new WireError(
    error instanceof ProtocolError ? 'agent_error' : 'agent_unreachable',
    message,
    calling,
  );
}
