import { z } from 'zod';
import { DAY_MS } from '../domain/durations';
import { Refusal, notFound } from '../domain/errors';
import { plainText } from '../domain/json';
import type { Principal } from '../domain/principal';
import { PERMISSIONS, can, keyScopeSchema, roleSchema, type KeyScope } from '../domain/roles';
import { sha256 } from '../evidence/digest';
import type { Prisma } from '../platform/generated/client';
import { lookup } from '../platform/lookup';
import type { Platform } from '../platform/platform';
import type { Tx } from '../platform/transaction';
import { demand, type Caller } from './caller';
import { command } from './command';
import { keyTermsSchema, setKeyTerms } from './key-terms';
import { NO_EXTRAS, PRINCIPAL_INCLUDE, isUseStale, principalStream, toPrincipal } from './principals';
import { readPolicy } from './sign-in-policy';
import { withdrawing } from './withdraw';
import { newToken } from './tokens';

export const newKeySchema = keyTermsSchema.extend({
  name: plainText(100).min(1),
  roles: z.array(roleSchema).min(1).default(['requester']),
  teamId: z.uuid().optional(),
  scopes: z
    .array(keyScopeSchema)
    .max(20)
    .optional()
    .describe('Confines it to these parts. Empty means all that its roles allow'),
  expiresInDays: z.int().min(1).max(3650).optional(),
});

export const keySummarySchema = z.object({
  id: z.string(),
  name: z.string(),
  hint: z.string(),
  roles: z.array(z.string()),
  teamName: z.string(),
  useCaseKeys: z.array(z.string()),
  vouchesFor: z.array(z.string()).nullable(),
  makerName: z.string().nullable(),
  createdAt: z.string(),
  expiresAt: z.string().nullable(),
  scopes: z.array(z.string()),
  lastUsedAt: z.string().nullable(),
  /** False once it has expired, or its maker has lost their account or its team. */
  works: z.boolean(),
});

/** Makes a key that acts for its maker. The secret is returned once and stored only as a digest. */
export function createKey(
  caller: Caller,
  input: z.infer<typeof newKeySchema>,
): Promise<{ id: string; secret: string }> {
  const maker = caller.principal;
  const teamId = input.teamId ?? maker.teamId;
  const { useCaseKeys, vouchesFor, scopes } = input;
  const hasTerms = Boolean(useCaseKeys ?? vouchesFor);
  return command(caller, hasTerms ? 'access.manage' : 'self.manage', async (tx) => {
    const held = input.roles.every((role) => maker.roles.includes(role)) && maker.teamIds.includes(teamId);
    if (!can(maker, 'access.manage') && (!held || maker.kind !== 'person')) {
      throw new Refusal(
        'forbidden',
        'A key can hold only roles and a team that the person who makes it has.',
      );
    }
    if (!(await tx.db.team.findUnique({ where: { id: teamId } }))) throw notFound('team');
    const isIdle = (scope: KeyScope): boolean =>
      !PERMISSIONS.some(
        (one) => one !== 'self.manage' && can({ roles: input.roles, grants: [], scopes: [scope] }, one),
      );
    const idle = scopes?.find(isIdle);
    if (idle)
      throw new Refusal(
        'invalid',
        `The key’s roles allow nothing in the scope “${idle}”. A scope only narrows them.`,
      );
    const { maxKeyDays } = await readPolicy(tx.db);
    if (maxKeyDays && (input.expiresInDays ?? Infinity) > maxKeyDays)
      throw new Refusal('invalid', `A key must expire within ${maxKeyDays} days here. Give expiresInDays.`);
    const expiresAt = input.expiresInDays ? new Date(Date.now() + input.expiresInDays * DAY_MS) : null;
    const { id, secret } = await issueKey(
      tx,
      maker,
      { name: input.name, roles: input.roles, scopes, teamId },
      expiresAt,
    );
    if (hasTerms) await setKeyTerms(tx, id, input);
    const data = { roles: input.roles, scopes, teamId, expiresAt, useCaseKeys, vouchesFor };
    return {
      result: { id, secret },
      event: await tx.record(principalStream(id), { type: 'key.created', data }),
    };
  });
}

/** The caller checks that the maker may give what the key holds, and records the event. */
export async function issueKey(
  tx: Tx,
  maker: Principal,
  holder: { name: string; roles: string[]; grants?: string[]; scopes?: string[]; teamId: string },
  expiresAt: Date | null,
): Promise<{ id: string; secret: string }> {
  const secret = `sbx_${newToken()}`;
  const { id } = await tx.db.principal.create({
    data: {
      ...NO_EXTRAS,
      ...holder,
      kind: 'key',
      // The maker's limits bind the key: it must not be a way around them.
      ...(!can(maker, 'access.manage') && { attributes: maker.attributes, useCaseKeys: maker.useCaseKeys }),
      onBehalfOfId: maker.kind === 'person' ? maker.id : maker.onBehalfOfId,
      apiKey: { create: { hash: sha256(secret), hint: secret.slice(0, 8), expiresAt } },
    },
  });
  return { id, secret };
}

function visibleKeys(principal: Principal): Prisma.PrincipalWhereInput {
  return {
    kind: 'key',
    disabledAt: null,
    ...(!can(principal, 'access.manage') && { onBehalfOfId: principal.id }),
  };
}

const hasExpired = (key: { expiresAt: Date | null } | null): boolean =>
  Boolean(key?.expiresAt && key.expiresAt <= new Date());

export async function listKeys(caller: Caller): Promise<z.infer<typeof keySummarySchema>[]> {
  demand(caller, 'self.manage');
  const rows = await caller.platform.db.principal.findMany({
    where: visibleKeys(caller.principal),
    include: { apiKey: true, team: true, onBehalfOf: true },
    orderBy: { id: 'desc' },
  });
  return rows.map((row) => ({
    id: row.id,
    name: row.name,
    hint: row.apiKey?.hint ?? '',
    roles: row.roles,
    teamName: row.team.name,
    useCaseKeys: row.useCaseKeys,
    vouchesFor: keySummarySchema.shape.vouchesFor.parse(row.vouchesFor),
    makerName: row.onBehalfOf?.name ?? null,
    createdAt: row.createdAt.toISOString(),
    expiresAt: row.apiKey?.expiresAt?.toISOString() ?? null,
    scopes: row.scopes,
    lastUsedAt: row.lastUsedAt?.toISOString() ?? null,
    works: !hasExpired(row.apiKey) && toPrincipal(row) !== null,
  }));
}

export function revokeKey(caller: Caller, id: string): Promise<{ id: string }> {
  return withdrawing(caller, 'self.manage', async (tx) => {
    const { count } = await tx.db.principal.updateMany({
      where: { id, ...visibleKeys(caller.principal) },
      data: { disabledAt: tx.now },
    });
    if (count === 0) throw notFound('key');
    return { result: { id }, event: await tx.record(principalStream(id), { type: 'key.revoked' }) };
  });
}

const keyOf = lookup(
  ({ db }, hashes) =>
    db.apiKey.findMany({
      where: { hash: { in: hashes } },
      include: { principal: { include: PRINCIPAL_INCLUDE } },
    }),
  ({ hash }) => hash,
);

export async function principalOfKey(platform: Platform, secret: string): Promise<Principal | null> {
  const key = await keyOf(platform, sha256(secret));
  if (!key || hasExpired(key)) return null;
  // The bootstrap key works only while the setting holds it.
  if (key.bootstrap && secret !== platform.config.bootstrapKey) return null;
  const principal = toPrincipal(key.principal);
  // A row that another transaction holds is passed over: a request must not wait for a timestamp.
  if (principal && isUseStale(key.principal.lastUsedAt))
    await platform.db.$executeRaw`
      UPDATE "Principal" SET "lastUsedAt" = ${new Date()}
      WHERE id = (SELECT id FROM "Principal" WHERE id = ${principal.id}::uuid FOR NO KEY UPDATE SKIP LOCKED)`;
  return principal;
}
