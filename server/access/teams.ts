import { z } from 'zod';
import { Refusal, notFound } from '../domain/errors';
import { plainText } from '../domain/json';
import { demand, type Caller } from './caller';
import { command } from './command';
import { demandUseCases, rebindKeys } from './key-terms';

export const newTeamSchema = z.object({ name: plainText(100).min(1) });
export const teamSchema = z.object({ id: z.string(), name: z.string(), useCaseKey: z.string() });
export const teamChangeSchema = z.object({ id: z.uuid(), useCaseKey: plainText(64).min(1) });
type Team = z.infer<typeof teamSchema>;

export function createTeam(caller: Caller, { name }: z.infer<typeof newTeamSchema>): Promise<Team> {
  return command(caller, 'access.manage', async (tx) => {
    const [team] = await tx.db.team.createManyAndReturn({ data: { name }, skipDuplicates: true });
    if (!team) throw new Refusal('conflict', `There is already a team named “${name}”.`);
    return {
      result: { id: team.id, name, useCaseKey: team.useCaseKey },
      event: await tx.record(`team:${team.id}`, { type: 'team.created' }),
    };
  });
}

/** Sets the use case of the members and keys that have none of their own. */
export function changeTeam(
  caller: Caller,
  { id, useCaseKey }: z.infer<typeof teamChangeSchema>,
): Promise<{ id: string }> {
  return command(caller, 'access.manage', async (tx) => {
    await demandUseCases(tx, [useCaseKey]);
    const { count } = await tx.db.team.updateMany({ where: { id }, data: { useCaseKey } });
    if (count === 0) throw notFound('team');
    await rebindKeys(tx, { teamId: id });
    return {
      result: { id },
      event: await tx.record(`team:${id}`, { type: 'team.changed', data: { useCaseKey } }),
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
