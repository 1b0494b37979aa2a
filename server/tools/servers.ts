import { z } from 'zod';
import { WireError } from '../a2a/wire';
import { demand, type Caller } from '../access/caller';
import { command } from '../access/command';
import { Refusal } from '../domain/errors';
import { plainText } from '../domain/json';
import { serverKeySchema, type transportSchema } from '../domain/tool';
import type { Platform } from '../platform/platform';
import { lockName, type Tx } from '../platform/transaction';
import { headersFor, presentCredential, storeCredential } from '../registry/credentials';
import { addressSchema, credentialSchema, type CredentialInput } from '../registry/inputs';
import { actingTeam, lockAgent } from '../registry/ownership';
import { builtinTools } from './builtins';
import type { Listing } from './definition';
import { relist, storeListing } from './listing';
import { managedServer, serverStream } from './ownership';
import { BUILTIN_SERVER, toolSettings } from './settings';
import { disconnect, listAt } from './wire/connections';

// There is no field for a command: that would run on this host, so it comes from the operator's file alone.
export const newServerSchema = z.strictObject({
  key: serverKeySchema.describe('The first part of its tools’ ids'),
  name: plainText(100).min(1).optional(),
  url: addressSchema,
  credential: credentialSchema.optional(),
  teamId: z.uuid().optional(),
});

export const serverChangeSchema = z.strictObject({
  id: z.uuid(),
  name: plainText(100).min(1).optional(),
  url: addressSchema.optional(),
  credential: credentialSchema.nullable().optional().describe('Null removes it'),
});

interface NewServer {
  key: string;
  name: string;
  transport: z.infer<typeof transportSchema>;
  url: string | null;
  teamId: string;
  ownerId: string;
}

export const lockKey = (tx: Tx, key: string): Promise<void> => lockName(tx, `tool-server:${key}`);

/** Under `lockKey`. A server that was removed comes back with its tools' history, but with no entitlements. */
export async function storeServer(tx: Tx, { key, transport, url, ...agent }: NewServer): Promise<string> {
  const removed = await tx.db.toolServer.findUnique({ where: { key } });
  const { id } =
    removed ??
    (await tx.db.agent.create({
      data: { kind: 'tool_server', description: '', createdAt: tx.now, ...agent },
    }));
  await lockAgent(tx, id);
  if (removed) await tx.db.agent.update({ where: { id }, data: agent });
  const place = { transport, url, removedAt: null };
  await tx.db.toolServer.upsert({ where: { id }, create: { id, key, ...place }, update: place });
  return id;
}

async function listingAt(
  platform: Platform,
  url: string,
  headers: () => Promise<Record<string, string>>,
): Promise<Listing> {
  try {
    return await listAt(platform, { url, headers });
  } catch (error) {
    if (!(error instanceof WireError)) throw error;
    throw new Refusal('invalid', `No MCP server could be listed at that address. ${error.message}`);
  }
}

const presenting =
  (platform: Platform, credential: CredentialInput | null | undefined) =>
  async (): Promise<Record<string, string>> =>
    credential ? (await presentCredential(platform, credential)).headers : {};

export async function connectServer(
  caller: Caller,
  { key, name = key, url, credential, teamId: asked }: z.infer<typeof newServerSchema>,
): Promise<{ id: string; held: number }> {
  demand(caller, 'tools.manage');
  const { platform, principal } = caller;
  const teamId = await actingTeam(platform.db, principal, asked);
  const taken = new Refusal('conflict', `The key “${key}” is taken. Choose another.`);
  const reserved = [
    BUILTIN_SERVER,
    ...toolSettings(platform).commands.keys(),
    ...builtinTools(platform).keys(),
  ];
  if (reserved.some((other) => other.split('.')[0] === key)) throw taken;
  const listing = await listingAt(platform, url, presenting(platform, credential));
  return command(caller, 'tools.manage', async (tx) => {
    await lockKey(tx, key);
    const former = await tx.db.toolServer.findUnique({ where: { key }, include: { agent: true } });
    if (former && (!former.removedAt || former.agent.teamId !== teamId)) throw taken;
    const id = await storeServer(tx, {
      key,
      name,
      url,
      teamId,
      transport: 'http',
      ownerId: principal.onBehalfOfId ?? principal.id,
    });
    const { origin } = new URL(url);
    if (credential) await storeCredential(tx, id, origin, credential);
    const event = await tx.record(serverStream(id), {
      type: 'tool_server.connected',
      data: { key, teamId, origin },
    });
    await storeListing(tx, id, listing);
    return { result: { id, held: listing.size }, event };
  });
}

/** A new address or credential is tried first, so a mistake in it breaks nothing. */
export async function changeServer(
  caller: Caller,
  { id, name, url: moved, credential }: z.infer<typeof serverChangeSchema>,
): Promise<{ id: string }> {
  demand(caller, 'tools.manage');
  const { platform, principal } = caller;
  const { transport, url: former } = await managedServer(platform.db, principal, id);
  const url = moved ?? former;
  const reconnects = moved !== undefined || credential !== undefined;
  if (reconnects && transport !== 'http')
    throw new Refusal('invalid', 'This server has no address or credential.');
  const stored = await platform.db.credential.findMany({ where: { agentId: id } });
  const listing =
    reconnects &&
    url &&
    (await listingAt(
      platform,
      url,
      credential === undefined ? () => headersFor(platform, stored, url) : presenting(platform, credential),
    ));
  return command(caller, 'tools.manage', async (tx) => {
    await lockAgent(tx, id);
    await managedServer(tx.db, principal, id);
    await tx.db.agent.update({ where: { id }, data: { name } });
    const origin = url ? new URL(url).origin : undefined;
    if (listing && origin) {
      await tx.db.toolServer.update({ where: { id }, data: { url } });
      await tx.db.credential.deleteMany({
        where: { agentId: id, origin: credential === null ? undefined : { not: origin } },
      });
      if (credential) await storeCredential(tx, id, origin, credential);
      await storeListing(tx, id, listing);
    }
    const data = { origin, credential: credential === null ? 'removed' : credential?.kind };
    return {
      result: { id },
      event: await tx.record(serverStream(id), { type: 'tool_server.changed', data }),
    };
  });
}

export async function refreshServer(caller: Caller, id: string): Promise<{ error: string | null }> {
  demand(caller, 'tools.manage');
  await managedServer(caller.platform.db, caller.principal, id);
  return { error: await relist(caller.platform, id) };
}

/** Ends every entitlement to its tools. Their versions stay, for the runs that used them. */
export async function removeServer(caller: Caller, id: string): Promise<{ id: string }> {
  await command(caller, 'tools.manage', async (tx) => {
    await lockAgent(tx, id);
    const { key, transport } = await managedServer(tx.db, caller.principal, id);
    if (transport === 'builtin') throw new Refusal('invalid', 'Signalbox’s own tools cannot be removed.');
    if (toolSettings(tx.platform).commands.has(key))
      throw new Refusal('conflict', 'Take the server out of SIGNALBOX_TOOLS_FILE and restart first.');
    const { count } = await tx.db.entitlement.deleteMany({ where: { tool: { serverId: id } } });
    await tx.db.credential.deleteMany({ where: { agentId: id } });
    await tx.db.toolServer.update({ where: { id }, data: { removedAt: tx.now } });
    const data = { key, entitlementsEnded: count };
    return { result: null, event: await tx.record(serverStream(id), { type: 'tool_server.removed', data }) };
  });
  await disconnect(caller.platform, id);
  return { id };
}
