import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { visibleAgents } from '../../access/visibility';
import { notFound } from '../../domain/errors';
import { plainText } from '../../domain/json';
import { changeAgent } from './agent';

export const agentIdentitySchema = z.strictObject({
  id: z.uuid(),
  identityToken: z.boolean().describe('Whether each call carries a token that names the run’s principal'),
  tokenAudiences: z.array(plainText(500).min(1)).max(50).default([]).describe('What it may be exchanged for'),
});
type AgentIdentity = z.infer<typeof agentIdentitySchema>;

export async function getAgentIdentity(caller: Caller, id: string): Promise<AgentIdentity> {
  demand(caller, 'agents.manage');
  const agent = await caller.platform.db.agent.findFirst({
    where: { AND: [{ id }, visibleAgents(caller.principal)] },
    select: { id: true, identityToken: true, tokenAudiences: true },
  });
  if (!agent) throw notFound('agent');
  return agent;
}

/** For admins alone: an owner who could name any audience could act as their agent's users anywhere. */
export async function setAgentIdentity(
  caller: Caller,
  { id, ...data }: AgentIdentity,
): Promise<{ id: string }> {
  demand(caller, 'access.manage');
  return changeAgent(caller, id, async (tx) => {
    await tx.db.agent.update({ where: { id }, data });
    return { type: 'agent.identity_set', data };
  });
}
