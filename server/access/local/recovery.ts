import { Refusal } from '../../domain/errors';
import { ROLES } from '../../domain/roles';
import type { Db } from '../../platform/database';
import { Prisma } from '../../platform/generated/client';
import type { Platform } from '../../platform/platform';
import { systemCaller } from '../caller';
import { command } from '../command';
import { lockPeople } from '../last-admin';
import { insertPerson } from '../people';
import { readPolicy, writePolicy } from '../sign-in-policy';
import { principalStream } from '../principals';
import { LOCAL } from '../sso/connect';
import { shutOut } from '../sessions';
import { recordStanding } from '../standing';
import { defaultTeamId } from '../teams';
import { RECOVERY_MINUTES, readRecoveryToken } from './recovery-token';
import { isTaken, take, type Limit } from './throttle';

const onceOnly = (token: string): Limit => ({ of: token, attempts: 1, minutes: 2 * RECOVERY_MINUTES });

/** The address that a recovery token is for, while it can still be used. */
export async function recoveryOf(platform: Platform, db: Db, token: string): Promise<string> {
  const email = readRecoveryToken(platform.keys, token, Date.now());
  if (email && !(await isTaken(platform, db, onceOnly(token)))) return email;
  throw new Refusal(
    'not_found',
    'This link has been used, has expired or was made with another key file. Run signalbox recover again.',
  );
}

/** Makes the address a local admin who can sign in, whatever stood in the way. */
export function recover(platform: Platform, token: string, passwordHash: string): Promise<void> {
  return command(systemCaller(platform), 'access.manage', async (tx) => {
    await lockPeople(tx);
    const email = await recoveryOf(platform, tx.db, token);
    await take(platform, tx.db, onceOnly(token));
    const { version, ...policy } = await readPolicy(tx.db);
    if (policy.passwords === 'nobody') await writePolicy(tx, { ...policy, passwords: 'admins' }, version + 1);

    const before = await tx.db.principal.findUnique({ where: { email } });
    let id = before?.id;
    if (before) {
      const roles = ROLES.filter((role) => role === 'admin' || before.roles.includes(role));
      const row = await tx.db.principal.update({
        where: { id },
        data: { ...LOCAL, roles, passwordHash, disabledAt: null, expiresAt: null, auditScope: Prisma.DbNull },
      });
      await shutOut(tx, row.id);
      await recordStanding(tx, 'person.changed', row, { passwordReset: true });
    }
    const person = {
      name: email.slice(0, 100),
      email,
      roles: ['admin' as const],
      teamId: await defaultTeamId(tx),
    };
    id ??= (await insertPerson(tx, person, passwordHash)).result.id;
    tx.hint('policy');
    return { result: undefined, event: await tx.record(principalStream(id), { type: 'person.recovered' }) };
  });
}
