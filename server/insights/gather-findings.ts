import type { Caller } from '../access/caller';
import { mayUse, type Capability } from '../domain/capability';
import { groupBy } from '../domain/group-by';
import { can } from '../domain/roles';
import { duplicatesIn } from '../registry/discovery/duplicates';
import { registryView } from '../registry/view';
import type { Span } from './buckets';
import { byCalls, totalOf } from './figures';
import {
  duplicateFinding,
  lowAdoptionFinding,
  sharedFinding,
  unservedFinding,
  type Finding,
} from './findings';
import { ownTeams, type AgentUse } from './read-usage';
import { USAGE, sum } from './rollups';
import { agentFacts, seesTeam, typicalCalls, type SeenAgent } from './scope';

interface Facts {
  span: Span;
  byAgent: Map<string, AgentUse>;
  /** All that exist for the caller. */
  agents: Map<string, SeenAgent>;
  unserved: { teamId: string; unserved: number }[];
  teamName: (teamId: string) => string;
}

/** The findings that the caller may know of, at most `limit` of each kind. */
export async function gatherFindings(
  caller: Caller,
  { span, byAgent, agents, unserved, teamName }: Facts,
  limit: number,
): Promise<Finding[]> {
  const { principal } = caller;
  const registry = await registryView(caller.platform);
  const skillsOf = groupBy([...registry.listed.values()], ({ agentId }) => agentId);
  const used = [...agents.values()]
    .flatMap((agent) => {
      const use = byAgent.get(agent.id);
      return use ? { usage: use.usage, ...agent, ...use.figures } : [];
    })
    .sort(byCalls);

  // Low adoption is claimed only of agents whose whole use the caller sees.
  const idle = [...agents.values()]
    .filter(
      ({ id }) =>
        !byAgent.has(id) &&
        skillsOf.get(id)?.some(({ versionId }) => registry.standing.get(versionId)?.status === 'active'),
    )
    .map((agent) => ({ usage: totalOf([]), ...agent }));
  const typical = typicalCalls(used);
  const low = [...used.toReversed(), ...idle]
    .filter((agent) => seesTeam(principal, agent.teamId))
    .flatMap((agent) =>
      lowAdoptionFinding(agentFacts(agent, agent.usage, skillsOf.get(agent.id) ?? [], span), typical),
    );
  // Their own teams' requests only, even for their own agents.
  const where = ownTeams(caller);
  const close = where.teamId
    ? await sum(caller.platform, USAGE, { spans: [span], by: ['agentId'], measures: ['nearMisses'], where })
    : used.map(({ id, usage }) => ({ agentId: id, nearMisses: usage.nearMisses }));
  const nearMisses = new Map(close.map((row) => [row.agentId, row.nearMisses]));
  const lowIds = new Set(low.flatMap((finding) => finding.agents.map(({ id }) => id)));

  const offer = (skill: Capability): Parameters<typeof duplicateFinding>[0] => ({
    id: skill.agentId,
    name: skill.agentName,
    skillName: skill.name,
    teamName: teamName(skill.teamId),
  });
  const duplicates = duplicatesIn(registry)
    .filter((pair) => can(principal, 'runs.read_all') || pair.every((skill) => mayUse(principal, skill)))
    .slice(0, limit);

  return [
    ...unservedFinding(
      [...groupBy(unserved, (row) => row.teamId)].map(([id, runs]) => ({
        name: teamName(id),
        unserved: runs.reduce((sum, run) => sum + run.unserved, 0),
      })),
      used.map(({ id, name }) => ({ id, name, nearMisses: nearMisses.get(id) ?? 0 })),
    ),
    ...low.slice(0, limit),
    ...duplicates.map(([a, b]) => duplicateFinding(offer(a), offer(b))),
    ...used
      .filter(({ id }) => !lowIds.has(id))
      .flatMap(sharedFinding)
      .slice(0, limit),
  ];
}
