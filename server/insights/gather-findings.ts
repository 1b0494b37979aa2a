import type { Caller } from '../access/caller';
import { mayUse, type Capability } from '../domain/capability';
import { can } from '../domain/roles';
import { duplicatesIn } from '../registry/discovery/duplicates';
import { registryView } from '../registry/view';
import type { Span } from './buckets';
import { byCalls, figuresOf, groupBy, totalOf, type UsageRow } from './figures';
import {
  duplicateFinding,
  lowAdoptionFinding,
  sharedFinding,
  unservedFinding,
  type Finding,
} from './findings';
import { ownTeams } from './read-usage';
import { agentFacts, seenAgents, seesTeam, typicalCalls, type SeenAgent } from './scope';

interface Facts {
  span: Span;
  rows: UsageRow[];
  agents: Map<string, SeenAgent>;
  unserved: { teamId: string; unserved: number }[];
  teamName: (teamId: string) => string;
}

/** The findings that the caller may know of, at most `limit` of each kind. */
export async function gatherFindings(
  caller: Caller,
  { span, rows, agents, unserved, teamName }: Facts,
  limit: number,
): Promise<Finding[]> {
  const { principal } = caller;
  const registry = await registryView(caller.platform);
  const skillsOf = groupBy([...registry.listed.values()], 'agentId');
  const rowsOf = groupBy(rows, 'agentId');
  const used = [...agents.values()]
    .map((agent) => ({ ...agent, ...figuresOf(rowsOf.get(agent.id) ?? []) }))
    .sort(byCalls);

  // Low adoption is claimed only of agents whose whole use the caller sees.
  const { teamId } = ownTeams(caller);
  const idle = await seenAgents(
    caller,
    {
      id: { notIn: [...agents.keys()] },
      teamId: teamId && { in: teamId },
      versions: { some: { status: 'active' } },
    },
    limit,
  );
  const typical = typicalCalls(used);
  const low = [...used.toReversed().filter((agent) => seesTeam(principal, agent.teamId)), ...idle].flatMap(
    (agent) =>
      lowAdoptionFinding(
        agentFacts(agent, rowsOf.get(agent.id) ?? [], skillsOf.get(agent.id) ?? [], span),
        typical,
      ),
  );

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
      [...groupBy(unserved, 'teamId')].map(([id, runs]) => ({
        name: teamName(id),
        unserved: runs.reduce((sum, run) => sum + run.unserved, 0),
      })),
      used.map((agent) => ({
        ...agent,
        nearMisses: totalOf((rowsOf.get(agent.id) ?? []).filter((row) => seesTeam(principal, row.teamId)))
          .nearMisses,
      })),
    ),
    ...low.slice(0, limit),
    ...duplicates.map(([a, b]) => duplicateFinding(offer(a), offer(b))),
    ...used
      .filter(({ id }) => !lowIds.has(id))
      .flatMap(sharedFinding)
      .slice(0, limit),
  ];
}
