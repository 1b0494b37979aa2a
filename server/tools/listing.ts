import { WireError } from '../a2a/wire';
import { actorOf } from '../domain/event';
import { storable } from '../domain/json';
import { SYSTEM } from '../domain/principal';
import { appendAll, type EventDraft } from '../evidence/append';
import { notify } from '../notices/notify';
import { asJson } from '../platform/database';
import type { Platform } from '../platform/platform';
import { lockName, transaction, type Tx } from '../platform/transaction';
import { agentStream } from '../registry/ownership';
import { ownersIn } from '../registry/tell-owner';
import { toServerView } from '../registry/view-tools';
import type { Listing } from './definition';
import { TOOL_INCLUDE, toolStream, type ToolRow } from './ownership';
import { listUpstream } from './wire/connections';

/** Whether the server lists a definition that nobody has accepted or turned down. */
export function isHeld({
  offeredDigest,
  declinedDigest,
  versions,
}: Pick<ToolRow, 'offeredDigest' | 'declinedDigest' | 'versions'>): boolean {
  return offeredDigest !== null && offeredDigest !== declinedDigest && offeredDigest !== versions[0]?.digest;
}

async function tellOwners(tx: Tx, { agent }: ToolRow['server'], ownerIds: string[]): Promise<void> {
  const able = (await ownersIn(tx.db, agent.teamId)).map(({ id }) => id);
  await notify(tx, ownerIds.every((id) => able.includes(id)) ? ownerIds : able, {
    kind: 'tool_held',
    text: `${agent.name} has changed its tools. What is new or changed waits for you.`,
    path: `/tools?server=${agent.id}`,
  });
}

/** Stores what a server lists now. Nothing that is new or changed can be called until an owner accepts it. */
export async function storeListing(tx: Tx, serverId: string, listing: Listing): Promise<void> {
  await lockName(tx, agentStream(serverId));
  const server = await tx.db.toolServer.update({
    where: { id: serverId },
    data: { listedAt: new Date(), listError: null },
    include: { agent: true },
  });
  const known = await tx.db.tool.findMany({ where: { serverId }, include: TOOL_INCLUDE });
  const drafts: { stream: string; draft: EventDraft }[] = [];
  const ownerIds: string[] = [];
  const note = (tool: Pick<ToolRow, 'id' | 'key' | 'ownerId'>, type: string, digest: string | null): void => {
    drafts.push({ stream: toolStream(tool.id), draft: { type, data: { key: tool.key, serverId, digest } } });
    ownerIds.push(tool.ownerId);
  };

  for (const tool of known.filter(({ name, offeredDigest }) => offeredDigest && !listing.has(name))) {
    await tx.db.tool.update({ where: { id: tool.id }, data: { offeredDigest: null } });
    note(tool, 'tool.gone', null);
  }
  for (const [name, { definition, digest }] of listing) {
    const before = known.find((tool) => tool.name === name);
    if (before?.offeredDigest === digest) continue;
    const offer = { offered: asJson(definition), offeredDigest: digest };
    const key = server.transport === 'builtin' ? name : `${server.key}.${name}`;
    const tool = await tx.db.tool.upsert({
      where: { serverId_name: { serverId, name } },
      create: { serverId, name, key, ownerId: server.agent.ownerId, ...offer },
      update: offer,
    });
    note(tool, before?.versions[0]?.digest === digest ? 'tool.restored' : 'tool.held', digest);
  }
  if (drafts.length === 0) return;
  await appendAll(tx, drafts, actorOf(SYSTEM));
  tx.hint('registry', serverId);
  // Whoever connects a server is looking at its first tools already.
  if (known.length > 0 && server.transport !== 'builtin') await tellOwners(tx, server, ownerIds);
}

export function noteListing(platform: Platform, serverId: string, listing: Listing): Promise<void> {
  return transaction(platform, (tx) => storeListing(tx, serverId, listing));
}

/** Lists a server again. Resolves with why it could not be listed, or with null. */
export async function relist(platform: Platform, id: string): Promise<string | null> {
  const { db } = platform;
  const server = await db.toolServer.findUniqueOrThrow({ where: { id } });
  if (server.transport === 'builtin') return null;
  const credentials = await db.credential.findMany({ where: { agentId: id } });
  try {
    await noteListing(platform, id, await listUpstream(platform, toServerView(server, credentials), 0));
    return null;
  } catch (error) {
    if (!(error instanceof WireError)) throw error;
    const listError = storable(error.message);
    await db.toolServer.update({ where: { id }, data: { listError, listedAt: new Date() } });
    return listError;
  }
}
