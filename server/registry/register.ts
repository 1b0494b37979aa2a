import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { command } from '../access/command';
import { cardSchema } from '../a2a/card';
import type { Agent } from '../platform/generated/client';
import { lockName, type Tx } from '../platform/transaction';
import { storeCredential } from './credentials';
import type { Registration } from './inputs';
import { obtainCard, originGivenFor, type ObtainedCard } from './obtain-card';
import {
  actingTeam,
  agentStream,
  lockAgent,
  lockManagedAgent,
  managedAgent,
  requireTeams,
} from './ownership';
import { saveVersion } from './save-version';

export const registeredSchema = z.object({
  id: z.string(),
  versionId: z.string(),
  warnings: z.array(z.string()),
});
export type Registered = z.infer<typeof registeredSchema>;

/** Registering the same card again updates the agent, so a deploy script can do it every time. */
async function findSame(
  tx: Tx,
  teamId: string,
  { card, cardUrl }: ObtainedCard,
  endpoint: string,
): Promise<Agent | null> {
  await lockName(tx, `agent-name:${teamId}:${card.name}`);
  const samePlace = [{ instances: { some: { endpoint } } }, ...(cardUrl ? [{ cardUrl }] : [])];
  return tx.db.agent.findFirst({ where: { teamId, name: card.name, versions: { some: { OR: samePlace } } } });
}

export function endpointOf(obtained: ObtainedCard, override: string | undefined): string {
  // `readCard` leaves the endpoint null only when it is told that there is an override.
  return z.string().parse(override ?? obtained.card.endpoint);
}

/** The card at an address has moved on from the endpoint that it used to name. */
export async function dropFormerEndpoint(
  tx: Tx,
  agentId: string,
  { card, cardUrl }: ObtainedCard,
  kept: string[],
): Promise<void> {
  if (!cardUrl) return;
  const version = await tx.db.agentVersion.findFirst({ where: { agentId, cardUrl } });
  const former = cardSchema.safeParse(version?.card).data?.endpoint;
  if (version && former && former !== card.endpoint && !kept.includes(former))
    await tx.db.instance.deleteMany({ where: { versionId: version.id, endpoint: former } });
}

export async function registerAgent(caller: Caller, input: Registration): Promise<Registered> {
  demand(caller, 'agents.manage');
  const { platform, principal } = caller;
  const named = input.agentId ? await managedAgent(platform.db, principal, input.agentId) : null;
  const teamId = named?.teamId ?? (await actingTeam(platform.db, principal, input.teamId));
  const stored = named ? await platform.db.credential.findMany({ where: { agentId: named.id } }) : [];
  const obtained = await obtainCard(platform, teamId, input, stored);
  const endpoint = endpointOf(obtained, input.endpoint);
  const endpoints = [endpoint, ...(input.instances ?? [])];

  return command(caller, 'agents.manage', async (tx) => {
    await requireTeams(tx.db, input.permittedTeamIds);
    const existing = named
      ? await lockManagedAgent(tx, caller, named.id)
      : await findSame(tx, teamId, obtained, endpoint);
    const { permittedRoles, permittedTeamIds, dataDomains, credential } = input;
    const { name, description } = obtained.card;
    const columns = { name, description, permittedRoles, permittedTeamIds, dataDomains };
    const ownerId = principal.onBehalfOfId ?? principal.id;
    const { id } =
      existing ?? (await tx.db.agent.create({ data: { ...columns, teamId, ownerId, createdAt: tx.now } }));
    await lockAgent(tx, id);
    if (existing) {
      await tx.db.agent.update({ where: { id }, data: columns });
      await dropFormerEndpoint(tx, id, obtained, endpoints);
    }

    const saved = await saveVersion(tx, id, {
      ...obtained,
      endpoints,
      serverless: input.serverless,
      settings: input,
    });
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
