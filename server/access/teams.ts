import { z } from 'zod';
import { Refusal, notFound } from '../domain/errors';
import { plainText } from '../domain/json';
import type { Db } from '../platform/database';
import { lockName } from '../platform/transaction';
import { demand, type Caller } from './caller';
import { command, type CommandTx } from './command';
import { demandUseCases, rebindKeys } from './key-terms';

export const newTeamSchema = z.object({ name: plainText(100).min(1) });
export const teamSchema = z.object({ id: z.string(), name: z.string(), useCaseKey: z.string() });
export const teamChangeSchema = z.object({
  id: z.uuid(),
  name: newTeamSchema.shape.name.optional(),
  useCaseKey: plainText(64).min(1).optional(),
});
type Team = z.infer<typeof teamSchema>;

const nameTaken = (name: string): Refusal =>
  new Refusal('conflict', `There is already a team named “${name}”.`);

export async function demandTeams(db: Db, ids: string[] = []): Promise<void> {
  if (ids.length > 0 && (await db.team.count({ where: { id: { in: ids } } })) < new Set(ids).size)
    throw notFound('team');
}

/** The oldest team, made when there is none. */
export async function defaultTeamId(tx: CommandTx): Promise<string> {
  await lockName(tx, 'default-team');
  const oldest = await tx.db.team.findFirst({ orderBy: { id: 'asc' } });
  if (oldest) return oldest.id;
  const { id } = await tx.db.team.create({ data: { name: 'Default' } });
  await tx.record(`team:${id}`, { type: 'team.created' });
  return id;
}

export function createTeam(caller: Caller, { name }: z.infer<typeof newTeamSchema>): Promise<Team> {
  return command(caller, 'access.manage', async (tx) => {
    const [team] = await tx.db.team.createManyAndReturn({ data: { name }, skipDuplicates: true });
    if (!team) throw nameTaken(name);
    return {
      result: { id: team.id, name, useCaseKey: team.useCaseKey },
      event: await tx.record(`team:${team.id}`, { type: 'team.created' }),
    };
  });
}

/** Renames a team, or sets the use case of the members and keys that have none of their own. */
export function changeTeam(
  caller: Caller,
  { id, name, useCaseKey }: z.infer<typeof teamChangeSchema>,
): Promise<{ id: string }> {
  return command(caller, 'access.manage', async (tx) => {
    await demandUseCases(tx, useCaseKey ? [useCaseKey] : []);
    await demandTeams(tx.db, [id]);
    if (name && (await tx.db.team.findFirst({ where: { name, NOT: { id } } }))) throw nameTaken(name);
    const team = await tx.db.team.update({ where: { id }, data: { name, useCaseKey } });
    await rebindKeys(tx, { teamId: id });
    return {
      result: { id },
      event: await tx.record(`team:${id}`, {
        type: 'team.changed',
        data: { useCaseKey: team.useCaseKey, renamed: Boolean(name) },
      }),
    };
  });
}

export async function listTeams(caller: Caller): Promise<Team[]> {
  demand(caller, 'self.manage');
  return caller.platform.db.team.findMany({
    select: { id: true, name: true, useCaseKey: true },
    orderBy: { name: 'asc' },
  });
}
