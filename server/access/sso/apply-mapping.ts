import { rulesFor, standingOf, type MappedStanding, type SignInPolicy } from '../../domain/sign-in';
import type { Prisma } from '../../platform/generated/client';
import type { CommandTx } from '../command';
import { rebindKeys } from '../key-terms';
import { readPolicy } from '../sign-in-policy';
import { recordStanding } from '../standing';
import { defaultTeamId } from '../teams';

type Held = Omit<MappedStanding, 'roles'> & { roles: string[] };

export function differs(one: Held, other: Held): boolean {
  const textOf = ({ roles, teamId, otherTeamIds }: Held): string =>
    [...roles.toSorted(), teamId, '', ...otherTeamIds.toSorted()].join();
  return textOf(one) !== textOf(other);
}

/** After a restore, a rule may name a team that was lost. It gives nothing until an admin mends it. */
async function usablePolicy({ db }: CommandTx): Promise<SignInPolicy> {
  const policy = await readPolicy(db);
  const known = new Set<string | null>([null, ...(await db.team.findMany()).map(({ id }) => id)]);
  const defaultTeamId = known.has(policy.defaultTeamId) ? policy.defaultTeamId : null;
  return { ...policy, defaultTeamId, rules: policy.rules.filter(({ teamId }) => known.has(teamId)) };
}

export async function mappedStanding(tx: CommandTx, groups: string[]): Promise<MappedStanding> {
  return standingOf(await usablePolicy(tx), groups, await defaultTeamId(tx));
}

/**
 * Gives those of `people` who follow their groups what the mapping says, and returns how many changed. The person
 * `keptAdminId` stays an admin whatever it says. Call it under `lockPeople`.
 */
export async function applyMapping(
  tx: CommandTx,
  people: Prisma.PrincipalWhereInput,
  keptAdminId?: string,
): Promise<number> {
  const policy = await usablePolicy(tx);
  const oldestTeamId = await defaultTeamId(tx);
  const changed: string[] = [];
  for (const before of await tx.db.principal.findMany({ where: { ...people, followsGroups: true } })) {
    const { id, groups } = before;
    const standing = standingOf(policy, groups, oldestTeamId);
    if (id === keptAdminId && !standing.roles.includes('admin')) standing.roles.unshift('admin');
    if (!differs(before, standing)) continue;
    const row = await tx.db.principal.update({ where: { id }, data: standing });
    await recordStanding(tx, 'person.changed', row, {
      byGroups: rulesFor(policy, groups).map(({ group }) => group),
    });
    changed.push(id);
  }
  if (changed.length > 0) await rebindKeys(tx, { id: { in: changed } });
  return changed.length;
}
