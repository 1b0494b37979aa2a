import { z } from 'zod';
import { Refusal, notFound } from '../domain/errors';
import { plainText } from '../domain/json';
import { auditScopeSchema, principalSchema } from '../domain/principal';
import { grantSchema, roleSchema } from '../domain/roles';
import { Prisma } from '../platform/generated/client';
import { lockName } from '../platform/transaction';
import { demand, type Caller } from './caller';
import { command, type CommandTx, type Recorded } from './command';
import { rebindKeys } from './key-terms';
import { hashPassword, passwordSchema, verifyPassword } from './passwords';
import { principalStream } from './principals';

const standingSchema = z.object({
  name: plainText(100).min(1),
  roles: z.array(roleSchema).min(1),
  teamId: z.uuid(),
  otherTeamIds: z.array(z.uuid()).max(200).optional(),
  grants: z.array(grantSchema).optional(),
  attributes: z.record(plainText(100), plainText(500)).optional(),
  useCaseKeys: z.array(plainText(100)).max(50).optional(),
  /** These two are for an account whose only role is auditor. Null lifts the limit. */
  expiresAt: z.iso.datetime({ offset: true }).nullish(),
  auditScope: auditScopeSchema.nullish(),
});
export const newPersonSchema = standingSchema.extend({
  email: z.string().trim().toLowerCase().max(320).pipe(z.email()),
  password: passwordSchema,
});
export const personChangeSchema = standingSchema
  .partial()
  .extend({ id: z.uuid(), disabled: z.boolean().optional(), password: passwordSchema.optional() });
export const passwordChangeSchema = z.object({ current: z.string().max(200), next: passwordSchema });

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
    email: z.string(),
    otherTeamIds: z.array(z.string()),
    disabled: z.boolean(),
    expiresAt: z.string().nullable(),
  });

type NewPerson = z.infer<typeof newPersonSchema>;

export async function createPerson(
  caller: Caller,
  { password, ...person }: NewPerson,
): Promise<{ id: string }> {
  demand(caller, 'access.manage');
  const passwordHash = await hashPassword(password);
  return command(caller, 'access.manage', (tx) => insertPerson(tx, person, passwordHash));
}

export async function insertPerson(
  tx: CommandTx,
  person: Omit<NewPerson, 'password'>,
  passwordHash: string,
): Promise<{ result: { id: string }; event: Recorded }> {
  const { roles, teamId, grants = [], otherTeamIds = [], useCaseKeys = [] } = person;
  await demandTeams(tx, [teamId, ...otherTeamIds]);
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
  const data = { roles, grants, teamId, otherTeamIds, useCaseKeys, ...(await checkedLimits(tx, row)) };
  return {
    result: { id: row.id },
    event: await tx.record(principalStream(row.id), { type: 'person.created', data }),
  };
}

export async function changePerson(
  caller: Caller,
  { id, disabled, password, ...standing }: z.infer<typeof personChangeSchema>,
): Promise<{ id: string }> {
  demand(caller, 'access.manage');
  const passwordHash = password && (await hashPassword(password));
  return command(caller, 'access.manage', async (tx) => {
    await lockName(tx, 'admins');
    const before = await tx.db.principal.findUnique({ where: { id, kind: 'person' } });
    if (!before) throw notFound('person');
    await demandTeams(tx, [standing.teamId ?? before.teamId, ...(standing.otherTeamIds ?? [])]);
    const disabledAt = disabled === undefined ? undefined : disabled ? tx.now : null;
    const auditScope = standing.auditScope === null ? Prisma.DbNull : standing.auditScope;
    const row = await tx.db.principal.update({
      where: { id },
      data: { ...standing, auditScope, passwordHash, disabledAt },
    });
    const admins = await tx.db.principal.count({
      where: { kind: 'person', disabledAt: null, roles: { has: 'admin' } },
    });
    if (admins === 0 && before.roles.includes('admin')) {
      throw new Refusal('conflict', 'This is the last admin. Make someone else an admin first.');
    }
    await rebindKeys(tx, { id });
    if (passwordHash || disabled) await tx.db.session.deleteMany({ where: { principalId: id } });
    const { roles, grants, teamId, otherTeamIds, useCaseKeys } = row;
    const data = {
      roles,
      grants,
      teamId,
      otherTeamIds,
      useCaseKeys,
      ...(await checkedLimits(tx, row)),
      disabled: row.disabledAt !== null,
      passwordReset: Boolean(passwordHash),
    };
    return { result: { id }, event: await tx.record(principalStream(id), { type: 'person.changed', data }) };
  });
}

/** Changes the caller's own password and ends all of their sessions. */
export async function changePassword(
  caller: Caller,
  { current, next }: z.infer<typeof passwordChangeSchema>,
): Promise<{ id: string }> {
  const { id } = caller.principal;
  const row = await caller.platform.db.principal.findUnique({ where: { id } });
  if (!(await verifyPassword(current, row?.passwordHash)))
    throw new Refusal('invalid', 'The current password is not right.');
  const passwordHash = await hashPassword(next);
  return command(caller, 'self.manage', async (tx) => {
    await tx.db.principal.update({ where: { id }, data: { passwordHash } });
    await tx.db.session.deleteMany({ where: { principalId: id } });
    return {
      result: { id },
      event: await tx.record(principalStream(id), { type: 'person.password_changed' }),
    };
  });
}

export async function listPeople(caller: Caller): Promise<z.infer<typeof personSchema>[]> {
  demand(caller, 'access.manage');
  const rows = await caller.platform.db.principal.findMany({
    where: { kind: 'person' },
    orderBy: { name: 'asc' },
  });
  return rows.map((row) =>
    personSchema.parse({
      ...row,
      disabled: row.disabledAt !== null,
      expiresAt: row.expiresAt?.toISOString() ?? null,
    }),
  );
}

/** An account's limits, for its event. Only an auditor's can have any, so that no admin is locked out. */
async function checkedLimits(
  tx: CommandTx,
  row: { roles: string[]; expiresAt: Date | null; auditScope: unknown },
): Promise<{ expiresAt: string | null; auditScope: object | null }> {
  const auditScope = auditScopeSchema.nullable().parse(row.auditScope);
  if ((auditScope || row.expiresAt) && row.roles.some((role) => role !== 'auditor')) {
    throw new Refusal('invalid', 'Only an account whose one role is auditor can expire or be limited.');
  }
  await demandTeams(tx, auditScope?.teamIds ?? []);
  return { expiresAt: row.expiresAt?.toISOString() ?? null, auditScope };
}

async function demandTeams(tx: CommandTx, ids: string[]): Promise<void> {
  if ((await tx.db.team.count({ where: { id: { in: ids } } })) < new Set(ids).size) throw notFound('team');
}
