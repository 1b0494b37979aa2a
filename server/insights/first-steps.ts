import { z } from 'zod';
import { ROLES, can } from '../domain/roles';
import { mailSettings } from '../notices/mail';
import { USE_CASES } from '../policy/use-cases';
import { demand, type Caller } from '../access/caller';
import { readPolicy } from '../access/sign-in-policy';
import { ssoSettings } from '../access/sso/settings';

export const firstStepsSchema = z.object({
  done: z.object({
    agent: z.boolean(),
    answer: z.boolean(),
    reviewer: z.boolean(),
    useCase: z.boolean(),
    model: z.boolean(),
    sso: z.boolean(),
    mail: z.boolean(),
  }),
  /** Whether any private range is open to outbound calls. */
  reachesPrivate: z.boolean(),
});
export type FirstSteps = z.infer<typeof firstStepsSchema>;

const REVIEWING = ROLES.filter((role) => can({ roles: [role], grants: [] }, 'reviews.decide'));

/** Read from what exists and never stored, so that a step counts however it was done. */
export async function readFirstSteps(caller: Caller): Promise<FirstSteps> {
  demand(caller, 'access.manage');
  const { platform } = caller;
  const { db } = platform;
  const [agents, answers, reviewers, useCases, upstreams, { rules }] = await Promise.all([
    db.agent.count({ where: { kind: 'agent' }, take: 1 }),
    db.run.findFirst({ where: { status: 'completed' }, orderBy: { createdAt: 'asc' }, select: { id: true } }),
    db.principal.count({
      where: { kind: 'person', disabledAt: null, roles: { hasSome: REVIEWING } },
      take: 2,
    }),
    db.configuration.count({ where: { kind: USE_CASES.name }, take: 1 }),
    db.upstream.count({ take: 1 }),
    readPolicy(db),
  ]);
  return {
    done: {
      agent: agents > 0,
      answer: answers !== null,
      // Nobody approves their own request, so it takes two.
      reviewer: reviewers > 1,
      useCase: useCases > 0,
      model: upstreams > 0,
      sso: ssoSettings(platform) !== null && rules.length > 0,
      mail: mailSettings(platform) !== null,
    },
    reachesPrivate: platform.config.allowedNetworks.length > 0,
  };
}
