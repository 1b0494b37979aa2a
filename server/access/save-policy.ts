import { z } from 'zod';
import { Refusal } from '../domain/errors';
import { roleSchema } from '../domain/roles';
import { signInPolicySchema, standingOf } from '../domain/sign-in';
import { demand, type Caller } from './caller';
import { ableAdminIds, keepingAnAdmin } from './last-admin';
import { readPolicy, writePolicy } from './sign-in-policy';
import { applyMapping, differs } from './sso/apply-mapping';
import { ssoSettings } from './sso/settings';
import { demandTeams } from './teams';
import { withdrawing } from './withdraw';

export const policyChangeSchema = signInPolicySchema.extend({
  version: z
    .int()
    .min(0)
    .optional()
    .describe('Refuses the change unless the policy is still at this version'),
});

const LOCKED_OUT =
  'This would leave no admin who can sign in. Map a group to the admin role, and have an admin sign in through the provider first.';

export async function showPolicy(caller: Caller): ReturnType<typeof readPolicy> {
  demand(caller, 'access.manage');
  return readPolicy(caller.platform.db);
}

/** Replaces the policy, and gives everyone who follows their groups what it now says. */
export function savePolicy(
  caller: Caller,
  { version: expected, ...policy }: z.infer<typeof policyChangeSchema>,
): Promise<{ version: number; changed: number }> {
  return withdrawing(caller, 'access.manage', (tx) =>
    keepingAnAdmin(
      tx,
      async () => {
        const { db, platform } = tx;
        const version = (await readPolicy(db)).version + 1;
        if (expected !== undefined && expected !== version - 1)
          throw new Refusal('conflict', 'Someone else has changed these settings. Load them again.');
        await demandTeams(
          tx.db,
          [policy.defaultTeamId, ...policy.rules.map(({ teamId }) => teamId)].filter((id) => id !== null),
        );
        const event = await writePolicy(tx, policy, version);
        const changed = await applyMapping(tx, {});

        if (policy.passwords !== 'everyone' && !ssoSettings(platform))
          throw new Refusal('conflict', 'Set up single sign-on before you limit passwords.');
        if (policy.passwords === 'nobody' && (await ableAdminIds(platform, db)).length === 0)
          throw new Refusal('conflict', LOCKED_OUT);
        if (policy.passwords !== 'everyone') {
          const principal = policy.passwords === 'admins' ? { NOT: { roles: { has: 'admin' } } } : undefined;
          await db.session.deleteMany({ where: { method: 'password', principal } });
        }
        return { result: { version, changed }, event };
      },
      LOCKED_OUT,
    ),
  );
}

const standingSchema = z.object({
  roles: z.array(roleSchema),
  teamId: z.string(),
  otherTeamIds: z.array(z.string()),
});
export const policyPreviewSchema = z.object({
  /** How many people's roles or teams would change. `people` has the first hundred. */
  count: z.int(),
  people: z.array(
    z.object({ id: z.string(), name: z.string(), before: standingSchema, after: standingSchema }),
  ),
});

export async function previewPolicy(
  caller: Caller,
  policy: z.infer<typeof signInPolicySchema>,
): Promise<z.infer<typeof policyPreviewSchema>> {
  demand(caller, 'access.manage');
  const { db } = caller.platform;
  const oldest = await db.team.findFirstOrThrow({ orderBy: { id: 'asc' } });
  const rows = await db.principal.findMany({ where: { followsGroups: true }, orderBy: { name: 'asc' } });
  const people = rows
    .map((row) => ({
      id: row.id,
      name: row.name,
      before: standingSchema.parse(row),
      after: standingOf(policy, row.groups, oldest.id),
    }))
    .filter(({ before, after }) => differs(before, after));
  return { count: people.length, people: people.slice(0, 100) };
}
