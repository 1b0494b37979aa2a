import { z } from 'zod';
import { Refusal } from '../domain/errors';
import { sha256 } from '../evidence/digest';
import type { Platform } from '../platform/platform';
import { systemCaller } from './caller';
import { command } from './command';
import { hashPassword } from './local/passwords';
import { insertPerson, newPersonSchema } from './people';
import { NO_EXTRAS, principalStream } from './principals';
import { defaultTeamId } from './teams';
import { newToken } from './tokens';

export const setupSchema = newPersonSchema
  .pick({ name: true, email: true, password: true })
  .extend({ token: z.string().max(200) });

export async function needsSetup(platform: Platform): Promise<boolean> {
  return !(await platform.db.principal.findFirst({ where: { kind: 'person', roles: { has: 'admin' } } }));
}

/** A fresh one-time token for making the first admin, or null when there is one. It voids the last. */
export async function issueSetupToken(platform: Platform): Promise<string | null> {
  if (!(await needsSetup(platform))) return null;
  const token = newToken();
  await platform.db.installation.updateMany({ data: { setupTokenHash: sha256(token) } });
  return token;
}

export async function completeSetup(
  platform: Platform,
  { token, password, ...person }: z.infer<typeof setupSchema>,
): Promise<{ id: string }> {
  const where = { setupTokenHash: sha256(token) };
  const stale = new Refusal(
    'forbidden',
    'This set-up link is used or out of date. The server prints a new one when it starts without an admin.',
  );
  if (!(await needsSetup(platform)) || !(await platform.db.installation.findFirst({ where }))) throw stale;
  const passwordHash = await hashPassword(password);
  return command(systemCaller(platform), 'access.manage', async (tx) => {
    const { count } = await tx.db.installation.updateMany({ where, data: { setupTokenHash: null } });
    if (count === 0) throw stale;
    return insertPerson(tx, { ...person, roles: ['admin'], teamId: await defaultTeamId(tx) }, passwordHash);
  });
}

/** Makes the key in SIGNALBOX_BOOTSTRAP_KEY an admin of the default team. A new value keeps the principal. */
export async function installBootstrapKey(platform: Platform): Promise<void> {
  const secret = platform.config.bootstrapKey;
  if (!secret) return;
  const hash = sha256(secret);
  if (await platform.db.apiKey.findUnique({ where: { hash } })) return;
  await command(systemCaller(platform), 'access.manage', async (tx) => {
    const teamId = await defaultTeamId(tx);
    const existing = await tx.db.apiKey.findFirst({ where: { bootstrap: true } });
    const { id } = existing
      ? await tx.db.principal.update({
          where: { id: existing.principalId },
          data: { disabledAt: null, apiKey: { update: { hash } } },
        })
      : await tx.db.principal.create({
          data: {
            ...NO_EXTRAS,
            kind: 'key',
            name: 'Bootstrap key',
            roles: ['admin'],
            teamId,
            apiKey: { create: { hash, hint: '', bootstrap: true } },
          },
        });
    const data = { roles: ['admin'], teamId, bootstrap: true };
    return { result: null, event: await tx.record(principalStream(id), { type: 'key.created', data }) };
  });
}
