import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { cardSchema } from '../../a2a/card';
import { diffCards } from '../../a2a/card-diff';
import { Refusal } from '../../domain/errors';
import { actorOf } from '../../domain/event';
import { SYSTEM } from '../../domain/principal';
import { appendIn } from '../../evidence/append';
import { asJson } from '../../platform/database';
import { Prisma } from '../../platform/generated/client';
import type { Platform } from '../../platform/platform';
import { repeat } from '../../platform/repeat';
import { transaction, type Tx } from '../../platform/transaction';
import { obtainCard, type ObtainedCard } from './obtain';
import { agentStream, lockAgent, managedAgent } from '../ownership';
import { holdChange, pendingDigest, pendingIn } from './pending';
import { cardDigest } from './save-version';
import { registrySettings } from '../settings';

const TICK_MS = 10_000;
const BATCH = 16;

export const refreshOutcomeSchema = z.enum(['unchanged', 'updated', 'waiting', 'declined', 'failed']);
type Outcome = z.infer<typeof refreshOutcomeSchema>;

async function takeIn(tx: Tx, agentId: string, versionId: string, fresh: ObtainedCard): Promise<Outcome> {
  await lockAgent(tx, agentId);
  const version = await tx.db.agentVersion.findUniqueOrThrow({ where: { id: versionId } });
  const changes = diffCards(cardSchema.parse(version.card), fresh.card);
  const record = (type: string, digest: string): Promise<unknown> =>
    appendIn(tx, agentStream(agentId), { type, data: { versionId, digest } }, actorOf(SYSTEM));

  if (changes.some(({ kind }) => kind !== 'description')) {
    const pending = { ...fresh, announced: null };
    if (await holdChange(tx, version, pending)) await record('agent.change_found', pendingDigest(pending));
    return pendingDigest(pending) === version.declinedDigest ? 'declined' : 'waiting';
  }
  // The card has gone back to what was accepted.
  if (pendingIn(version)?.announced === null)
    await tx.db.agentVersion.update({ where: { id: versionId }, data: { pending: Prisma.DbNull } });
  if (changes.length === 0) return 'unchanged';
  const { card, warnings } = fresh;
  await tx.db.agentVersion.update({ where: { id: versionId }, data: { card: asJson(card), warnings } });
  await tx.db.agent.update({
    where: { id: agentId },
    data: { name: card.name, description: card.description },
  });
  await tx.db.instance.updateMany({
    where: { versionId },
    data: { streaming: card.streaming, push: card.push },
  });
  await record('agent.reworded', cardDigest(card));
  return 'updated';
}

/** Reads a version's card again. What only describes the agent applies at once; all else waits for the owner. */
async function refreshVersion(platform: Platform, versionId: string): Promise<Outcome> {
  const { agent, cardUrl, card, instances, pending } = await platform.db.agentVersion.findUniqueOrThrow({
    where: { id: versionId },
    include: { agent: { include: { credentials: true } }, instances: { take: 1 } },
  });
  if (!cardUrl) return 'unchanged';
  const accepted = cardSchema.parse(card);
  const endpoint = accepted.endpoint ? undefined : instances[0]?.endpoint;
  const note = (refreshError: string | null): Promise<unknown> =>
    platform.db.agentVersion.update({
      where: { id: versionId },
      data: { refreshError, refreshedAt: new Date() },
    });
  try {
    const fresh = await obtainCard(platform, agent.teamId, { cardUrl, endpoint }, agent.credentials);
    await note(null);
    if (!pending && diffCards(accepted, fresh.card).length === 0) return 'unchanged';
    return await transaction(platform, (tx) => takeIn(tx, agent.id, versionId, fresh));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await note(error.message);
    return 'failed';
  }
}

const REFRESHED = {
  cardUrl: { not: null },
  status: { not: 'retired' },
} satisfies Prisma.AgentVersionWhereInput;

export async function refreshAgent(
  caller: Caller,
  id: string,
): Promise<{ versionId: string; outcome: Outcome }[]> {
  demand(caller, 'agents.manage');
  const { platform, principal } = caller;
  await managedAgent(platform.db, principal, id);
  const versions = await platform.db.agentVersion.findMany({
    where: { agentId: id, ...REFRESHED },
    select: { id: true },
  });
  if (versions.length === 0)
    throw new Refusal(
      'invalid',
      'This agent has no card address to read. Register its new card as a version.',
    );
  return Promise.all(
    versions.map(async ({ id: versionId }) => ({
      versionId,
      outcome: await refreshVersion(platform, versionId),
    })),
  );
}

/** Refreshes one batch of the cards that are due. Claiming them first lets workers share the work. */
export async function refreshDueCards(platform: Platform): Promise<number> {
  const due = await platform.db.$queryRaw<{ id: string }[]>`
    UPDATE "AgentVersion" SET "refreshedAt" = now() WHERE id IN (
      SELECT id FROM "AgentVersion"
      WHERE "cardUrl" IS NOT NULL AND status <> 'retired'
        AND "refreshedAt" < now() - make_interval(secs => ${registrySettings(platform).refreshSeconds})
      ORDER BY "refreshedAt" LIMIT ${BATCH} FOR UPDATE SKIP LOCKED
    ) RETURNING id`;
  await Promise.all(due.map(({ id }) => refreshVersion(platform, id)));
  return due.length;
}

export function startCardRefresh(platform: Platform): void {
  const tickMs = Math.min(TICK_MS, registrySettings(platform).refreshSeconds * 500);
  const again = repeat(platform, 'card refresh', tickMs, async () => {
    if ((await refreshDueCards(platform)) === BATCH) again();
  });
}
