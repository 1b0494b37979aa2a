import { managedAgents } from '../access/visibility';
import { Refusal, notFound } from '../domain/errors';
import type { Principal } from '../domain/principal';
import { can } from '../domain/roles';
import type { Db } from '../platform/database';
import type { Prisma } from '../platform/generated/client';
import type { Tx } from '../platform/transaction';
import { lockAgent } from '../registry/ownership';

export const serverStream = (id: string): string => `tool_server:${id}`;
export const toolStream = (id: string): string => `tool:${id}`;

export const TOOL_INCLUDE = {
  server: { include: { agent: true } },
  versions: { orderBy: { number: 'desc' } },
  entitlements: { orderBy: { id: 'asc' } },
} satisfies Prisma.ToolInclude;
export type ToolRow = Prisma.ToolGetPayload<{ include: typeof TOOL_INCLUDE }>;

/** Signalbox's own tools are an admin's. Any other server is its team's. */
export function mayManage(principal: Principal, { transport, agent }: ToolRow['server']): boolean {
  if (can(principal, 'agents.manage_all')) return true;
  return (
    can(principal, 'tools.manage') && transport !== 'builtin' && principal.teamIds.includes(agent.teamId)
  );
}

export function visibleServers(principal: Principal): Prisma.ToolServerWhereInput {
  if (can(principal, 'runs.read_all')) return { removedAt: null };
  return { removedAt: null, transport: { not: 'builtin' }, agent: { teamId: { in: principal.teamIds } } };
}

/** The principal's teams, and the agents that it manages. */
export async function ownHolderIds(db: Db, principal: Principal): Promise<string[]> {
  const where = { AND: [managedAgents(principal), { teamId: { in: principal.teamIds } }] };
  const agents = await db.agent.findMany({ where, select: { id: true } });
  return [...principal.teamIds, ...agents.map(({ id }) => id)];
}

/** The tools that exist for a principal: those of its teams' servers, and those that it holds an entitlement to. */
export async function visibleTools(db: Db, principal: Principal): Promise<Prisma.ToolWhereInput> {
  const entitlements = { some: { holderId: { in: await ownHolderIds(db, principal) } } };
  return { OR: [{ server: visibleServers(principal) }, { entitlements }] };
}

/** A tool by its id, or by the id that plans name. */
export async function findTool(
  db: Db,
  principal: Principal,
  by: { id: string } | { key: string },
): Promise<ToolRow> {
  const tool = await db.tool.findFirst({
    where: { ...by, ...(await visibleTools(db, principal)) },
    include: TOOL_INCLUDE,
  });
  if (!tool) throw notFound('tool');
  return tool;
}

/** The same, read under its server's lock. */
export async function lockTool(
  tx: Tx,
  principal: Principal,
  by: { id: string } | { key: string },
): Promise<ToolRow> {
  await lockAgent(tx, (await findTool(tx.db, principal, by)).serverId);
  return findTool(tx.db, principal, by);
}

export function demandManager(principal: Principal, server: ToolRow['server']): void {
  if (!mayManage(principal, server))
    throw new Refusal('forbidden', 'Only an owner in the server’s team can do this.');
}

export async function managedServer(db: Db, principal: Principal, id: string): Promise<ToolRow['server']> {
  const server = await db.toolServer.findFirst({
    where: { id, ...visibleServers(principal) },
    include: { agent: true },
  });
  if (!server) throw notFound('tool server');
  demandManager(principal, server);
  return server;
}
