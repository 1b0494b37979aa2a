import type { Caller } from '../access/caller';
import { demandTeams } from '../access/teams';
import { managedAgents, visibleAgents } from '../access/visibility';
import { notFound, Refusal } from '../domain/errors';
import type { Principal } from '../domain/principal';
import { can } from '../domain/roles';
import type { Db } from '../platform/database';
import type { Agent, Prisma } from '../platform/generated/client';
import { lockName, type Tx } from '../platform/transaction';

export const agentStream = (id: string): string => `agent:${id}`;

/** Every writer of an agent's rows takes this first, so that they cannot deadlock on its triggers. */
export async function lockAgent(tx: Tx, id: string): Promise<void> {
  await lockName(tx, agentStream(id));
  tx.hint('registry', id);
}

/** Held while deciding whether a card is a new agent, so that two copies of it do not both become one. */
export function lockAgentName(tx: Tx, teamId: string, name: string): Promise<void> {
  return lockName(tx, `agent-name:${teamId}:${name}`);
}

/** The agents for whose instances a principal may speak: those it manages, and those it announced. */
export function spokenForAgents(principal: Principal): Prisma.AgentWhereInput {
  return can(principal, 'agents.manage') ? managedAgents(principal) : { announcerId: principal.id };
}

export async function managedAgent(db: Db, principal: Principal, id: string): Promise<Agent> {
  const agent = await db.agent.findFirst({ where: { id, ...managedAgents(principal) } });
  if (agent) return agent;
  if (await db.agent.count({ where: { id, ...visibleAgents(principal) } }))
    throw new Refusal('forbidden', 'Only an owner in the agent’s team can do this.');
  throw notFound('agent');
}

export async function lockManagedAgent(tx: Tx, { principal }: Caller, id: string): Promise<Agent> {
  await lockAgent(tx, id);
  return managedAgent(tx.db, principal, id);
}

/** The team for which the caller acts: the one it names, or its own. */
export async function actingTeam(db: Db, principal: Principal, asked: string | undefined): Promise<string> {
  const teamId = asked ?? principal.teamId;
  if (!principal.teamIds.includes(teamId) && !can(principal, 'agents.manage_all'))
    throw new Refusal('forbidden', 'You are not in that team.');
  await demandTeams(db, [teamId]);
  return teamId;
}
