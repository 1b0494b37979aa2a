import { PERSON_COLUMNS, toPrincipal, type PrincipalWithTeam } from '../../access/principals';
import type { Principal } from '../../domain/principal';
import type { ReviewKind } from '../../domain/review';
import { ROLES, can } from '../../domain/roles';
import type { Db } from '../../platform/database';
import { Prisma, type Reviewer } from '../../platform/generated/client';
import { given } from '../cursor';
import { barredFrom, inScope, type Guarded, type Member, type Placed } from './eligibility';
import type { Queues } from '../queues/configuration';

const DECIDING_ROLES = ROLES.filter((role) => can({ roles: [role], grants: [] }, 'reviews.decide'));

/** Null for a person who has no row as a reviewer. */
type Standing = { [Key in 'skills' | 'awayUntil' | 'needsSecond']: Reviewer[Key] | null };

function toMember(principal: Principal, row: Standing | null): Member {
  const awayUntil = row?.awayUntil && row.awayUntil.getTime() > Date.now() ? row.awayUntil : null;
  return { ...principal, skills: row?.skills ?? [], awayUntil, needsSecond: row?.needsSecond ?? false };
}

export async function memberOf(db: Db, principal: Principal): Promise<Member> {
  return toMember(principal, await db.reviewer.findUnique({ where: { personId: principal.id } }));
}

/** Every active person whose role lets them decide, or those of them with the given ids. */
export async function loadStaff(db: Db, ids?: string[]): Promise<Member[]> {
  const rows = await db.$queryRaw<(PrincipalWithTeam & Standing)[]>`
    SELECT ${PERSON_COLUMNS}, r.skills, r."awayUntil", r."needsSecond"
    FROM "Principal" p LEFT JOIN "Reviewer" r ON r."personId" = p.id
    WHERE p.kind = 'person' AND p."disabledAt" IS NULL AND p.roles && ${DECIDING_ROLES}::text[]
      AND ${given(ids, (some) => Prisma.sql`p.id = ANY(${some}::uuid[])`)}
    ORDER BY p.name`;
  return rows.flatMap((row) => {
    const person = toPrincipal(row);
    return person ? toMember(person, row) : [];
  });
}

/** Those who could work an item now. */
export function ableToWork(staff: Member[], queues: Queues, review: Guarded): Member[] {
  return staff.filter((member) => !member.awayUntil && !barredFrom(member, queues, review));
}

/** Why an item cannot be settled by the people there are, or null when it can. */
export function staffingProblem(
  staff: Member[],
  queues: Queues,
  review: Guarded & { approvers: number; kind?: ReviewKind },
): string | null {
  const entitled = staff.filter((member) => !barredFrom(member, queues, review));
  const present = entitled.filter((member) => !member.awayUntil);
  const needed = review.escalated ? 1 : Math.max(1, review.approvers - review.passedIds.length);
  if (present.length >= needed && present.some((member) => !member.needsSecond)) return null;
  if (entitled.length > present.length)
    return 'Those who can review this are away. It waits until they are back.';
  if (entitled.length > 0)
    return 'This needs more approvers than its queue has. An admin must add a reviewer.';
  if (!staff.some((member) => member.id === review.ownerId)) {
    return 'Nobody is able to review this. An admin must add a reviewer to its queue.';
  }
  const [verb, rule] =
    review.kind === 'approval'
      ? ['approve', ', or an eligibility rule for actions like this']
      : ['review', ''];
  return `Nobody else can ${verb} this, and nobody may ${verb} their own request. An admin must add a second person with the reviewer role${rule}.`;
}

/** The leads and admins who answer for an item's queue. */
export function leadsOf(staff: Member[], queues: Queues, review: Placed): Member[] {
  return staff.filter((member) => can(member, 'queues.manage') && inScope(member, queues, review));
}

export const idsOf = (rows: { id: string }[]): string[] => rows.map(({ id }) => id);
