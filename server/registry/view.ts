import type { Health, VersionStatus } from '../domain/agent-health';
import type { Capability } from '../domain/capability';
import type { Platform } from '../platform/platform';
import { view } from '../platform/view';
import type { Routing } from './pick-instance';
import { registrySettings } from './settings';
import { loadAgents, type AgentView, type InstanceView } from './view-agents';
import type { ToolServerView } from './view-tools';

export type { InstanceView };

export interface Registry {
  /** Every capability, retired or not, so that a call in flight can always finish. */
  byId: Map<string, Capability>;
  /** By id, those that the catalog lists: not retired, withdrawn, or deprecated in favour of a newer version. */
  listed: Map<string, Capability>;
  /** The listed capabilities that can be planned now. An agent whose breaker is open is not among them.
   * Every version of a tool that someone is pinned to is, whether or not search finds it. */
  byKey: Map<string, Capability[]>;
  byFamily: Map<string, Capability[]>;
  /** By version id. */
  instances: Map<string, InstanceView[]>;
  /** By version id. */
  standing: Map<string, { status: VersionStatus; health: Health }>;
  routing: Routing;
  toolServers: Map<string, ToolServerView>;
  /** By the id of an agent or a team, the versions of tools that it is entitled to. */
  entitled: Map<string, Capability[]>;
  agents: Map<string, AgentView>;
}

interface Snapshot {
  registry: Registry;
  /** Every transaction before this one had ended when the snapshot was read. */
  horizon: string;
}

function group(groups: Map<string, Capability[]>, name: string, capability: Capability): void {
  const members = groups.get(name);
  if (members) members.push(capability);
  else groups.set(name, [capability]);
}

function addTool(registry: Registry, capability: Capability, holderIds: string[]): void {
  if (holderIds.length === 0) return;
  for (const id of holderIds) group(registry.entitled, id, capability);
  group(registry.byKey, capability.key, capability);
  group(registry.byFamily, capability.family, capability);
}

/** `pins` holds the one version that may be called, by the id of an agent or a tool. */
function assemble(agents: Map<string, AgentView>, routing: Routing, pins?: Map<string, string>): Registry {
  const passedOver = ({ id, tool, family }: Capability): boolean =>
    Boolean(tool) && (pins?.get(family) ?? id) !== id;
  const registry: Registry = {
    byId: new Map(),
    listed: new Map(),
    byKey: new Map(),
    byFamily: new Map(),
    instances: new Map(),
    standing: new Map(),
    toolServers: new Map(),
    entitled: new Map(),
    routing,
    agents,
  };
  for (const agent of agents.values()) {
    const pin = pins?.get(agent.id);
    if (agent.toolServer) registry.toolServers.set(agent.id, agent.toolServer);
    for (const { id, standing, instances, capabilities, listed, offered } of agent.versions) {
      registry.instances.set(id, instances);
      registry.standing.set(id, standing);
      for (const capability of capabilities) {
        registry.byId.set(capability.id, capability);
        if (capability.tool && !passedOver(capability))
          addTool(registry, capability, [...capability.tool.agentIds, ...capability.tool.teamIds]);
      }
      for (const capability of pin ? (pin === id ? offered : []) : listed) {
        if (passedOver(capability)) continue;
        registry.listed.set(capability.id, capability);
        if (standing.health === 'open' || capability.tool) continue;
        group(registry.byKey, capability.key, capability);
        group(registry.byFamily, capability.family, capability);
      }
    }
  }
  return registry;
}

export const withVersions = ({ agents, routing }: Registry, pins: Map<string, string>): Registry =>
  assemble(agents, routing, pins);

// Transactions commit out of order, so the next read starts from the oldest one that was still running.
const CHANGES = `
  SELECT pg_snapshot_xmin(pg_current_snapshot())::text AS horizon,
    (SELECT json_agg(json_build_array(id, "changedIn"::text)) FROM "Agent" WHERE "changedIn" >= $1) AS changed`;

async function loadSnapshot(platform: Platform, previous: Snapshot | undefined): Promise<Snapshot> {
  const { rows } = await platform.pool.query<{ horizon: string; changed: [string, string][] | null }>({
    name: 'registry-changes',
    text: CHANGES,
    values: [previous?.horizon ?? '0'],
  });
  const horizon = rows[0]?.horizon ?? '0';
  const stale = (rows[0]?.changed ?? [])
    .filter(([id, changedIn]) => previous?.registry.agents.get(id)?.changedIn !== changedIn)
    .map(([id]) => id);
  if (previous && stale.length === 0) return { ...previous, horizon };

  const agents = new Map(previous?.registry.agents);
  for (const agent of await loadAgents(platform, stale, previous?.registry.byId)) agents.set(agent.id, agent);
  return { registry: assemble(agents, registrySettings(platform).routing), horizon };
}

const snapshotView = view('registry', loadSnapshot);

/** The same object for as long as nothing changes, and the same object for each capability that has not. */
export async function registryView(platform: Platform, notBefore?: number): Promise<Registry> {
  return (await snapshotView(platform, notBefore)).registry;
}
