import type { CallToolResult, Client } from '@modelcontextprotocol/client';
import { WireError } from '../../a2a/wire';
import type { JsonObject } from '../../domain/json';
import { perPlatform, type Platform } from '../../platform/platform';
import { headersFor } from '../../registry/credentials';
import type { ToolServerView } from '../../registry/view-tools';
import { listingOf, type Listing } from '../definition';
import type { Address } from './client';

const MAX_TOOLS = 500;

/** Loaded by the first use, so that an installation with no tool servers does not pay for the SDK. */
const wire = (): Promise<typeof import('./client')> => import('./client');

interface Connection {
  /** Changes when the server is given another address or credential. */
  identity: string;
  client: Promise<Client>;
  listing?: { at: number; value: Promise<Listing> };
}

/** By server id. */
const connectionsOf = perPlatform(() => new Map<string, Connection>());

const close = ({ client }: Connection): Promise<void> => client.then((open) => open.close()).catch(() => {});

export async function disconnect(platform: Platform, serverId: string): Promise<void> {
  const connection = connectionsOf(platform).get(serverId);
  connectionsOf(platform).delete(serverId);
  if (connection) await close(connection);
}

export async function disconnectAll(platform: Platform): Promise<void> {
  const ids = [...connectionsOf(platform).keys()];
  await Promise.all(ids.map((id) => disconnect(platform, id)));
}

function forget(platform: Platform, serverId: string, connection: Connection): void {
  if (connectionsOf(platform).get(serverId) === connection) connectionsOf(platform).delete(serverId);
}

function connectionTo(platform: Platform, { id, key, url, credentials }: ToolServerView): Connection {
  const identity = `${url} ${credentials.map((credential) => credential.id).join()}`;
  const known = connectionsOf(platform).get(id);
  if (known?.identity === identity) return known;
  if (known) void close(known);
  const address = url ? { url, headers: () => headersFor(platform, credentials, url) } : { key };
  const connection: Connection = {
    identity,
    client: wire().then(({ openClient }) => openClient(platform, address)),
  };
  const drop = (): void => forget(platform, id, connection);
  connection.client.then((client) => {
    client.onclose = drop;
    client.setNotificationHandler('notifications/tools/list_changed', () => void delete connection.listing);
  }, drop);
  connectionsOf(platform).set(id, connection);
  return connection;
}

async function listWith(client: Client): Promise<Listing> {
  const { tools } = await client.listTools(undefined, {
    cacheMode: 'bypass',
    timeout: (await wire()).CONNECT_MS,
  });
  if (tools.length > MAX_TOOLS)
    throw new WireError('bad_reply', `It lists ${tools.length} tools, and ${MAX_TOOLS} are allowed.`, false);
  return listingOf(tools);
}

/** Lists the tools of a server that is not connected yet. */
export async function listAt(platform: Platform, address: Address): Promise<Listing> {
  const { openClient, toWireError } = await wire();
  try {
    const client = await openClient(platform, address);
    return await listWith(client).finally(() => client.close());
  } catch (error) {
    throw toWireError(error, false);
  }
}

/** Does one thing on a server's connection; and once more, if it may, on a new one when the session is lost. */
async function using<T>(
  platform: Platform,
  server: ToolServerView,
  { calling, again }: { calling: boolean; again: boolean },
  work: (client: Client, connection: Connection) => Promise<T>,
): Promise<T> {
  const connection = connectionTo(platform, server);
  let client: Client | undefined;
  try {
    client = await connection.client;
    return await work(client, connection);
  } catch (error) {
    const { isSessionLost, toWireError } = await wire();
    if (client && isSessionLost(error)) {
      // Other calls may still be under way on it, so it is not closed.
      forget(platform, server.id, connection);
      if (again) return using(platform, server, { calling, again: false }, work);
    }
    throw toWireError(error, calling && client !== undefined);
  }
}

/** What the server lists, as of at most `maxAgeMs` ago. Calls at the same moment share one request. */
export function listUpstream(platform: Platform, server: ToolServerView, maxAgeMs: number): Promise<Listing> {
  return using(platform, server, { calling: false, again: true }, (client, connection) => {
    const now = performance.now();
    if (connection.listing && now - connection.listing.at < maxAgeMs) return connection.listing.value;
    const value = listWith(client);
    connection.listing = { at: now, value };
    value.catch(() => delete connection.listing);
    return value;
  });
}

export interface ToolRequest {
  name: string;
  inputSchema: JsonObject;
  args: JsonObject;
  meta: JsonObject;
  idempotent: boolean;
  timeoutMs: number;
  signal: AbortSignal;
}

export function callUpstream(
  platform: Platform,
  server: ToolServerView,
  { name, inputSchema, args, meta, idempotent, timeoutMs, signal }: ToolRequest,
): Promise<CallToolResult> {
  // Given a definition, the SDK never sends the call twice. It has no output schema: the call path checks that.
  const toolDefinition = { name, inputSchema: { ...inputSchema, type: 'object' as const } };
  return using(platform, server, { calling: true, again: idempotent }, (client) =>
    client
      .callTool({ name, arguments: args, _meta: meta }, { toolDefinition, signal, timeout: timeoutMs })
      .catch(async (error: unknown) => {
        const text = (await wire()).refusalIn(error);
        if (text === null) throw error;
        return { isError: true, content: [{ type: 'text', text }] };
      }),
  );
}
