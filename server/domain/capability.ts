import { z } from 'zod';
import type { JsonObject } from './json';
import type { Micros } from './money';
import type { Principal } from './principal';
import type { ToolFacts } from './tool';

export const tierSchema = z.union([z.literal(1), z.literal(2), z.literal(3)]);
export type Tier = z.infer<typeof tierSchema>;

export const DEFAULT_TIMEOUT_MS = 60_000;
export const MAX_CARD_BYTES = 512 * 1024;

/** Who may use an agent. An empty list does not restrict. */
export interface Audience {
  permittedRoles: readonly string[];
  permittedTeamIds: readonly string[];
  /** Set for a tool. Its server stands as its agent. */
  tool?: ToolFacts;
}

/** One skill of one agent version, or one version of a tool, with all that planning and the gate need to know. */
export interface Capability extends Audience {
  id: string;
  key: string;
  /** Capabilities of one family are interchangeable. */
  family: string;
  name: string;
  description: string;
  tags: string[];
  examples: string[];
  agentId: string;
  agentName: string;
  agentDescription: string;
  teamId: string;
  versionId: string;
  version: string;
  inputSchema: JsonObject | null;
  outputSchema: JsonObject | null;
  /** Argument name to the attribute of the principal that fixes it. */
  bindings: Record<string, string>;
  /** Argument name to the id of the skill that must have returned its value in this run. */
  lookups?: Record<string, string>;
  tier: Tier;
  idempotent: boolean;
  /** Whether it may start child runs. */
  delegates?: boolean;
  /** Whether its calls carry a token that names the run's principal. */
  identityToken?: boolean;
  priceMicros: Micros | null;
  timeoutMs: number;
  dataDomains: string[];
}

/**
 * `access/visibility.ts` holds the same rule as a query. A tool needs an entitlement: that of the agent which
 * asks, or else that of one of the principal's teams.
 */
export function mayUse(
  principal: Pick<Principal, 'roles' | 'teamIds'>,
  audience: Audience,
  askingAgentId?: string,
): boolean {
  const { tool } = audience;
  if (tool) {
    return askingAgentId
      ? tool.agentIds.includes(askingAgentId)
      : tool.teamIds.some((id) => principal.teamIds.includes(id));
  }
  const admits = (permitted: readonly string[], held: readonly string[]): boolean =>
    permitted.length === 0 || held.some((item) => permitted.includes(item));
  return (
    admits(audience.permittedRoles, principal.roles) && admits(audience.permittedTeamIds, principal.teamIds)
  );
}
