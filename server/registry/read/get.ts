import type { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { principalNames } from '../../access/principals';
import { managedAgents, visibleAgents } from '../../access/visibility';
import { cardSchema, wireSchema } from '../../a2a/card';
import { bestHealth, VITALS_KEPT_MS, vitalsSchema } from '../../domain/agent-health';
import { mayUse } from '../../domain/capability';
import { notFound } from '../../domain/errors';
import { toUsd } from '../../domain/money';
import type { Principal } from '../../domain/principal';
import { can } from '../../domain/roles';
import { reasonSchema } from '../../domain/run-status';
import { isAgentStopped, stopOn, type Stop } from '../../domain/stop-switch';
import type { Db } from '../../platform/database';
import type { Capability as CapabilityRow, Instance, Prisma } from '../../platform/generated/client';
import { activeStops } from '../../policy/stop-switches';
import { adviceOn } from '../cards/advice';
import type { AgentDetail, instanceDetailSchema, skillDetailSchema, versionDetailSchema } from './detail';
import { changesIn, pendingDigest, pendingIn } from '../cards/pending';
import { AGENT_FAULTS } from '../reputation/run-facts';
import { termsIn } from '../skill-terms';
import { ownersIn } from '../tell-owner';
import { registryView, type Registry } from '../view';

const MAX_SIBLINGS = 10;

const VERSION_INCLUDE = {
  instances: { orderBy: { id: 'asc' } },
  capabilities: { where: { withdrawn: false }, orderBy: { id: 'asc' } },
} satisfies Prisma.AgentVersionInclude;

interface Viewer {
  principal: Principal;
  registry: Registry;
  stops: Stop[];
  mayManage: boolean;
}

function describeSkill(
  row: CapabilityRow,
  { principal, registry, stops }: Viewer,
): Omit<z.infer<typeof skillDetailSchema>, 'claims'> {
  const { tier, priceMicros, ...terms } = termsIn(row);
  const family = registry.byFamily.get(row.family) ?? [];
  const others = family.filter((other) => other.agentId !== row.agentId && mayUse(principal, other));
  const siblings = new Map(others.map(({ agentId: id, agentName: name }) => [id, { id, name }]));
  const { id, key, name, description, tags, examples } = row;
  return {
    id,
    key,
    name,
    description,
    tags,
    examples,
    ...terms,
    riskTier: tier,
    costUsd: priceMicros === null ? null : toUsd(priceMicros),
    advice: adviceOn(row),
    offered: family.some((member) => member.id === id),
    stopped: Boolean(stopOn(stops, 'capability', id)),
    siblings: [...siblings.values()].slice(0, MAX_SIBLINGS),
  };
}

function describeInstance(
  row: Instance,
  { principal, mayManage }: Viewer,
): z.infer<typeof instanceDetailSchema> {
  const seesAddresses = mayManage || can(principal, 'runs.read_all');
  const { id, state, serverless, missedProbes, goodProbes, vitalsAt } = row;
  const isFresh = vitalsAt && Date.now() - vitalsAt.getTime() < VITALS_KEPT_MS;
  return {
    id,
    state,
    serverless,
    missedProbes,
    goodProbes,
    ...wireSchema.parse(row),
    endpoint: seesAddresses ? row.endpoint : null,
    probedAt: missedProbes + goodProbes > 0 || isFresh ? row.probedAt.toISOString() : null,
    probeError: seesAddresses ? row.probeError : null,
    vitals: isFresh ? vitalsSchema.parse(row.vitals) : null,
  };
}

function describeVersion(
  row: Prisma.AgentVersionGetPayload<{ include: typeof VERSION_INCLUDE }>,
  viewer: Viewer,
): z.infer<typeof versionDetailSchema> {
  const card = cardSchema.safeParse(row.card).data;
  const pending = pendingIn(row);
  return {
    id: row.id,
    version: row.version,
    status: row.status,
    health: bestHealth(row.instances),
    createdAt: row.createdAt.toISOString(),
    signedBy: card?.signedBy ?? null,
    skills: row.capabilities.map((capability) => ({
      ...describeSkill(capability, viewer),
      claims: card?.skills.find(({ id }) => id === capability.key)?.claims ?? {},
    })),
    instances: row.instances.map((instance) => describeInstance(instance, viewer)),
    card: viewer.mayManage
      ? {
          url: row.cardUrl,
          security: card?.security ?? [],
          warnings: row.warnings,
          refreshedAt: row.refreshedAt.toISOString(),
          refreshError: row.refreshError,
          pending: pending && {
            digest: pendingDigest(pending),
            changes: changesIn(row, pending),
            warnings: pending.warnings,
          },
        }
      : null,
  };
}

async function lastFailureOf(db: Db, agentId: string): Promise<AgentDetail['lastFailure']> {
  const [row] = await db.$queryRaw<{ endedAt: Date; errorCode: string }[]>`
    SELECT "endedAt", "errorCode" FROM "Call"
    WHERE "agentId" = ${agentId}::uuid AND outcome IN ('failed', 'unknown')
      AND "endedAt" IS NOT NULL AND "errorCode" = ANY(${AGENT_FAULTS})
    ORDER BY "endedAt" DESC LIMIT 1`;
  return row ? { at: row.endedAt.toISOString(), reason: reasonSchema.parse(row.errorCode) } : null;
}

export async function getAgent(caller: Caller, id: string): Promise<AgentDetail> {
  demand(caller, 'agents.read');
  const { platform, principal } = caller;
  const { db } = platform;
  const agent = await db.agent.findFirst({
    where: { id, ...visibleAgents(principal) },
    include: {
      team: true,
      credentials: { omit: { sealed: true }, orderBy: { origin: 'asc' } },
      versions: { include: VERSION_INCLUDE, orderBy: { id: 'desc' } },
    },
  });
  if (!agent) throw notFound('agent');
  const mayManage = (await db.agent.count({ where: { id, ...managedAgents(principal) } })) > 0;
  const stops = await activeStops(platform);
  const viewer = { principal, mayManage, stops, registry: await registryView(platform) };
  const { name, description, permittedRoles, dataDomains, ownerId, team } = agent;
  return {
    id,
    name,
    description,
    permittedRoles,
    dataDomains,
    mayManage,
    team: { id: team.id, name: team.name },
    owner: { id: ownerId, name: (await principalNames(db, [ownerId])).get(ownerId) ?? 'Signalbox' },
    createdAt: agent.createdAt.toISOString(),
    selfRegistered: agent.announcerId !== null,
    permittedTeams: await db.team.findMany({
      where: { id: { in: agent.permittedTeamIds } },
      select: { id: true, name: true },
    }),
    mayUse: mayUse(principal, agent),
    stopped: isAgentStopped(stops, id),
    versions: agent.versions.map((version) => describeVersion(version, viewer)),
    lastFailure: await lastFailureOf(db, id),
    credentials: mayManage
      ? agent.credentials.map(({ agentId, createdAt, ...row }) => ({
          ...row,
          createdAt: createdAt.toISOString(),
        }))
      : [],
    possibleOwners: mayManage ? await ownersIn(db, team.id) : [],
  };
}
