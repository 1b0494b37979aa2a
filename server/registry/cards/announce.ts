import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command, type CommandTx, type Recorded } from '../../access/command';
import { loadPrincipal } from '../../access/principals';
import { cardSchema } from '../../a2a/card';
import { diffCards } from '../../a2a/card-diff';
import { Refusal } from '../../domain/errors';
import type { Principal } from '../../domain/principal';
import { can } from '../../domain/roles';
import type { Agent } from '../../platform/generated/client';
import { cardSourceSchema } from '../inputs';
import { endpointOf, obtainCard, demandReachable, type ObtainedCard } from './obtain';
import { actingTeam, agentStream, lockAgent, lockAgentName } from '../ownership';
import { holdChange, pendingDigest } from './pending';
import { addInstances, saveVersion } from './save-version';
import { trustOf } from '../change/trust';

/** An instance that has missed this many probes in a row makes way when another announces itself. */
const GONE_AFTER_PROBES = 20;

export const announcementSchema = z.strictObject({
  ...cardSourceSchema.pick({ cardUrl: true, card: true, endpoint: true }).shape,
  serverless: z.boolean().optional(),
});

export const announcedSchema = z.object({
  id: z.string(),
  status: z.enum(['registered', 'waiting', 'declined']),
  /** For heartbeats. Null until the owner has accepted the change. */
  instanceId: z.string().nullable(),
  warnings: z.array(z.string()),
});
type Announced = z.infer<typeof announcedSchema>;

/** A key never outranks its maker. */
async function demandStanding({ platform, principal }: Caller): Promise<void> {
  if (!principal.onBehalfOfId) return;
  const maker = await loadPrincipal(platform.db, principal.onBehalfOfId);
  if (!maker || !can(maker, 'agents.manage'))
    throw new Refusal('forbidden', 'The person who made this key no longer manages agents.');
  await actingTeam(platform.db, maker, principal.teamId);
}

type Arrival = ObtainedCard & { endpoints: [string]; serverless?: boolean };
type Outcome = { result: Announced; event: Recorded };

async function arrive(tx: CommandTx, key: Principal, arrival: Arrival): Promise<Outcome> {
  const { card, warnings } = arrival;
  const { teamId } = key;
  const owners = { teamId, ownerId: key.onBehalfOfId ?? key.id, announcerId: key.id };
  const { id } = await tx.db.agent.create({
    data: { name: card.name, description: card.description, ...owners, createdAt: tx.now },
  });
  await lockAgent(tx, id);
  const saved = await saveVersion(tx, id, { ...arrival, settings: {} });
  return {
    result: { id, status: 'registered', instanceId: saved.instanceIds[0] ?? null, warnings },
    event: await tx.record(agentStream(id), {
      type: 'agent.registered',
      data: { ...saved, teamId, announced: true },
    }),
  };
}

/** Another instance of a known agent joins at once only with the same card and the same key. */
async function rejoin(tx: CommandTx, key: Principal, agent: Agent, arrival: Arrival): Promise<Outcome> {
  const { id } = agent;
  const { card, cardUrl, warnings, endpoints } = arrival;
  await lockAgent(tx, id);
  const version =
    (await tx.db.agentVersion.findFirst({ where: { agentId: id, version: card.version } })) ??
    (await tx.db.agentVersion.findFirstOrThrow({ where: { agentId: id }, orderBy: { id: 'desc' } }));
  const versionId = version.id;
  if (version.version === card.version && version.status === 'retired')
    throw new Refusal('conflict', `Version ${card.version} of this agent has been retired.`);

  const accepted = { ...cardSchema.parse(version.card), endpoint: card.endpoint };
  if (agent.announcerId !== key.id || diffCards(accepted, card).some(({ kind }) => kind !== 'description')) {
    const pending = {
      card,
      cardUrl,
      warnings,
      announced: { endpoint: endpoints[0], keyId: key.id, keyName: key.name },
    };
    const digest = pendingDigest(pending);
    const type = (await holdChange(tx, version, pending)) ? 'agent.change_found' : 'agent.announced';
    return {
      result: {
        id,
        status: digest === version.declinedDigest ? 'declined' : 'waiting',
        instanceId: null,
        warnings,
      },
      event: await tx.record(agentStream(id), { type, data: { versionId, digest } }),
    };
  }
  const gone = { versionId, missedProbes: { gte: GONE_AFTER_PROBES }, endpoint: { notIn: endpoints } };
  const { count: dropped } = await tx.db.instance.deleteMany({ where: gone });
  const [instanceId = null] = await addInstances(tx, versionId, arrival);
  return {
    result: { id, status: 'registered', instanceId, warnings },
    event: await tx.record(agentStream(id), {
      type: 'agent.announced',
      data: { versionId, instanceId, dropped },
    }),
  };
}

/** Self-registration. The agent cannot classify itself: its skills are tier 3 until an owner says otherwise. */
export async function announceAgent(
  caller: Caller,
  input: z.infer<typeof announcementSchema>,
): Promise<Announced> {
  demand(caller, 'agents.announce');
  await demandStanding(caller);
  const { platform, principal } = caller;
  const { teamId } = principal;
  if (input.endpoint && (await trustOf(platform.db, teamId)).requireSignatures)
    throw new Refusal(
      'invalid',
      'The team requires signed cards, so the endpoint must be the one on the card.',
    );
  const obtained = await obtainCard(platform, teamId, input);
  const arrival: Arrival = {
    ...obtained,
    endpoints: [endpointOf(obtained, input.endpoint)],
    serverless: input.serverless,
  };
  demandReachable(platform, arrival.endpoints[0]);

  return command(caller, 'agents.announce', async (tx) => {
    const { name } = obtained.card;
    await lockAgentName(tx, teamId, name);
    const namesakes = await tx.db.agent.findMany({
      where: { teamId, name, kind: 'agent' },
      orderBy: { id: 'asc' },
    });
    const agent = namesakes.find(({ announcerId }) => announcerId === principal.id) ?? namesakes[0];
    return agent ? rejoin(tx, principal, agent, arrival) : arrive(tx, principal, arrival);
  });
}
