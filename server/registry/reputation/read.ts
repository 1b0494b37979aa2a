import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { visibleAgents } from '../../access/visibility';
import { notFound } from '../../domain/errors';
import { toUsd } from '../../domain/money';
import { NEWCOMER_CALLS } from '../discovery/rank';
import { reputationSchema } from './score';
import { reputationView } from './view';

export const skillReputationSchema = reputationSchema.omit({ meanCostMicros: true }).extend({
  capabilityId: z.string(),
  skillId: z.string(),
  skillName: z.string(),
  version: z.string(),
  meanCostUsd: z.number().nullable(),
  newcomer: z.boolean(),
});

/** The reputation of each skill of each version that is not retired, newest version first. */
export async function agentReputation(
  caller: Caller,
  id: string,
): Promise<z.infer<typeof skillReputationSchema>[]> {
  demand(caller, 'agents.read');
  const agent = await caller.platform.db.agent.findFirst({
    where: { AND: [{ id }, visibleAgents(caller.principal)] },
    select: {
      capabilities: {
        where: { version: { status: { not: 'retired' } } },
        orderBy: [{ version: { createdAt: 'desc' } }, { name: 'asc' }],
        select: { id: true, key: true, name: true, version: { select: { version: true } } },
      },
    },
  });
  if (!agent) throw notFound('agent');
  const reputationOf = await reputationView(caller.platform);
  return agent.capabilities.map((skill) => {
    const { meanCostMicros, ...reputation } = reputationOf(skill.id);
    return {
      ...reputation,
      capabilityId: skill.id,
      skillId: skill.key,
      skillName: skill.name,
      version: skill.version.version,
      meanCostUsd: meanCostMicros === null ? null : toUsd(meanCostMicros),
      newcomer: reputation.samples < NEWCOMER_CALLS,
    };
  });
}
