import { z } from 'zod';
import { Refusal, notFound } from '../../domain/errors';
import type { Principal as PrincipalRow } from '../../platform/generated/client';
import { demand, type Caller } from '../caller';
import { command, type CommandTx, type Recorded } from '../command';
import { rebindKeys } from '../key-terms';
import { keepingAnAdmin } from '../last-admin';
import { personById } from '../people';
import { principalStream } from '../principals';
import { shutOut } from '../sessions';
import { recordStanding } from '../standing';
import { withdrawing } from '../withdraw';
import { mappedStanding } from './apply-mapping';
import { ssoSettings } from './settings';

/** The columns of an account that the provider has no say in. */
export const LOCAL = { ssoIssuer: null, ssoSubject: null, followsGroups: false, groups: [] };

/** The password goes: it would be a way in that the provider's rules and its leavers never reach. */
export async function connect(
  tx: CommandTx,
  id: string,
  { issuer, subject, groups }: { issuer: string; subject: string; groups: string[] },
  followsGroups: boolean,
): Promise<{ row: PrincipalRow; event: Recorded }> {
  const row = await tx.db.principal.update({
    where: { id },
    data: {
      ...{ ssoIssuer: issuer, ssoSubject: subject, groups, followsGroups, passwordHash: null },
      ...(followsGroups && (await mappedStanding(tx, groups))),
    },
  });
  await tx.db.ssoRequest.deleteMany({ where: { OR: [{ principalId: id }, { issuer, subject }] } });
  await shutOut(tx, id);
  await rebindKeys(tx, { id });
  return { row, event: await recordStanding(tx, 'person.changed', row, { sso: 'connected' }) };
}

export const ssoRequestSchema = z.object({
  id: z.string(),
  subject: z.string(),
  name: z.string(),
  verified: z.boolean(),
  groups: z.array(z.string()),
  at: z.string(),
  personId: z.string(),
});

export async function listSsoRequests(caller: Caller): Promise<z.infer<typeof ssoRequestSchema>[]> {
  demand(caller, 'access.manage');
  const issuer = ssoSettings(caller.platform)?.issuer ?? '';
  const rows = await caller.platform.db.ssoRequest.findMany({
    where: { issuer },
    orderBy: { at: 'desc' },
    take: 100,
  });
  return rows.map((row) =>
    ssoRequestSchema.parse({ ...row, at: row.at.toISOString(), personId: row.principalId }),
  );
}

export const connectionSchema = z.object({
  id: z.uuid(),
  followsGroups: z.boolean().default(true).describe('False keeps the account’s roles and teams'),
});

export function approveSsoRequest(
  caller: Caller,
  { id, followsGroups }: z.infer<typeof connectionSchema>,
): Promise<{ id: string }> {
  return withdrawing(caller, 'access.manage', (tx) =>
    keepingAnAdmin(
      tx,
      async () => {
        const request = await tx.db.ssoRequest.findUnique({ where: { id } });
        if (!request) throw notFound('request');
        if (
          await tx.db.principal.findFirst({
            where: { ssoIssuer: request.issuer, ssoSubject: request.subject },
          })
        )
          throw new Refusal(
            'conflict',
            'That identity has an account of its own by now. Dismiss the request.',
          );
        const { row, event } = await connect(tx, request.principalId, request, followsGroups);
        return { result: { id: row.id }, event };
      },
      'This is the last admin, and their groups do not make them one. Map a group to the admin role, or keep their roles.',
    ),
  );
}

export function dismissSsoRequest(caller: Caller, id: string): Promise<{ id: string }> {
  return command(caller, 'access.manage', async (tx) => {
    const request = await tx.db.ssoRequest.findUnique({ where: { id } });
    if (!request) throw notFound('request');
    await tx.db.ssoRequest.deleteMany({ where: { id } });
    return {
      result: { id },
      event: await tx.record(principalStream(request.principalId), { type: 'person.connection_dismissed' }),
    };
  });
}

/** Makes a local account of it, with the roles that it has and no password until it is invited. */
export function disconnect(caller: Caller, id: string): Promise<{ id: string }> {
  return withdrawing(caller, 'access.manage', (tx) =>
    keepingAnAdmin(tx, async () => {
      if (!(await personById(tx, id)).ssoSubject)
        throw new Refusal('conflict', 'This account does not use single sign-on.');
      const row = await tx.db.principal.update({ where: { id }, data: LOCAL });
      await shutOut(tx, id);
      return {
        result: { id },
        event: await recordStanding(tx, 'person.changed', row, { sso: 'disconnected' }),
      };
    }),
  );
}

export const ssoIdentitySchema = z.object({
  issuer: z.string().nullable(),
  subject: z.string().nullable(),
  groups: z.array(z.string()),
});

export async function ssoIdentityOf(caller: Caller, id: string): Promise<z.infer<typeof ssoIdentitySchema>> {
  demand(caller, 'access.manage');
  const row = await caller.platform.db.principal.findUnique({ where: { id, kind: 'person' } });
  if (!row) throw notFound('person');
  return { issuer: row.ssoIssuer, subject: row.ssoSubject, groups: row.groups };
}
