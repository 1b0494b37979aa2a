import type { Principal } from '../../domain/principal';
import { can } from '../../domain/roles';
import { Prisma, type Review } from '../../platform/generated/client';
import { queueOf, type Queues } from '../queues/configuration';

/** A principal, with what review knows of them. */
export interface Member extends Principal {
  skills: string[];
  awayUntil: Date | null;
  needsSecond: boolean;
}

export type Placed = Pick<Review, 'queueKey' | 'teamId'>;
export type Guarded = Placed & Pick<Review, 'ownerId' | 'skills' | 'invitedIds' | 'passedIds' | 'escalated'>;

const isAdmin = ({ roles }: Principal): boolean => roles.includes('admin');

/** The person who answers for what a principal asks. A key's requests, and its end users', are its maker's. */
export function ownerOf({ id, kind, onBehalfOfId, makerId }: Principal): string {
  return (kind === 'key' && onBehalfOfId) || makerId || id;
}

export function inScope(principal: Principal, queues: Queues, { queueKey, teamId }: Placed): boolean {
  const { teamIds } = queueOf(queues, queueKey).body;
  return (
    isAdmin(principal) ||
    (teamIds.length > 0 ? teamIds : [teamId]).some((id) => principal.teamIds.includes(id))
  );
}

/** `inScope` as SQL, for any table `r` with a queue and a team. */
export function scopeSql(principal: Principal, queues: Queues): Prisma.Sql {
  if (isAdmin(principal)) return Prisma.sql`TRUE`;
  const keysWhere = (test: (teamIds: string[]) => boolean): string[] =>
    [...queues.values()].filter(({ body }) => test(body.teamIds)).map(({ key }) => key);
  const staffed = keysWhere((ids) => ids.some((id) => principal.teamIds.includes(id)));
  const byRequester = keysWhere((ids) => ids.length === 0);
  return Prisma.sql`(r."queueKey" = ANY(${staffed}::text[])
    OR (r."queueKey" = ANY(${byRequester}::text[]) AND r."teamId" = ANY(${principal.teamIds}::uuid[])))`;
}

/** What a principal oversees: an auditor everything, and a lead the queues of their teams. */
export function oversightSql(principal: Principal, queues: Queues): Prisma.Sql {
  return can(principal, 'runs.read_all') ? Prisma.sql`TRUE` : scopeSql(principal, queues);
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

/** Whether an item exists for a principal. A requester sees their own item, never a seed in its place. */
export function existsFor(principal: Principal, queues: Queues, review: Review): boolean {
  const hidden = review.ownerId === ownerOf(principal) ? review.coversId !== null : review.state === 'held';
  return !hidden && maySee(principal, queues, review);
}

/**
 * The planner takes these conditions to match almost nothing, and would sort the whole queue to find its
 * head. It cannot see into `coalesce`, so it walks the index by due time and stops at the limit.
 */
const openAnd = (condition: Prisma.Sql): Prisma.Sql =>
  Prisma.sql`r."closedAt" IS NULL AND coalesce(${condition}, FALSE)`;

function existsSql(principal: Principal, queues: Queues): Prisma.Sql {
  return Prisma.sql`(${scopeSql(principal, queues)} OR ${principal.id}::uuid = ANY(r."invitedIds"))
    AND CASE WHEN r."ownerId" = ${ownerOf(principal)}::uuid THEN r."coversId" IS NULL ELSE r.state = 'open' END`;
}

/** `existsFor` as SQL, over the open items `r`. */
export const listedSql = (principal: Principal, queues: Queues): Prisma.Sql =>
  openAnd(existsSql(principal, queues));

/** The listed items that `barredFrom` lets through, and that nobody else holds. */
export function workableSql(member: Member, queues: Queues): Prisma.Sql {
  const me = Prisma.sql`${member.id}::uuid`;
  return openAnd(Prisma.sql`${existsSql(member, queues)}
    AND r."ownerId" <> ${ownerOf(member)}::uuid AND NOT ${me} = ANY(r."passedIds")
    AND (${me} = ANY(r."invitedIds")
      OR (r.skills <@ ${member.skills}::text[] AND (NOT r.escalated OR ${can(member, 'queues.manage')}::boolean)))
    AND (r."holderId" IS NULL OR r."holderId" = ${me} OR r."leaseUntil" <= now())`);
}
