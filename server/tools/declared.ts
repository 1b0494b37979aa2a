import { z } from 'zod';
import { actorOf } from '../domain/event';
import { SYSTEM } from '../domain/principal';
import { appendIn } from '../evidence/append';
import { perPlatform, type Platform } from '../platform/platform';
import { transaction, type Tx } from '../platform/transaction';
import { storeVersion } from './accept';
import { builtinTools } from './builtins';
import { listingOf } from './definition';
import { relist, storeListing } from './listing';
import { TOOL_INCLUDE, serverStream, toolStream } from './ownership';
import { lockKey, storeServer } from './servers';
import { BUILTIN_SERVER, toolSettings } from './settings';

/** Null while there is no team or no admin to own it, or when a server with an address has its key. */
async function declare(
  tx: Tx,
  key: string,
  name: string,
  transport: 'stdio' | 'builtin',
  teamName?: string,
): Promise<string | null> {
  await lockKey(tx, key);
  const known = await tx.db.toolServer.findUnique({ where: { key, removedAt: null } });
  if (known) return known.transport === transport ? known.id : null;
  const team = await tx.db.team.findFirst({ where: { name: teamName }, orderBy: { id: 'asc' } });
  const owner = await tx.db.principal.findFirst({
    where: { roles: { has: 'admin' }, disabledAt: null },
    orderBy: [{ kind: 'asc' }, { id: 'asc' }],
  });
  if (!team || !owner) return null;
  const id = await storeServer(tx, { key, name, transport, url: null, teamId: team.id, ownerId: owner.id });
  const data = { key, transport, teamId: team.id };
  await appendIn(tx, serverStream(id), { type: 'tool_server.connected', data }, actorOf(SYSTEM));
  return id;
}

/** Signalbox's own tools change only with Signalbox, so an upgrade accepts them and moves their holders along. */
async function declareBuiltins(tx: Tx): Promise<boolean> {
  const builtins = builtinTools(tx.platform);
  const serverId = await declare(tx, BUILTIN_SERVER, 'Signalbox', 'builtin');
  if (!serverId) return false;
  const offered = [...builtins.values()].map(({ key: name, title, description, input }) => ({
    name,
    title,
    description,
    inputSchema: z.toJSONSchema(input, { io: 'input' }),
  }));
  await storeListing(tx, serverId, listingOf(offered));
  for (const tool of await tx.db.tool.findMany({ where: { serverId }, include: TOOL_INCLUDE })) {
    const [builtin, { offeredDigest }] = [builtins.get(tool.key), tool];
    if (!builtin || !offeredDigest || offeredDigest === tool.versions[0]?.digest) continue;
    const { tier: riskTier, idempotent, dataDomains, sideEffects, reconciliation } = builtin;
    const first = { riskTier, idempotent, dataDomains, sideEffects, reconciliation, costUsd: 0 };
    const { id, data } = await storeVersion(
      tx,
      { ...tool, offeredDigest },
      tool.terms ? {} : first,
      SYSTEM.id,
    );
    await tx.db.entitlement.updateMany({ where: { toolId: tool.id }, data: { versionId: id } });
    await appendIn(tx, toolStream(tool.id), { type: 'tool.accepted', data }, actorOf(SYSTEM));
  }
  return true;
}

async function declareAll(platform: Platform): Promise<boolean> {
  let complete = builtinTools(platform).size === 0 || (await transaction(platform, declareBuiltins));
  for (const [key, { name = key, team }] of toolSettings(platform).commands) {
    const id = await transaction(platform, (tx) => declare(tx, key, name, 'stdio', team));
    if (!id)
      platform.log.warn(
        { key, team },
        'A server in SIGNALBOX_TOOLS_FILE waits for its team, or its key is taken',
      );
    else if (!(await platform.db.tool.count({ where: { serverId: id } }))) await relist(platform, id);
    complete &&= id !== null;
  }
  return complete;
}

const declaring = perPlatform((): { done?: Promise<unknown> } => ({}));

/**
 * Registers the built-in tools and the operator's stdio servers. They need a team, which a new installation
 * lacks at start-up, so whatever looks tools up asks for this first.
 */
export async function ensureDeclared(platform: Platform): Promise<void> {
  const state = declaring(platform);
  await (state.done ??= declareAll(platform).then(
    (complete) => complete || delete state.done,
    (error: unknown) => {
      delete state.done;
      throw error;
    },
  ));
}
