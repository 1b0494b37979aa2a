import { z } from 'zod';
import { Refusal, notFound } from '../../domain/errors';
import type { Principal } from '../../domain/principal';
import { can } from '../../domain/roles';
import type { Db } from '../../platform/database';
import type { Document } from '../../platform/generated/client';
import { lockName, type Tx } from '../../platform/transaction';

export const documentStream = (key: string): string => `document:${key}`;

/** Changes take turns, so that ids commit in order and no two documents come to supersede each other. */
export const lockCorpus = (tx: Tx): Promise<void> => lockName(tx, 'corpus');

export async function findDocument(db: Db, key: string): Promise<Document> {
  const document = await db.document.findUnique({ where: { key } });
  if (!document) throw notFound('document');
  return document;
}

export function mayManage(
  principal: Principal,
  { ownerId, teamId }: Pick<Document, 'ownerId' | 'teamId'>,
): boolean {
  if (can(principal, 'knowledge.govern')) return true;
  return (
    can(principal, 'knowledge.manage') && (ownerId === principal.id || principal.teamIds.includes(teamId))
  );
}

/** Withdrawal is containment, so whoever may stop an agent may also withdraw any document. */
export const mayWithdraw = (principal: Principal, document: Document): boolean =>
  can(principal, 'stops.manage') || mayManage(principal, document);

export function demandManaged(principal: Principal, document: Document): void {
  if (!mayManage(principal, document))
    throw new Refusal('forbidden', `“${document.key}” belongs to another team.`);
}

/** Those who can act on a reminder. */
export const POSSIBLE_OWNERS = {
  kind: 'person' as const,
  disabledAt: null,
  roles: { hasSome: ['admin', 'owner', 'lead'] },
};

export async function ownerNamed(db: Db, name: string): Promise<{ ownerId: string; teamId: string }> {
  const named = z.uuid().safeParse(name).success ? { id: name } : { email: name.toLowerCase() };
  const owner = await db.principal.findFirst({ where: { ...named, ...POSSIBLE_OWNERS } });
  if (!owner)
    throw new Refusal(
      'invalid',
      `The owner “${name}” is not the e-mail address of an admin, an agent owner or a team lead.`,
    );
  return { ownerId: owner.id, teamId: owner.teamId };
}
