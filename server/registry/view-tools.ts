import type { Capability } from '../domain/capability';
import { termsSchema, transportSchema } from '../domain/tool';
import type { Credential, Prisma } from '../platform/generated/client';

/** How a tool server is reached. */
export interface ToolServerView {
  id: string;
  key: string;
  transport: 'http' | 'stdio' | 'builtin';
  url: string | null;
  /** Still encrypted. */
  credentials: Credential[];
}

export const TOOL_SERVER_INCLUDE = {
  tools: {
    omit: { offered: true },
    include: {
      versions: { select: { id: true, digest: true } },
      entitlements: { orderBy: { id: 'asc' } },
    },
  },
} satisfies Prisma.ToolServerInclude;

type ServerRow = Prisma.ToolServerGetPayload<{ include: typeof TOOL_SERVER_INCLUDE }>;

export function toServerView(
  { id, key, transport, url }: Pick<ServerRow, 'id' | 'key' | 'transport' | 'url'>,
  credentials: Credential[],
): ToolServerView {
  return { id, key, url, credentials, transport: transportSchema.parse(transport) };
}

/** Adds what only a tool has to one of a server's capabilities. */
export function asTool(server: ServerRow, capability: Capability): Capability {
  const tool = server.tools.find(({ id }) => id === capability.family);
  const version = tool?.versions.find(({ id }) => id === capability.id);
  if (!tool || !version) throw new Error(`Capability ${capability.id} is no version of a tool.`);
  const { dataDomains, preconditions, sideEffects, reconciliation } = termsSchema.parse(tool.terms);
  const holders = (kind: string): string[] =>
    tool.entitlements
      .filter(({ versionId, holderKind }) => versionId === version.id && holderKind === kind)
      .map(({ holderId }) => holderId);
  return {
    ...capability,
    dataDomains,
    tool: {
      preconditions,
      sideEffects,
      reconciliation,
      name: tool.name,
      digest: version.digest,
      changed: tool.offeredDigest !== version.digest,
      agentIds: holders('agent'),
      teamIds: holders('team'),
    },
  };
}

/** Whether search offers this version of a tool: some team's plans may use it, and its owner lets it be found. */
export function isDiscoverable(server: ServerRow, { tool, family }: Capability): boolean {
  if (!tool || tool.changed || tool.teamIds.length === 0) return false;
  return termsSchema.parse(server.tools.find(({ id }) => id === family)?.terms).discoverable;
}
