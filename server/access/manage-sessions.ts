import { z } from 'zod';
import { HOUR_MS } from '../domain/durations';
import { notFound } from '../domain/errors';
import { plainText } from '../domain/json';
import { can } from '../domain/roles';
import { sha256 } from '../evidence/digest';
import type { Prisma } from '../platform/generated/client';
import type { Platform } from '../platform/platform';
import { repeat } from '../platform/repeat';
import { demand, type Caller } from './caller';
import { command, type CommandTx, type Recorded } from './command';
import { personById } from './people';
import { principalStream } from './principals';
import { endSessionsOf } from './sessions';

const SHOWN = 200;

export const sessionQuerySchema = z.object({
  of: z.enum(['me', 'everyone']).default('me'),
  q: plainText(200).optional().describe('Part of a name or an e-mail address'),
});

export const sessionListSchema = z.object({
  items: z.array(
    z.object({
      id: z.string(),
      personId: z.string(),
      personName: z.string(),
      method: z.string(),
      address: z.string().nullable(),
      browser: z.string().nullable(),
      createdAt: z.string(),
      lastUsedAt: z.string(),
      expiresAt: z.string(),
      current: z.boolean(),
    }),
  ),
  total: z.int(),
});

/** The most lately used. `token` is that of the caller's own session, if it has one. */
export async function listSessions(
  caller: Caller,
  { of, q }: z.infer<typeof sessionQuerySchema>,
  token: string | null,
): Promise<z.infer<typeof sessionListSchema>> {
  demand(caller, of === 'me' ? 'self.manage' : 'access.manage');
  const { db } = caller.platform;
  const has = { contains: q, mode: 'insensitive' } as const;
  const where: Prisma.SessionWhereInput = {
    expiresAt: { gt: new Date() },
    principalId: of === 'me' ? caller.principal.id : undefined,
    principal: q ? { OR: [{ name: has }, { email: has }] } : undefined,
  };
  const rows = await db.session.findMany({
    where,
    include: { principal: { select: { name: true } } },
    orderBy: { lastUsedAt: 'desc' },
    take: SHOWN,
  });
  const own = token && sha256(token);
  return {
    total: await db.session.count({ where }),
    items: rows.map(({ id, principalId, principal, method, address, browser, ...row }) => ({
      ...{ id, personId: principalId, personName: principal.name, method, address, browser },
      createdAt: row.createdAt.toISOString(),
      lastUsedAt: row.lastUsedAt.toISOString(),
      expiresAt: row.expiresAt.toISOString(),
      current: row.hash === own,
    })),
  };
}

export async function revokeSessions(
  tx: CommandTx,
  personId: string,
  which?: Parameters<typeof endSessionsOf>[2],
): Promise<{ result: { ended: number }; event: Recorded }> {
  const result = { ended: await endSessionsOf(tx, personId, which) };
  return {
    result,
    event: await tx.record(principalStream(personId), { type: 'person.sessions_ended', data: result }),
  };
}

export function endSession(caller: Caller, id: string): Promise<{ ended: number }> {
  const principalId = can(caller.principal, 'access.manage') ? undefined : caller.principal.id;
  return command(caller, 'self.manage', async (tx) => {
    const session = await tx.db.session.findUnique({ where: { id, principalId } });
    if (!session) throw notFound('session');
    return revokeSessions(tx, session.principalId, { id });
  });
}

/** Ends all of a person's sessions, but for the one that asks. */
export function endAllSessions(
  caller: Caller,
  personId: string,
  token: string | null,
): Promise<{ ended: number }> {
  return command(caller, personId === caller.principal.id ? 'self.manage' : 'access.manage', async (tx) => {
    await personById(tx, personId);
    const own = token ? await tx.db.session.findUnique({ where: { hash: sha256(token) } }) : null;
    return revokeSessions(tx, personId, own ? { id: { not: own.id } } : {});
  });
}

/** A session holds a network address, which is not kept once it is of no use. */
export function startAccessUpkeep(platform: Platform): void {
  repeat(platform, 'old sessions', HOUR_MS, async () => {
    const past = { lt: new Date() };
    await platform.db.session.deleteMany({ where: { expiresAt: past } });
    await platform.db.throttle.deleteMany({ where: { endsAt: past } });
  });
}
