import { z } from 'zod';
import { cardSchema } from '../../a2a/card';
import { diffCards, type Change } from '../../a2a/card-diff';
import { canonicalJson, sha256 } from '../../evidence/digest';
import { asJson } from '../../platform/database';
import type { AgentVersion } from '../../platform/generated/client';
import type { Tx } from '../../platform/transaction';
import { tellOwner } from '../tell-owner';

/** A card that waits for the owner. Until they accept it, calls go on as the accepted card describes. */
const pendingSchema = z.object({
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
