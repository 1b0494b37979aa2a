import { z } from 'zod';
import { countOf } from '../domain/words';
import type { Figures } from './figures';
import type { Usage } from './rollups';

export const findingSchema = z.object({
  kind: z.enum(['shared', 'low_adoption', 'duplicate', 'unserved']),
  title: z.string(),
  detail: z.string(),
  agents: z.array(z.object({ id: z.string(), name: z.string() })),
});
export type Finding = z.infer<typeof findingSchema>;

interface Named {
  id: string;
  name: string;
}

export interface AgentFacts extends Named {
  usage: Usage;
  /** It has been registered long enough for silence to mean something. */
  settled: boolean;
  /** Only some roles or teams may use it. */
  restricted: boolean;
  /** Its skills say too little for search to work with. */
  vague: boolean;
}

const SHARED_TEAMS = 3;
const ENOUGH_CHOICES = 10;
/** Above a newcomer's share, so that living on that alone counts as losing. */
const LOW_PICK_RATE = 0.2;
/** Below this, the typical agent is itself too little used to be compared with. */
const ENOUGH_CALLS = 10;

const named = ({ id, name }: Named): Named => ({ id, name });

export function sharedFinding(agent: Named & Figures): Finding[] {
  if (agent.teams < SHARED_TEAMS) return [];
  return [
    {
      kind: 'shared',
      title: `${agent.name} is shared infrastructure`,
      detail: `${countOf(agent.teams, 'team')} made ${countOf(agent.calls, 'call')} to it in ${countOf(agent.workflows, 'workflow')}. An outage or a change would reach them all.`,
      agents: [named(agent)],
    },
  ];
}

function whyItLoses({ found, picked, lostOnReliability, lostOnPrice, lostOnHealth }: Usage): string {
  const causes: [number, string][] = [
    [0, 'ties with an agent that was there first. Set it apart by price, or retire it'],
    [lostOnReliability, 'loses on reliability. Another agent with the same skill has the better record'],
    [lostOnPrice, 'loses on price. Another agent’s price suits these runs’ budgets and priority better'],
    [lostOnHealth, 'loses on health. It was degraded when it was wanted'],
  ];
  const [, cause] = causes.reduce((most, next) => (next[0] > most[0] ? next : most));
  return `Found ${countOf(found, 'time')}, picked ${picked.toLocaleString('en-US')}: ${cause}.`;
}

function whyItIsNotFound({ usage, vague, restricted }: AgentFacts): string {
  const cause = vague
    ? 'Its description is probably too vague to be found. Say what it does, and add example requests.'
    : usage.nearMisses >= 3
      ? `It came closest to ${countOf(usage.nearMisses, 'request')} that nobody served. If it can do those, say so in its description.`
      : restricted
        ? 'Only some roles or teams may use it, which is the likely cause.'
        : 'Few requests ask for what it does.';
  return `${usage.calls === 0 ? 'Never called' : `Called ${countOf(usage.calls, 'time')}`} in this period. ${cause}`;
}

/** `typicalCalls` is the median over the agents that were called at all. */
export function lowAdoptionFinding(agent: AgentFacts, typicalCalls: number): Finding[] {
  const { found, picked, calls } = agent.usage;
  const loses = found >= ENOUGH_CHOICES && picked < LOW_PICK_RATE * found;
  const unfound = agent.settled && typicalCalls >= ENOUGH_CALLS && calls <= 0.15 * typicalCalls;
  if (!loses && !unfound) return [];
  return [
    {
      kind: 'low_adoption',
      title: `${agent.name} is ${loses ? 'rarely picked' : 'little used'}`,
      detail: loses ? whyItLoses(agent.usage) : whyItIsNotFound(agent),
      agents: [named(agent)],
    },
  ];
}

type Offer = Named & { teamName: string; skillName: string };

export function duplicateFinding(a: Offer, b: Offer): Finding {
  return {
    kind: 'duplicate',
    title: `${a.name} and ${b.name} overlap`,
    detail: `“${a.skillName}” (${a.teamName}) and “${b.skillName}” (${b.teamName}) do much the same thing. One may be enough.`,
    agents: [named(a), named(b)],
  };
}

export function unservedFinding(
  teams: { name: string; unserved: number }[],
  closest: (Named & { nearMisses: number })[],
): Finding[] {
  const total = teams.reduce((sum, team) => sum + team.unserved, 0);
  const [most] = teams.toSorted((a, b) => b.unserved - a.unserved);
  if (!most || total === 0) return [];
  const [nearest] = closest
    .filter((agent) => agent.nearMisses > 0)
    .sort((a, b) => b.nearMisses - a.nearMisses);
  const share =
    most.unserved === total ? (total === 1 ? 'It' : 'All') : most.unserved.toLocaleString('en-US');
  return [
    {
      kind: 'unserved',
      title: `Nobody could serve ${countOf(total, 'request')}`,
      detail: `${share} came from ${most.name}. ${nearest ? `${nearest.name} came closest ${countOf(nearest.nearMisses, 'time')}.` : 'No agent came close.'} These show which agent to build next.`,
      agents: nearest ? [named(nearest)] : [],
    },
  ];
}
