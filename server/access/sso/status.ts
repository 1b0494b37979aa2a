import { z } from 'zod';
import { DAY_MS } from '../../domain/durations';
import { rulesFor } from '../../domain/sign-in';
import { SSO_CALLBACK_PATH, SSO_LOGOUT_PATH } from '../../domain/sso';
import { publicUrl, type Platform } from '../../platform/platform';
import { demand, type Caller } from '../caller';
import { ableAdminIds } from '../last-admin';
import { readPolicy } from '../sign-in-policy';
import { newToken } from '../tokens';
import { SsoFailure, providerOf, redeemCode } from './provider';
import { ssoSettings } from './settings';

const TROUBLE_MS = DAY_MS;

export const ssoStatusSchema = z.object({
  provider: z
    .object({ issuer: z.string(), clientId: z.string(), scopes: z.string(), groupsClaim: z.string() })
    .nullable(),
  callbackUrl: z.string(),
  logoutUrl: z.string(),
  /** The groups of those who have signed in, the largest first. */
  groups: z.array(z.object({ name: z.string(), people: z.int() })),
});

export async function ssoStatus(caller: Caller): Promise<z.infer<typeof ssoStatusSchema>> {
  demand(caller, 'access.manage');
  const { platform } = caller;
  return ssoStatusSchema.parse({
    provider: ssoSettings(platform),
    callbackUrl: publicUrl(platform) + SSO_CALLBACK_PATH,
    logoutUrl: publicUrl(platform) + SSO_LOGOUT_PATH,
    groups: await platform.db.$queryRaw`
      SELECT one AS name, count(*)::int AS people FROM "Principal", unnest(groups) one
      WHERE "ssoSubject" IS NOT NULL AND "disabledAt" IS NULL GROUP BY one ORDER BY 2 DESC, 1 LIMIT 2000`,
  });
}

/** A provider checks the client before the code, so a made-up code shows whether the secret is right. */
async function providerProblem(platform: Platform): Promise<string | false> {
  try {
    await providerOf(platform, 0);
    await redeemCode(platform, newToken(), newToken());
    return false;
  } catch (error) {
    if (!(error instanceof SsoFailure)) throw error;
    return error.problem !== 'stale' && error.message;
  }
}

/** What stands in the way of signing in, each with what to do about it. */
export async function signInProblems(caller: Caller): Promise<string[]> {
  demand(caller, 'access.manage');
  const { platform } = caller;
  const { db } = platform;
  const admins = await db.principal.findMany({
    where: { kind: 'person', disabledAt: null, roles: { has: 'admin' } },
  });
  const problems = [
    admins.length > 0 &&
      (await ableAdminIds(platform, db)).length === 0 &&
      'No admin can sign in. Run `signalbox recover EMAIL` beside the server.',
  ];
  const settings = ssoSettings(platform);
  if (settings) {
    const policy = await readPolicy(db);
    const seen = { ssoIssuer: settings.issuer };
    const groupless =
      (await db.principal.count({ where: seen })) > 0 &&
      !(await db.principal.findFirst({ where: { ...seen, groups: { isEmpty: false } } }));
    const kept = admins.find(
      ({ followsGroups, groups }) =>
        followsGroups && !rulesFor(policy, groups).some(({ roles }) => roles.includes('admin')),
    );
    const trouble = await db.ssoTrouble.findFirst({
      where: { at: { gt: new Date(Date.now() - TROUBLE_MS) } },
    });
    problems.push(
      (await providerProblem(platform)) ||
        (trouble !== null &&
          `The last single sign-on failed, at ${trouble.at.toUTCString()}. ${trouble.cause}`),
      !policy.everyoneMayAsk &&
        !policy.rules.some(({ roles }) => roles.length > 0) &&
        'No group is mapped to a role, so single sign-on lets nobody new in.',
      groupless &&
        policy.rules.length > 0 &&
        `Nobody has signed in with any group. Check that the provider sends the claim “${settings.groupsClaim}”, and SIGNALBOX_OIDC_SCOPES.`,
      kept !== undefined &&
        `${kept.name} is in no admin group, and was kept as the last admin. Name another admin, then save the mapping again.`,
    );
  }
  return problems.filter((problem) => problem !== false);
}
