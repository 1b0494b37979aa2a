import type { Caller } from '../access/caller';
import { visibleAgents } from '../access/visibility';
import type { Capability } from '../domain/capability';
import { DAY_MS } from '../domain/durations';
import type { Principal } from '../domain/principal';
import { can } from '../domain/roles';
import type { Prisma } from '../platform/generated/client';
import { wordsOf } from '../registry/discovery/duplicates';
import type { Span } from './buckets';
import type { AgentFacts } from './findings';
import type { Usage } from './rollups';

const SETTLING_MS = 7 * DAY_MS;
const FEW_WORDS = 6;

const AGENT_FIELDS = {
  id: true,
  name: true,
  teamId: true,
  createdAt: true,
  permittedRoles: true,
  permittedTeamIds: true,
} as const;
export type SeenAgent = Prisma.AgentGetPayload<{ select: typeof AGENT_FIELDS }>;

/** Those of the agents that exist for the caller. */
export function seenAgents(
  { platform, principal }: Caller,
  where: Prisma.AgentWhereInput,
): Promise<SeenAgent[]> {
  return platform.db.agent.findMany({
    where: { AND: [where, visibleAgents(principal)] },
    select: AGENT_FIELDS,
    orderBy: { id: 'asc' },
  });
}

/** Whether the principal may know of this team's runs. */
export function seesTeam(principal: Principal, teamId: string): boolean {
  return (
    can(principal, 'runs.read_all') ||
    (can(principal, 'runs.read_team') && principal.teamIds.includes(teamId))
  );
}

/** A team's leads and owners see every team's use of that team's agents, in the aggregate. */
export function seesUse(principal: Principal, agent: { teamId: string }, usingTeamId: string): boolean {
  return seesTeam(principal, agent.teamId) || seesTeam(principal, usingTeamId);
}

export function agentFacts(agent: SeenAgent, usage: Usage, skills: Capability[], span: Span): AgentFacts {
  return {
    id: agent.id,
    name: agent.name,
    usage,
    // One with no skill on offer is retired or cut off, which needs no explaining.
    settled: skills.length > 0 && agent.createdAt.getTime() + SETTLING_MS <= Math.min(span.to, Date.now()),
    restricted: agent.permittedRoles.length + agent.permittedTeamIds.length > 0,
    vague: skills.every((skill) => skill.examples.length === 0 && wordsOf(skill).size <= FEW_WORDS),
  };
}

/** The median number of calls among the agents that had any. */
export function typicalCalls(agents: { calls: number }[]): number {
  const counts = agents.flatMap(({ calls }) => calls || []).sort((a, b) => a - b);
  return counts[Math.floor(counts.length / 2)] ?? 0;
}
