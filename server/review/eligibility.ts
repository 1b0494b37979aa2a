import type { Principal } from '../domain/principal';
import { can } from '../domain/roles';
import type { Prisma, Review } from '../platform/generated/client';
import { queueOf, type Queues } from './queues/configuration';

/** A principal, with what review knows of them. */
export interface Member extends Principal {
  skills: string[];
  awayUntil: Date | null;
  needsSecond: boolean;
}

type Placed = Pick<Review, 'queueKey' | 'teamId'>;
export type Guarded = Placed & Pick<Review, 'ownerId' | 'skills' | 'invitedIds' | 'passedIds' | 'escalated'>;

const isAdmin = ({ roles }: Principal): boolean => roles.includes('admin');

/** The person who answers for what a principal asks. A key's requests are its maker's. */
export function ownerOf({ id, kind, onBehalfOfId }: Principal): string {
  return (kind === 'key' && onBehalfOfId) || id;
}

export function inScope(principal: Principal, queues: Queues, { queueKey, teamId }: Placed): boolean {
  const { teamIds } = queueOf(queues, queueKey).body;
  return (
    isAdmin(principal) ||
    (teamIds.length > 0 ? teamIds : [teamId]).some((id) => principal.teamIds.includes(id))
  );
}

/** `inScope` as a query, for any table with a queue and a team. */
export function scopeWhere(
  principal: Principal,
  queues: Queues,
): { OR: { queueKey?: { in: string[] } | { not: string }; teamId?: { in: string[] } }[] } {
  if (isAdmin(principal)) return { OR: [{ queueKey: { not: '' } }] };
  const keysWhere = (test: (teamIds: string[]) => boolean): string[] =>
    [...queues.values()].filter(({ body }) => test(body.teamIds)).map(({ key }) => key);
  return {
    OR: [
      { queueKey: { in: keysWhere((ids) => ids.some((id) => principal.teamIds.includes(id))) } },
      { queueKey: { in: keysWhere((ids) => ids.length === 0) }, teamId: { in: principal.teamIds } },
    ],
  };
}

export function maySee(
  principal: Principal,
  queues: Queues,
  review: Placed & Pick<Review, 'invitedIds'>,
): boolean {
  return (
    can(principal, 'reviews.decide') &&
    (inScope(principal, queues, review) || review.invitedIds.includes(principal.id))
  );
}

/** Why a person has no authority over an item, or null when they have. Asked again at execution. */
export function lacksAuthority(member: Member, queues: Queues, review: Guarded): string | null {
  if (member.kind !== 'person') return 'Only a signed-in person can decide, never an API key.';
  if (!maySee(member, queues, review)) return 'This item is not in one of your queues.';
  if (review.ownerId === member.id) return 'This is your own request, so someone else must decide it.';
  const missing = review.skills.filter((skill) => !member.skills.includes(skill));
  return missing.length > 0 && !review.invitedIds.includes(member.id)
    ? `This item needs a reviewer with these skills: ${missing.join(', ')}.`
    : null;
}

/** Why a person cannot work an item now, or null when they can. */
export function barredFrom(member: Member, queues: Queues, review: Guarded): string | null {
  const lack = lacksAuthority(member, queues, review);
  if (lack) return lack;
  if (review.passedIds.includes(member.id))
    return 'You have had your say on this item. It waits for someone else.';
  return review.escalated && !can(member, 'queues.manage') && !review.invitedIds.includes(member.id)
    ? 'This item was escalated, so a lead decides it.'
    : null;
}

/** The open items that a principal sees. A requester sees their own item, never a seed in its place. */
export function openWhere(principal: Principal, queues: Queues): Prisma.ReviewWhereInput {
  const own = ownerOf(principal);
  return {
    state: { in: ['open', 'held'] },
    AND: [
      { OR: [...scopeWhere(principal, queues).OR, { invitedIds: { has: principal.id } }] },
      {
        OR: [
          { state: 'open', ownerId: { not: own } },
          { ownerId: own, coversId: null },
        ],
      },
    ],
  };
}
