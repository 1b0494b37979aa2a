import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command, type CommandTx } from '../../access/command';
import { principalStream } from '../../access/principals';
import { Refusal, notFound } from '../../domain/errors';
import { instantSchema } from '../../domain/instant';
import type { Principal } from '../../domain/principal';
import { reviewerSkillsSchema } from '../../domain/queue';
import { flagSchema } from '../../domain/review';
import { can } from '../../domain/roles';
import { Prisma } from '../../platform/generated/client';
import { lockName } from '../../platform/transaction';
import { NO_LEASE } from '../close';
import { idsOf, loadStaff } from './staff';

const untilSchema = instantSchema.nullable();
export const awaySchema = z.object({ until: untilSchema });

export const reviewerChangeSchema = z.object({
  id: z.uuid(),
  skills: reviewerSkillsSchema.optional(),
  awayUntil: untilSchema.optional(),
  /** Whether someone else must also approve whatever this person approves. */
  needsSecond: z.boolean().optional(),
  /** Lifts the flag and the second approver, and starts the evidence afresh. */
  clearFlag: z.boolean().optional(),
});

export const reviewerSchema = z.object({
  id: z.string(),
  name: z.string(),
  roles: z.array(z.string()),
  teamIds: z.array(z.string()),
  skills: z.array(z.string()),
  awayUntil: z.string().nullable(),
  needsSecond: z.boolean(),
  flag: flagSchema.nullable(),
  flaggedAt: z.string().nullable(),
});

function oversees(principal: Principal, person: Principal): boolean {
  return can(principal, 'runs.read_all') || person.teamIds.some((id) => principal.teamIds.includes(id));
}

/** The reviewers of the caller's teams; for an admin or an auditor, all of them. */
export async function listReviewers(caller: Caller): Promise<z.infer<typeof reviewerSchema>[]> {
  demand(caller, 'reviews.oversee');
  const { db } = caller.platform;
  const staff = (await loadStaff(db)).filter((member) => oversees(caller.principal, member));
  const flagged = await db.reviewer.findMany({
    where: { personId: { in: idsOf(staff) }, flag: { not: null } },
  });
  return staff.map((member) => {
    const row = flagged.find(({ personId }) => personId === member.id);
    return reviewerSchema.parse({
      ...member,
      awayUntil: member.awayUntil?.toISOString() ?? null,
      flag: row?.flag ?? null,
      flaggedAt: row?.flaggedAt?.toISOString() ?? null,
    });
  });
}

async function store(
  tx: CommandTx,
  personId: string,
  change: Omit<Prisma.ReviewerCreateInput, 'personId'>,
): Promise<void> {
  if (change.awayUntil) {
    if (new Date(change.awayUntil) <= tx.now)
      throw new Refusal('invalid', 'The time of return must be in the future.');
    await tx.db.review.updateMany({ where: { holderId: personId }, data: NO_LEASE });
  }
  await lockName(tx, principalStream(personId));
  await tx.db.reviewer.upsert({
    where: { personId },
    create: { personId, ...change, skills: change.skills ?? [] },
    update: change,
  });
  tx.hint('reviews');
}

/** Marks the caller as away, which frees what they hold and stops their notices; or as back. */
export function setAway(caller: Caller, { until }: z.infer<typeof awaySchema>): Promise<{ id: string }> {
  const { id } = caller.principal;
  return command(caller, 'reviews.decide', async (tx) => {
    await store(tx, id, { awayUntil: until && new Date(until) });
    return {
      result: { id },
      event: await tx.record(principalStream(id), { type: 'reviewer.changed', data: { awayUntil: until } }),
    };
  });
}

export function changeReviewer(
  caller: Caller,
  { id, ...asked }: z.infer<typeof reviewerChangeSchema>,
): Promise<{ id: string }> {
  const { skills, awayUntil, needsSecond, clearFlag } = asked;
  return command(caller, 'queues.manage', async (tx) => {
    const [member] = await loadStaff(tx.db, [id]);
    if (!member || !oversees(caller.principal, member)) throw notFound('reviewer');
    const own = id === caller.principal.id || id === caller.principal.onBehalfOfId;
    if (own && (clearFlag || (needsSecond === false && member.needsSecond))) {
      throw new Refusal('forbidden', 'Someone else must lift a flag or a second approver that is on you.');
    }
    await store(tx, id, {
      skills: skills && [...new Set(skills)],
      awayUntil: awayUntil && new Date(awayUntil),
      ...(clearFlag && { flag: null, flaggedAt: null, tests: Prisma.DbNull, needsSecond: false }),
      ...(needsSecond !== undefined && { needsSecond }),
    });
    return {
      result: { id },
      event: await tx.record(principalStream(id), { type: 'reviewer.changed', data: asked }),
    };
  });
}
