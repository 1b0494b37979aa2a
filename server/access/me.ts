import { z } from 'zod';
import { principalSchema } from '../domain/principal';
import { PERMISSIONS, can } from '../domain/roles';
import type { Caller } from './caller';
import { readPolicy } from './sign-in-policy';

export const meSchema = principalSchema.extend({
  teamName: z.string(),
  usesSso: z.boolean(),
  /** The longest life that a new API key may have. */
  maxKeyDays: z.int().nullable(),
  permissions: z.array(z.enum(PERMISSIONS)),
});
export type Me = z.infer<typeof meSchema>;

export async function describeCaller({ platform, principal }: Caller): Promise<Me> {
  const { db } = platform;
  const team = await db.team.findUniqueOrThrow({ where: { id: principal.teamId } });
  const usesSso = (await db.principal.count({ where: { id: principal.id, ssoSubject: { not: null } } })) > 0;
  return {
    ...principal,
    teamName: team.name,
    usesSso,
    maxKeyDays: (await readPolicy(db)).maxKeyDays,
    permissions: PERMISSIONS.filter((permission) => can(principal, permission)),
  };
}
