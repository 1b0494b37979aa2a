import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { command } from '../../access/command';
import { cardSchema } from '../../a2a/card';
import { Refusal, notFound } from '../../domain/errors';
import { Prisma } from '../../platform/generated/client';
import { cardSettingsSchema } from '../inputs';
import { agentStream, lockManagedAgent } from '../ownership';
import { pendingDigest, pendingIn } from './pending';
import { dropFormerEndpoint, saveVersion } from './save-version';
import { trustOf } from '../change/trust';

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
