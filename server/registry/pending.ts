import { z } from 'zod';
import type { Caller } from '../access/caller';
import { command } from '../access/command';
import { cardSchema } from '../a2a/card';
import { diffCards, type Change } from '../a2a/card-diff';
import { notFound, Refusal } from '../domain/errors';
import { canonicalJson, sha256 } from '../evidence/digest';
import { asJson } from '../platform/database';
import { Prisma, type AgentVersion } from '../platform/generated/client';
import type { Tx } from '../platform/transaction';
import { cardSettingsSchema } from './inputs';
import { agentStream, lockManagedAgent } from './ownership';
import { dropFormerEndpoint, saveVersion } from './save-version';
import { tellOwner } from './tell-owner';
import { trustOf } from './trust';

/** A card that waits for the owner. Until they accept it, calls go on as the accepted card describes. */
export const pendingSchema = z.object({
  card: cardSchema,
  cardUrl: z.string().nullable(),
  warnings: z.array(z.string()),
  /** Set when the agent brought the change itself. */
  announced: z.object({ endpoint: z.string(), keyId: z.string(), keyName: z.string() }).nullable(),
});
export type Pending = z.infer<typeof pendingSchema>;

export const pendingIn = (version: Pick<AgentVersion, 'pending'>): Pending | null =>
  pendingSchema.nullable().parse(version.pending);

/** Replicas that announce one change from their own addresses must not keep replacing it under the owner. */
export function pendingDigest({ card, announced }: Pending): string {
  return sha256(
    canonicalJson(announced ? { card: { ...card, endpoint: null }, keyId: announced.keyId } : { card }),
  );
}

export function changesIn(version: Pick<AgentVersion, 'card'>, { card, announced }: Pending): Change[] {
  const changes = diffCards(cardSchema.parse(version.card), card);
  if (!announced) return changes;
  return [
    { kind: 'endpoint', subject: 'Instance that announced it', before: null, after: announced.endpoint },
    { kind: 'key', subject: 'Registration key', before: null, after: announced.keyName },
    ...changes.filter(({ subject }) => subject !== 'Endpoint'),
  ];
}

/** Holds a change for the owner. False when it already waits, or was turned down. */
export async function holdChange(tx: Tx, version: AgentVersion, pending: Pending): Promise<boolean> {
  const digest = pendingDigest(pending);
  const waiting = pendingIn(version);
  if (digest === version.declinedDigest || (waiting && digest === pendingDigest(waiting))) return false;
  await tx.db.agentVersion.update({ where: { id: version.id }, data: { pending: asJson(pending) } });
  if (!waiting) await tellOwner(tx, version.agentId, 'agent_changed');
  return true;
}

export const changeDecisionSchema = z.strictObject({
  ...cardSettingsSchema.shape,
  id: z.uuid(),
  versionId: z.uuid(),
  digest: z.string().describe('Of the change that was shown'),
  decision: z.enum(['accept', 'decline']),
});

export function decideChange(
  caller: Caller,
  input: z.infer<typeof changeDecisionSchema>,
): Promise<{ id: string }> {
  const { id, versionId, digest } = input;
  return command(caller, 'agents.manage', async (tx) => {
    const agent = await lockManagedAgent(tx, caller, id);
    const version = await tx.db.agentVersion.findFirst({
      where: { id: versionId, agentId: id },
      include: { instances: { orderBy: { id: 'asc' } } },
    });
    if (!version) throw notFound('version');
    const pending = pendingIn(version);
    if (!pending || pendingDigest(pending) !== digest)
      throw new Refusal('conflict', 'The change is no longer the one that you saw. Look at it again.');
    const declinedDigest = input.decision === 'decline' ? digest : null;
    await tx.db.agentVersion.update({
      where: { id: versionId },
      data: { pending: Prisma.DbNull, declinedDigest },
    });
    if (declinedDigest) {
      const event = await tx.record(agentStream(id), {
        type: 'agent.change_declined',
        data: { versionId, digest },
      });
      return { result: { id }, event };
    }

    const { card, announced } = pending;
    const trust = await trustOf(tx.db, agent.teamId);
    if (trust.requireSignatures && !trust.keys.some((key) => key.thumbprint === card.signedBy?.thumbprint))
      throw new Refusal('invalid', 'The team requires a card that is signed with a pinned key.');
    // An endpoint that the owner overrode stays as it is. The one that the card supplied moves with the card.
    const former = cardSchema.parse(version.card).endpoint;
    const endpoints = announced
      ? [announced.endpoint]
      : version.instances.map(({ endpoint }) =>
          endpoint === former ? (card.endpoint ?? endpoint) : endpoint,
        );
    await dropFormerEndpoint(tx, id, pending, endpoints);
    const serverless = version.instances.some((instance) => instance.serverless) || undefined;
    const saved = await saveVersion(tx, id, { ...pending, endpoints, serverless, settings: input });
    const { name, description } = card;
    await tx.db.agent.update({ where: { id }, data: { name, description, announcerId: announced?.keyId } });
    const event = await tx.record(agentStream(id), {
      type: 'agent.change_accepted',
      data: { ...saved, digest },
    });
    return { result: { id }, event };
  });
}
