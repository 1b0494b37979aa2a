import type { Caller } from '../access/caller';
import { can } from '../domain/roles';
import type { Span } from './buckets';
import { groupBy, seriesOf, type Series, type UsageRow } from './figures';
import { USAGE, sum } from './rollups';
import { seenAgents, seesUse, type SeenAgent } from './scope';

export interface SeenUsage {
  /** For each span asked for. */
  rows: UsageRow[][];
  /** Every agent in those rows. */
  agents: Map<string, SeenAgent>;
}

/** The use that the caller may know of. Screens and exports both read it here. */
export async function readUsage(caller: Caller, spans: Span[]): Promise<SeenUsage> {
  const all = await sum(caller.platform, USAGE, { spans, by: USAGE.keys, measures: USAGE.measures });
  const seen = await seenAgents(caller, { id: { in: [...new Set(all.map((row) => row.agentId))] } });
  const visible = new Map(seen.map((agent) => [agent.id, agent]));
  const rows = all.filter((row) => {
    const agent = visible.get(row.agentId);
    return agent && seesUse(caller.principal, agent, row.teamId);
  });
  const [bySpan, used] = [groupBy(rows, 'span'), new Set(rows.map((row) => row.agentId))];
  return {
    rows: spans.map((_, span) => bySpan.get(span) ?? []),
    agents: new Map([...visible].filter(([id]) => used.has(id))),
  };
}

/** The same use of these agents, period by period. */
export async function readSeries(
  { platform, principal }: Caller,
  agents: SeenAgent[],
  spans: Span[],
): Promise<(agent: SeenAgent) => Series> {
  const rows = await sum(platform, USAGE, {
    spans,
    by: USAGE.keys,
    measures: ['calls'],
    where: { agentId: agents.map(({ id }) => id) },
  });
  const byAgent = groupBy(rows, 'agentId');
  return (agent) =>
    seriesOf(
      (byAgent.get(agent.id) ?? []).filter((row) => seesUse(principal, agent, row.teamId)),
      spans.length,
    );
}

/** Narrows a rollup of runs to the teams whose runs the caller may know of. */
export function ownTeams({ principal }: Caller): { teamId?: string[] } {
  return can(principal, 'runs.read_all')
    ? {}
    : { teamId: can(principal, 'runs.read_team') ? principal.teamIds : [] };
}
