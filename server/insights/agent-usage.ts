import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { notFound } from '../domain/errors';
import { groupBy } from '../domain/group-by';
import { registryView } from '../registry/view';
import { byCalls, figuresOf, figuresSchema, seriesSchema, totalOf } from './figures';
import { findingSchema, lowAdoptionFinding, sharedFinding } from './findings';
import { teamNames, workflowNames } from './names';
import { rangeSchema, resolveRange, type RangeQuery } from './range';
import { readSeries } from './read-usage';
import { USAGE, sum } from './rollups';
import { agentFacts, seenAgents, seesTeam, seesUse, typicalCalls } from './scope';

const TOP_WORKFLOWS = 5;

export const agentUsageSchema = z.object({
  range: rangeSchema,
  totals: figuresSchema.extend({ found: z.number(), picked: z.number() }),
  previous: figuresSchema,
  series: seriesSchema,
  /** Teams whose use the caller may not know of share one row, which has no id. */
  byTeam: z.array(figuresSchema.extend({ id: z.string().nullable(), name: z.string() })),
  workflows: z.array(z.object({ shape: z.string(), name: z.string(), calls: z.number() })),
  findings: z.array(findingSchema),
});
export type AgentUsage = z.infer<typeof agentUsageSchema>;

/** Whoever can see an agent can see how much it is used. By whom, and for what, depends on their role. */
export async function readAgentUsage(
  caller: Caller,
  { id, ...query }: RangeQuery & { id: string },
): Promise<AgentUsage> {
  demand(caller, 'agents.read');
  const { platform, principal } = caller;
  const { range, span, previousSpan, periodSpans } = resolveRange(query, Date.now());
  const [agent] = await seenAgents(caller, { id });
  if (!agent) throw notFound('agent');

  const [both, seriesOf, peers, registry, teamName] = await Promise.all([
    sum(platform, USAGE, {
      spans: [span, previousSpan],
      by: USAGE.keys,
      measures: USAGE.measures,
      where: { agentId: [id] },
    }),
    readSeries(platform, {}, [id], periodSpans),
    sum(platform, USAGE, { spans: [span], by: ['agentId'], measures: ['calls'] }),
    registryView(platform),
    teamNames(platform),
  ]);
  const rows = both.filter((row) => row.span === 0);
  const seen = rows.filter((row) => seesUse(principal, agent, row.teamId));
  const unseen = rows.filter((row) => !seesUse(principal, agent, row.teamId));

  const workflows = [...groupBy(seen, (row) => row.shape)]
    .map(([shape, use]) => ({ shape, calls: totalOf(use).calls }))
    .filter(({ calls }) => calls > 0)
    .sort((a, b) => b.calls - a.calls || a.shape.localeCompare(b.shape))
    .slice(0, TOP_WORKFLOWS);
  const nameOf = await workflowNames(
    caller,
    workflows.map(({ shape }) => shape),
  );
  const skills = [...registry.listed.values()].filter((skill) => skill.agentId === id);
  const { found, picked } = totalOf(rows);
  const low = lowAdoptionFinding(agentFacts(agent, totalOf(rows), skills, span), typicalCalls(peers));
  const findings = low.length > 0 ? low : sharedFinding({ ...agent, ...figuresOf(rows) });
  return {
    range,
    totals: { ...figuresOf(rows), found, picked },
    previous: figuresOf(both.filter((row) => row.span === 1)),
    series: seriesOf(id),
    byTeam: [
      ...[...groupBy(seen, (row) => row.teamId)]
        .map(([teamId, use]) => ({ id: teamId, name: teamName(teamId), ...figuresOf(use) }))
        .sort(byCalls),
      { id: null, name: seen.length > 0 ? 'Other teams' : 'All teams', ...figuresOf(unseen) },
    ].filter(({ calls }) => calls > 0),
    workflows: workflows.map((workflow) => ({ ...workflow, name: nameOf(workflow.shape) })),
    findings: seesTeam(principal, agent.teamId) ? findings : [],
  };
}
