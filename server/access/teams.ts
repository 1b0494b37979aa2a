import { z } from 'zod';
import { Refusal } from '../domain/errors';
import { plainText } from '../domain/json';
import { demand, type Caller } from './caller';
import { command } from './command';

export const newTeamSchema = z.object({ name: plainText(100).min(1) });
export const teamSchema = z.object({ id: z.string(), name: z.string() });
type Team = z.infer<typeof teamSchema>;

export function createTeam(caller: Caller, { name }: z.infer<typeof newTeamSchema>): Promise<Team> {
  return command(caller, 'access.manage', async (tx) => {
    const [team] = await tx.db.team.createManyAndReturn({ data: { name }, skipDuplicates: true });
    if (!team) throw new Refusal('conflict', `There is already a team named “${name}”.`);
    return {
      result: { id: team.id, name },
      event: await tx.record(`team:${team.id}`, { type: 'team.created' }),
    };
  });
}

export async function listTeams(caller: Caller): Promise<Team[]> {
  demand(caller, 'self.manage');
  return caller.platform.db.team.findMany({ select: { id: true, name: true }, orderBy: { name: 'asc' } });
}
