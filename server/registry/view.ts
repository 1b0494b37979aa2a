import { z } from 'zod';
import type { Endpoint } from '../a2a/wire';
import { tierSchema, type Capability } from '../domain/capability';
import { jsonObjectSchema } from '../domain/json';
import type { Db } from '../platform/database';
import { view } from '../platform/view';

export interface InstanceView {
  id: string;
  endpoint: Endpoint;
}

/** The capabilities that can be called now. */
export interface Registry {
  byId: Map<string, Capability>;
  byKey: Map<string, Capability[]>;
  byFamily: Map<string, Capability[]>;
  /** By version id. */
  instances: Map<string, InstanceView[]>;
}

const endpointSchema = z.object({
  url: z.string(),
  transport: z.enum(['JSONRPC', 'HTTP+JSON']),
  protocolVersion: z.enum(['0.2', '0.3', '1.0']),
});

function groupBy(capabilities: Capability[], field: 'key' | 'family'): Map<string, Capability[]> {
  const groups = new Map<string, Capability[]>();
  for (const capability of capabilities) {
    const group = groups.get(capability[field]) ?? [];
    groups.set(capability[field], group);
    group.push(capability);
  }
  return groups;
}

async function loadRegistry(db: Db): Promise<Registry> {
  const versions = await db.agentVersion.findMany({
    where: { status: { not: 'retired' } },
    omit: { card: true },
    include: { agent: true, instances: true, capabilities: true },
  });
  const capabilities = versions.flatMap(({ agent, version, capabilities: rows }) =>
    rows.map((row): Capability => ({
      ...row,
      agentName: agent.name,
      agentDescription: agent.description,
      teamId: agent.teamId,
      permittedRoles: agent.permittedRoles,
      permittedTeamIds: agent.permittedTeamIds,
      dataDomains: agent.dataDomains,
      version,
      tier: tierSchema.parse(row.tier),
      priceMicros: row.priceMicros === null ? null : Number(row.priceMicros),
      inputSchema: jsonObjectSchema.nullable().parse(row.inputSchema),
      outputSchema: jsonObjectSchema.nullable().parse(row.outputSchema),
      bindings: z.record(z.string(), z.string()).parse(row.bindings),
    })),
  );
  return {
    byId: new Map(capabilities.map((capability) => [capability.id, capability])),
    byKey: groupBy(capabilities, 'key'),
    byFamily: groupBy(capabilities, 'family'),
    instances: new Map(
      versions.map(({ id, instances }) => [
        id,
        instances.map((row) => ({
          id: row.id,
          endpoint: endpointSchema.parse({ ...row, url: row.endpoint }),
        })),
      ]),
    ),
  };
}

export const registryView = view('registry', (platform) => loadRegistry(platform.db));
