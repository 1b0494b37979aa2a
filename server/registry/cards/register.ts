import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command } from '../../access/command';
import { demandTeams } from '../../access/teams';
import type { Db } from '../../platform/database';
import type { Agent } from '../../platform/generated/client';
import { storeCredential } from '../credentials';
import type { CardSource, Registration } from '../inputs';
import { endpointOf, obtainCard, originGivenFor, type ObtainedCard } from './obtain';
import { actingTeam, agentStream, lockAgent, lockAgentName, managedAgent } from '../ownership';
import { dropFormerEndpoint, saveVersion } from './save-version';

export const registeredSchema = z.object({
  id: z.string(),
  versionId: z.string(),
  warnings: z.array(z.string()),
});
export type Registered = z.infer<typeof registeredSchema>;

/** Registering the same card again updates the agent, so a deploy script can do it every time. */
export function findSame(
  db: Db,
  teamId: string,
  { card, cardUrl }: ObtainedCard,
  endpoint: string,
): Promise<Agent | null> {
  const samePlace = [{ instances: { some: { endpoint } } }, ...(cardUrl ? [{ cardUrl }] : [])];
  return db.agent.findFirst({ where: { teamId, name: card.name, versions: { some: { OR: samePlace } } } });
}

/** Settles whom the card is for, and gets it. */
export async function prepareCard(
  { platform, principal }: Caller,
  source: CardSource,
): Promise<{ named: Agent | null; teamId: string; obtained: ObtainedCard }> {
  const { db } = platform;
  const named = source.agentId ? await managedAgent(db, principal, source.agentId) : null;
  const teamId = named?.teamId ?? (await actingTeam(db, principal, source.teamId));
  const agent = named ? { id: named.id } : { teamId, versions: { some: { cardUrl: source.cardUrl ?? '' } } };
  const stored = await db.credential.findMany({ where: { agent } });
  return { named, teamId, obtained: await obtainCard(platform, teamId, source, stored) };
}

export async function registerAgent(caller: Caller, input: Registration): Promise<Registered> {
  demand(caller, 'agents.manage');
  const { principal } = caller;
  const { named, teamId, obtained } = await prepareCard(caller, input);
  const endpoint = endpointOf(obtained, input.endpoint);
  const endpoints = [endpoint, ...(input.instances ?? [])];
  const { permittedRoles, permittedTeamIds, dataDomains, credential, serverless } = input;
  const { name, description } = obtained.card;

  return command(caller, 'agents.manage', async (tx) => {
    await demandTeams(tx.db, permittedTeamIds);
    await lockAgentName(tx, teamId, name);
    const existing = named ?? (await findSame(tx.db, teamId, obtained, endpoint));
    const columns = { name, description, permittedRoles, permittedTeamIds, dataDomains };
    const ownerId = principal.onBehalfOfId ?? principal.id;
    const { id } =
      existing ?? (await tx.db.agent.create({ data: { ...columns, teamId, ownerId, createdAt: tx.now } }));
    await lockAgent(tx, id);
    if (existing) {
      await managedAgent(tx.db, principal, id);
      await tx.db.agent.update({ where: { id }, data: columns });
      await dropFormerEndpoint(tx, id, obtained, endpoints);
    }

    const saved = await saveVersion(tx, id, { ...obtained, endpoints, serverless, settings: input });
    const warnings = [...obtained.warnings];
    const origin = originGivenFor(input) ?? new URL(endpoint).origin;
    const credentialId = credential ? await storeCredential(tx, id, origin, credential) : null;
    if (credential && endpoints.some((url) => new URL(url).origin !== origin))
      warnings.push(`The credential is sent only to ${origin}. An endpoint elsewhere needs one of its own.`);

    const type = existing ? 'agent.reregistered' : 'agent.registered';
    const data = { ...saved, teamId, credentialId, permittedRoles, permittedTeamIds, dataDomains };
    return {
      result: { id, versionId: saved.versionId, warnings },
      event: await tx.record(agentStream(id), { type, data }),
    };
  });
}
