import { isDeepStrictEqual } from 'node:util';
import { wireSchema } from '../a2a/card';
import type { Endpoint } from '../a2a/wire';
import { bestHealth, type Health, type VersionStatus } from '../domain/agent-health';
import type { Capability } from '../domain/capability';
import type { Credential, Prisma } from '../platform/generated/client';
import type { Platform } from '../platform/platform';
import { paceOf, type Pace } from './health/pace';
import { termsIn } from './skill-terms';
import { TOOL_SERVER_INCLUDE, asTool, isDiscoverable, toServerView, type ToolServerView } from './view-tools';

const PAGE = 500;

export interface InstanceView {
  id: string;
  /** Without credentials. `authorizeEndpoint` adds them. */
  endpoint: Endpoint;
  state: Health;
  /** Still encrypted. Only one that was given for this endpoint's origin. */
  credential: Credential | undefined;
  pace: Pace;
}

export interface AgentView {
  id: string;
  changedIn: string;
  toolServer?: ToolServerView;
  versions: {
    id: string;
    standing: { status: VersionStatus; health: Health };
    instances: InstanceView[];
    capabilities: Capability[];
    listed: Capability[];
    /** What a release that pins this version may call, even once it is deprecated. */
    offered: Capability[];
  }[];
}

const INCLUDE = {
  credentials: true,
  toolServer: { include: TOOL_SERVER_INCLUDE },
  versions: {
    orderBy: { id: 'asc' },
    select: {
      id: true,
      version: true,
      status: true,
      instances: { orderBy: { id: 'asc' } },
      capabilities: { orderBy: { id: 'asc' } },
    },
  },
} satisfies Prisma.AgentInclude;

type AgentRow = Prisma.AgentGetPayload<{ include: typeof INCLUDE }>;
type VersionRow = AgentRow['versions'][number];

function toCapability(agent: AgentRow, version: string, row: VersionRow['capabilities'][number]): Capability {
  const { kind, inputMediaType, outputMediaType, classified, withdrawn, ...shared } = {
    ...row,
    ...termsIn(row),
  };
  return {
    ...shared,
    agentName: agent.name,
    agentDescription: agent.description,
    teamId: agent.teamId,
    permittedRoles: agent.permittedRoles,
    permittedTeamIds: agent.permittedTeamIds,
    dataDomains: agent.dataDomains,
    ...(agent.identityToken && { identityToken: true }),
    version,
  };
}

function toInstances(platform: Platform, agent: AgentRow, version: VersionRow): InstanceView[] {
  const mediaTypes = Object.fromEntries(
    version.capabilities.map((row) => [row.key, { input: row.inputMediaType, output: row.outputMediaType }]),
  );
  return version.instances.map((row) => {
    const pace = paceOf(platform, row.id);
    const { observe } = pace;
    return {
      id: row.id,
      endpoint: {
        url: row.endpoint,
        ...wireSchema.parse(row),
        tenant: row.tenant ?? undefined,
        streaming: row.streaming,
        push: row.push,
        mediaTypes,
        observe,
      },
      state: row.state,
      credential: agent.credentials.find(({ origin }) => origin === new URL(row.endpoint).origin),
      pace,
    };
  });
}

function toAgent(platform: Platform, agent: AgentRow, known: Map<string, Capability> | undefined): AgentView {
  const { toolServer } = agent;
  const activeKeys = new Set(
    agent.versions
      .filter(({ status }) => status === 'active')
      .flatMap(({ capabilities }) => capabilities.filter((row) => !row.withdrawn).map((row) => row.key)),
  );
  const versions = agent.versions.map((version) => {
    const { id, status } = version;
    const capabilities = version.capabilities.map((row) => {
      const plain = toCapability(agent, version.version, row);
      const fresh = toolServer ? asTool(toolServer, plain) : plain;
      const before = known?.get(row.id);
      // Compiled contracts and the search index are cached by identity.
      return before && isDeepStrictEqual(before, fresh) ? before : fresh;
    });
    if (toolServer) {
      const found = capabilities.filter((capability) => isDiscoverable(toolServer, capability));
      return {
        id,
        standing: { status, health: 'healthy' as const },
        instances: [],
        capabilities,
        listed: found,
        offered: [],
      };
    }
    const offered = capabilities.filter(
      (_, at) => status !== 'retired' && !version.capabilities[at]?.withdrawn,
    );
    const listed = offered.filter(({ key }) => status === 'active' || !activeKeys.has(key));
    const instances = toInstances(platform, agent, version);
    return {
      id,
      standing: { status, health: bestHealth(instances) },
      instances,
      capabilities,
      listed,
      offered,
    };
  });
  return {
    id: agent.id,
    changedIn: String(agent.changedIn),
    versions,
    toolServer: toolServer ? toServerView(toolServer, agent.credentials) : undefined,
  };
}

export async function loadAgents(
  platform: Platform,
  ids: string[],
  known: Map<string, Capability> | undefined,
): Promise<AgentView[]> {
  const agents: AgentView[] = [];
  const sorted = ids.toSorted();
  for (let start = 0; start < sorted.length; start += PAGE) {
    const rows = await platform.db.agent.findMany({
      where: { id: { in: sorted.slice(start, start + PAGE) } },
      include: INCLUDE,
      orderBy: { id: 'asc' },
    });
    agents.push(...rows.map((row) => toAgent(platform, row, known)));
  }
  return agents;
}
