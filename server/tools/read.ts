import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { principalNames } from '../access/principals';
import { tierSchema } from '../domain/capability';
import type { Principal } from '../domain/principal';
import { can } from '../domain/roles';
import { definitionSchema, holderKindSchema, termsSchema } from '../domain/tool';
import type { Db } from '../platform/database';
import { readStops } from '../policy/stop-switches';
import { ownersIn } from '../registry/tell-owner';
import { ensureDeclared } from './declared';
import { claimsOf, definitionProblem, descriptionOf, diffDefinitions, titleOf } from './definition';
import { isHeld } from './listing';
import { TOOL_INCLUDE, findTool, mayManage, ownHolderIds, visibleTools, type ToolRow } from './ownership';

const statusSchema = z.enum(['accepted', 'new', 'changed', 'declined', 'gone']);

const holderSchema = z.object({
  /** The entitlement's. */
  id: z.string(),
  kind: holderKindSchema,
  holderId: z.string(),
  name: z.string(),
  version: z.int(),
  /** Its calls are refused, because the server no longer offers the version that it is pinned to. */
  refused: z.boolean(),
  /** There is a newer accepted version that it can move to now. */
  mayMigrate: z.boolean(),
  mayChange: z.boolean(),
  grantedAt: z.string(),
});

export const toolSummarySchema = z.object({
  id: z.string(),
  key: z.string(),
  title: z.string(),
  description: z.string(),
  serverId: z.string(),
  serverName: z.string(),
  ownerId: z.string(),
  ownerName: z.string(),
  status: statusSchema,
  stopped: z.boolean(),
  /** The newest that was accepted. */
  version: z.int().nullable(),
  /** What to accept or decline, while the server offers another definition than that. */
  heldDigest: z.string().nullable(),
  terms: termsSchema.nullable(),
  holders: z.array(holderSchema),
  mayManage: z.boolean(),
});
type Summary = z.infer<typeof toolSummarySchema>;

const changesSchema = z.array(
  z.object({ subject: z.string(), before: z.string().nullable(), after: z.string().nullable() }),
);

export const toolDetailSchema = toolSummarySchema.extend({
  definition: definitionSchema,
  held: z
    .object({
      changes: changesSchema,
      problem: z.string().nullable(),
      definition: definitionSchema,
      claims: z.object({ riskTier: tierSchema, idempotent: z.boolean() }),
    })
    .nullable(),
  versions: z.array(
    z.object({ number: z.int(), acceptedAt: z.string(), acceptedBy: z.string(), changes: changesSchema }),
  ),
  /** Who could own it. */
  owners: z.array(z.object({ id: z.string(), name: z.string() })),
});

function statusOf(tool: ToolRow): Summary['status'] {
  if (!tool.offeredDigest) return 'gone';
  if (isHeld(tool)) return tool.versions.length > 0 ? 'changed' : 'new';
  return tool.offeredDigest === tool.versions[0]?.digest ? 'accepted' : 'declined';
}

/** The names of agents and teams, by id. */
async function holderNames(db: Db, ids: string[]): Promise<Map<string, string>> {
  const named = { where: { id: { in: [...new Set(ids)] } }, select: { id: true, name: true } };
  const rows = [...(await db.agent.findMany(named)), ...(await db.team.findMany(named))];
  return new Map(rows.map(({ id, name }) => [id, name]));
}

async function summarise(db: Db, principal: Principal, tools: ToolRow[]): Promise<Summary[]> {
  const names = await holderNames(
    db,
    tools.flatMap(({ entitlements }) => entitlements.map(({ holderId }) => holderId)),
  );
  const owners = await principalNames(
    db,
    tools.map(({ ownerId }) => ownerId),
  );
  const [own, stops] = [await ownHolderIds(db, principal), await readStops(db)];
  return tools.map((tool) => {
    const { id, key, serverId, ownerId, server, versions, offeredDigest } = tool;
    const [current] = versions;
    const definition = definitionSchema.parse(current?.definition ?? tool.offered);
    const manages = mayManage(principal, server);
    const seesAll =
      manages || can(principal, 'runs.read_all') || principal.teamIds.includes(server.agent.teamId);
    const status = statusOf(tool);
    return {
      id,
      key,
      serverId,
      ownerId,
      status,
      title: titleOf(tool.name, definition),
      description: descriptionOf(definition),
      serverName: server.agent.name,
      ownerName: owners.get(ownerId) ?? 'Nobody',
      stopped: stops.some(({ targetId }) => targetId === id || targetId === serverId),
      version: current?.number ?? null,
      heldDigest: status === 'accepted' ? null : offeredDigest,
      terms: termsSchema.nullable().parse(tool.terms),
      mayManage: manages,
      holders: tool.entitlements
        .filter(({ holderId }) => seesAll || own.includes(holderId))
        .map(({ id, holderKind, holderId, versionId, grantedAt }) => {
          const pinned = versions.find((version) => version.id === versionId);
          return {
            id,
            holderId,
            kind: holderKindSchema.parse(holderKind),
            name: names.get(holderId) ?? 'Unknown',
            version: pinned?.number ?? 0,
            refused: pinned?.digest !== offeredDigest,
            mayMigrate: status === 'accepted' && pinned !== current,
            mayChange: manages || (can(principal, 'tools.manage') && own.includes(holderId)),
            grantedAt: grantedAt.toISOString(),
          };
        }),
    };
  });
}

export async function listTools(caller: Caller): Promise<Summary[]> {
  demand(caller, 'tools.read');
  const { platform, principal } = caller;
  await ensureDeclared(platform);
  const where = await visibleTools(platform.db, principal);
  const tools = await platform.db.tool.findMany({ where, include: TOOL_INCLUDE, orderBy: { key: 'asc' } });
  // One that came and went with nobody accepting it has left nothing to look at.
  return summarise(
    platform.db,
    principal,
    tools.filter((tool) => tool.offeredDigest ?? tool.versions[0]),
  );
}

export async function getTool(caller: Caller, id: string): Promise<z.infer<typeof toolDetailSchema>> {
  demand(caller, 'tools.read');
  const { db } = caller.platform;
  const tool = await findTool(db, caller.principal, { id });
  const summary = toolSummarySchema.parse((await summarise(db, caller.principal, [tool]))[0]);
  const definitions = tool.versions.map(({ definition }) => definitionSchema.parse(definition));
  const offered = definitionSchema.parse(tool.offered);
  const people = await principalNames(
    db,
    tool.versions.map(({ acceptedById }) => acceptedById),
  );
  return {
    ...summary,
    definition: definitions[0] ?? offered,
    held: summary.heldDigest
      ? {
          changes: diffDefinitions(definitions[0], offered),
          problem: definitionProblem(offered),
          definition: offered,
          claims: claimsOf(offered),
        }
      : null,
    versions: tool.versions.map(({ number, acceptedAt, acceptedById }, index) => ({
      number,
      acceptedAt: acceptedAt.toISOString(),
      acceptedBy: people.get(acceptedById) ?? 'Signalbox',
      changes: diffDefinitions(definitions[index + 1], definitions[index] ?? offered),
    })),
    owners: summary.mayManage ? await ownersIn(db, tool.server.agent.teamId) : [],
  };
}
