import { z } from 'zod';
import { principalSchema } from '../domain/principal';
import { PERMISSIONS, can } from '../domain/roles';
import type { Caller } from './caller';

export const meSchema = principalSchema.extend({
  teamName: z.string(),
  permissions: z.array(z.enum(PERMISSIONS)),
});
export type Me = z.infer<typeof meSchema>;

export async function describeCaller({ platform, principal }: Caller): Promise<Me> {
  const team = await platform.db.team.findUniqueOrThrow({ where: { id: principal.teamId } });
  return {
    ...principal,
    teamName: team.name,
    permissions: PERMISSIONS.filter((permission) => can(principal, permission)),
  };
}
