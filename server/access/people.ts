import { z } from 'zod';
import { Refusal, notFound } from '../domain/errors';
import { instantSchema } from '../domain/instant';
import { plainText } from '../domain/json';
import { auditScopeSchema, principalSchema } from '../domain/principal';
import { grantSchema, roleSchema } from '../domain/roles';
import { Prisma, type Principal as PrincipalRow } from '../platform/generated/client';
import { demand, type Caller } from './caller';
import { command, type CommandTx, type Recorded } from './command';
import { rebindKeys } from './key-terms';
import { keepingAnAdmin } from './last-admin';
import { hashPassword, passwordSchema } from './local/passwords';
import { shutOut } from './sessions';
import { mappedStanding } from './sso/apply-mapping';
import { recordStanding } from './standing';
import { demandTeams } from './teams';
import { withdrawing } from './withdraw';

const standingSchema = z.object({
  name: plainText(100).min(1),
  roles: z.array(roleSchema).min(1),
  teamId: z.uuid(),
  otherTeamIds: z.array(z.uuid()).max(200).optional(),
  grants: z.array(grantSchema).optional(),
  attributes: z.record(plainText(100), plainText(500)).optional(),
  useCaseKeys: z.array(plainText(100)).max(50).optional(),
  /** These two are for an account whose only role is auditor. Null lifts the limit. */
  expiresAt: instantSchema.nullish(),
  auditScope: auditScopeSchema.nullish(),
});
export const emailSchema = z.string().trim().toLowerCase().max(320).pipe(z.email());
export const inviteeSchema = standingSchema.extend({ email: emailSchema });
export const newPersonSchema = inviteeSchema.extend({ password: passwordSchema });
export const personChangeSchema = standingSchema.partial().extend({
  id: z.uuid(),
  disabled: z.boolean().optional(),
  password: passwordSchema.optional(),
  followsGroups: z
    .boolean()
    .optional()
    .describe('For single sign-on: whether roles and teams come from the group mapping'),
});

export const personSchema = principalSchema
  .pick({
    id: true,
    name: true,
    roles: true,
    grants: true,
    teamId: true,
    attributes: true,
    useCaseKeys: true,
    auditScope: true,
  })
  .extend({
    email: z.string().nullable(),
    otherTeamIds: z.array(z.string()),
    disabled: z.boolean(),
    expiresAt: z.string().nullable(),
    /** "invited" until a password has been chosen. */
    signsInBy: z.enum(['password', 'sso', 'invited']),
    followsGroups: z.boolean(),
    lastSignInAt: z.string().nullable(),
    /** Of an invitation or reset link that has not been used. */
    linkExpiresAt: z.string().nullable(),
  });

export async function createPerson(
  caller: Caller,
  { password, ...person }: z.infer<typeof newPersonSchema>,
): Promise<{ id: string }> {
  demand(caller, 'access.manage');
  const passwordHash = await hashPassword(password);
  return command(caller, 'access.manage', (tx) => insertPerson(tx, person, passwordHash));
}

export async function insertPerson(
  tx: CommandTx,
  person: z.infer<typeof inviteeSchema>,
  passwordHash: string | null,
): Promise<{ result: { id: string }; event: Recorded }> {
  const { teamId, grants = [], otherTeamIds = [], useCaseKeys = [] } = person;
  await demandTeams(tx.db, [teamId, ...otherTeamIds, ...(person.auditScope?.teamIds ?? [])]);
  const [row] = await tx.db.principal.createManyAndReturn({
    data: {
      ...person,
      auditScope: person.auditScope ?? undefined,
      kind: 'person',
      passwordHash,
      grants,
      otherTeamIds,
      useCaseKeys,
      groups: [],
    },
    skipDuplicates: true,
  });
  if (!row) throw new Refusal('conflict', 'Someone already has that e-mail address.');
  return { result: { id: row.id }, event: await recordStanding(tx, 'person.created', row) };
}

export async function personById(tx: CommandTx, id: string): Promise<PrincipalRow> {
  const row = await tx.db.principal.findUnique({ where: { id, kind: 'person' } });
  if (!row) throw notFound('person');
  return row;
}

export async function changePerson(
  caller: Caller,
  { id, disabled, password, ...standing }: z.infer<typeof personChangeSchema>,
): Promise<{ id: string }> {
  demand(caller, 'access.manage');
  const passwordHash = password && (await hashPassword(password));
  return withdrawing(caller, 'access.manage', (tx) =>
    keepingAnAdmin(tx, async () => {
      const before = await personById(tx, id);
      const { roles, teamId, otherTeamIds, followsGroups = before.followsGroups } = standing;
      if (before.ssoSubject ? passwordHash : followsGroups)
        throw new Refusal('invalid', 'An account has either a password or single sign-on and its groups.');
      if (followsGroups && (roles ?? teamId ?? otherTeamIds))
        throw new Refusal(
          'conflict',
          'This person’s roles and teams come from their groups. Change the mapping, or set followsGroups to false.',
        );
      await demandTeams(tx.db, [
        teamId ?? before.teamId,
        ...(otherTeamIds ?? []),
        ...(standing.auditScope?.teamIds ?? []),
      ]);
      const row = await tx.db.principal.update({
        where: { id },
        data: {
          ...standing,
          ...(followsGroups && (await mappedStanding(tx, before.groups))),
          auditScope: standing.auditScope === null ? Prisma.DbNull : standing.auditScope,
          passwordHash,
          disabledAt: disabled === undefined ? undefined : disabled ? tx.now : null,
        },
      });
      await rebindKeys(tx, { id });
      if (passwordHash || disabled) await shutOut(tx, id);
      const event = await recordStanding(tx, 'person.changed', row, { passwordReset: Boolean(passwordHash) });
      return { result: { id }, event };
    }),
  );
}

export async function listPeople(caller: Caller): Promise<z.infer<typeof personSchema>[]> {
  demand(caller, 'access.manage');
  const rows = await caller.platform.db.principal.findMany({
    where: { kind: 'person' },
    omit: { groups: true },
    include: { link: true },
    orderBy: { name: 'asc' },
  });
  return rows.map((row) =>
    personSchema.parse({
      ...row,
      disabled: row.disabledAt !== null,
      expiresAt: row.expiresAt?.toISOString() ?? null,
      signsInBy: row.ssoSubject ? 'sso' : row.passwordHash ? 'password' : 'invited',
      lastSignInAt: row.lastUsedAt?.toISOString() ?? null,
      linkExpiresAt: row.link?.expiresAt.toISOString() ?? null,
    }),
  );
}
