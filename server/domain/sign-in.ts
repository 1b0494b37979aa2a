import { z } from 'zod';
import { plainText } from './json';
import { ROLES, roleSchema, type Role } from './roles';

export const MAX_GROUPS = 5000;
export const groupSchema = plainText(500).min(1);

const ruleSchema = z
  .strictObject({
    group: groupSchema.describe('Exactly as the provider sends it'),
    roles: z.array(roleSchema).max(ROLES.length).default([]),
    teamId: z.uuid().nullable().default(null),
  })
  .refine(({ roles, teamId }) => roles.length > 0 || teamId, 'must give a role or a team');
export type GroupRule = z.infer<typeof ruleSchema>;

export const signInPolicySchema = z.strictObject({
  rules: z
    .array(ruleSchema)
    .max(1000)
    .default([])
    .describe('The first rule that gives a team gives the home team'),
  defaultTeamId: z
    .uuid()
    .nullable()
    .default(null)
    .describe('For people whose groups give none. Null is the oldest team'),
  everyoneMayAsk: z
    .boolean()
    .default(false)
    .describe('Makes a requester of anyone whose groups give no role'),
  helpText: plainText(500).default('').describe('Shown to people who have no access'),
  connectVerified: z
    .boolean()
    .default(false)
    .describe('Connects an account, unless an admin’s, to whoever the provider says has proved its address'),
  passwords: z
    .enum(['everyone', 'admins', 'nobody'])
    .default('everyone')
    .describe('Who may sign in with a password'),
  ssoSessionHours: z.int().min(1).max(336).default(12),
  maxKeyDays: z.int().min(1).max(3650).nullable().default(null).describe('The longest life of a new API key'),
});
export type SignInPolicy = z.infer<typeof signInPolicySchema>;

export interface MappedStanding {
  roles: Role[];
  teamId: string;
  otherTeamIds: string[];
}

/** Names match exactly: wherever people can make groups, "Admins" must not pass for "admins". */
export function rulesFor({ rules }: Pick<SignInPolicy, 'rules'>, groups: readonly string[]): GroupRule[] {
  const held = new Set(groups);
  return rules.filter(({ group }) => held.has(group));
}

/** What a set of groups gets. With no role, a person can do nothing. */
export function standingOf(
  policy: Pick<SignInPolicy, 'rules' | 'defaultTeamId' | 'everyoneMayAsk'>,
  groups: readonly string[],
  oldestTeamId: string,
): MappedStanding {
  const matched = rulesFor(policy, groups);
  const roles = ROLES.filter((role) => matched.some((rule) => rule.roles.includes(role)));
  const [teamId = policy.defaultTeamId ?? oldestTeamId, ...otherTeamIds] = new Set(
    matched.flatMap((rule) => rule.teamId ?? []),
  );
  return { roles: roles.length === 0 && policy.everyoneMayAsk ? ['requester'] : roles, teamId, otherTeamIds };
}

/** The token follows the #, which a browser never sends, so it stays out of proxies' logs. */
export const passwordLink = (origin: string, token: string): string => `${origin}/password#${token}`;
