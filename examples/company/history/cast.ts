import type { Caller } from '../../../server/access/caller';
import { queueSchema } from '../../../server/domain/queue';
import { reviewRulesSchema } from '../../../server/domain/review-rules';
import { useCaseSchema } from '../../../server/domain/use-case';
import type { Platform } from '../../../server/platform/platform';
import { saveUseCase } from '../../../server/policy/use-cases';
import { saveQueue } from '../../../server/review/queues/manage';
import { listRules, saveRules } from '../../../server/review/rules/manage';
import type { StaffTeam } from '../agents/agent';
import type { Company } from '../company';
import { adminOf, callerFor, installAccount, type Account } from '../install/people';

export const ASKING_TEAMS = ['Support', 'IT', 'Sales', 'Finance', 'Logistics'] as const satisfies StaffTeam[];
export type AskingTeam = (typeof ASKING_TEAMS)[number];

/** Generated traffic has a use case and queues of its own, so that no seed ever stands in for a person's refund. */
export const USE_CASE = 'daily-work';

export interface Reviewer {
  caller: Caller;
  /** Approves whatever comes, in seconds. */
  hasty: boolean;
}

/** The simulated people. Nobody can sign in as them. */
export interface Cast {
  requesters: Map<AskingTeam, Caller>;
  reviewers: Reviewer[];
}

async function installPolicy(admin: Caller): Promise<void> {
  if ((await listRules(admin)).some(({ useCaseKey, version }) => useCaseKey === USE_CASE && version > 0))
    return;
  await saveUseCase(admin, { key: USE_CASE, ...useCaseSchema.parse({ name: 'Daily work (example data)' }) });
  // Four times the usual rate, so that one month holds enough seeds to judge a reviewer by.
  await saveQueue(admin, { key: 'refunds', ...queueSchema.parse({ name: 'Refunds', seedRate: 0.2 }) });
  await saveQueue(admin, { key: 'referrals', ...queueSchema.parse({ name: 'Referrals', seedRate: 0 }) });
  const routing = [
    {
      name: 'Large refunds',
      when: 'tier == 3 && has(args.amountUsd) && args.amountUsd >= 60.0',
      queue: 'refunds',
      priority: 'high',
    },
    { name: 'Other refunds', when: 'tier == 3', queue: 'refunds' },
  ];
  await saveRules(admin, {
    useCaseKey: USE_CASE,
    rules: reviewRulesSchema.parse({ routing, defaultQueue: 'referrals' }),
  });
}

export async function installCast(platform: Platform, company: Company): Promise<Cast> {
  await installPolicy(await adminOf(platform, company));
  const hire = async (account: Account): Promise<Caller> =>
    callerFor(platform, await installAccount(platform, company.teams, account));

  const cast: Cast = { requesters: new Map(), reviewers: [] };
  for (const team of ASKING_TEAMS) {
    const key = `simulated-${team.toLowerCase()}`;
    cast.requesters.set(
      team,
      await hire({
        key,
        name: `${team} staff (simulated)`,
        roles: ['requester'],
        team,
        useCaseKeys: [USE_CASE],
      }),
    );
  }
  for (const shift of ['Morning', 'Afternoon', 'Evening']) {
    const key = `simulated-${shift.toLowerCase()}-reviewer`;
    const caller = await hire({
      key,
      name: `${shift} reviewer (simulated)`,
      roles: ['reviewer'],
      team: 'Support',
      inEveryTeam: true,
    });
    cast.reviewers.push({ caller, hasty: shift === 'Evening' });
  }
  return cast;
}
