import { randomBytes } from 'node:crypto';
import { systemCaller, type Caller } from '../../../server/access/caller';
import { command } from '../../../server/access/command';
import { hashPassword } from '../../../server/access/local/passwords';
import { insertPerson } from '../../../server/access/people';
import { readPolicy } from '../../../server/access/sign-in-policy';
import { loadPrincipal } from '../../../server/access/principals';
import { savePolicy } from '../../../server/access/save-policy';
import { createTeam, listTeams } from '../../../server/access/teams';
import type { Role } from '../../../server/domain/roles';
import { signInPolicySchema } from '../../../server/domain/sign-in';
import type { Platform } from '../../../server/platform/platform';
import { STAFF_TEAMS, type StaffTeam } from '../agents/agent';
import type { Memory } from '../memory';

export const CUSTOMER_TEAM = 'Customers';

export interface Account {
  /** Also the first part of the e-mail address. */
  key: string;
  name: string;
  roles: Role[];
  team: StaffTeam | typeof CUSTOMER_TEAM;
  /** Leads and owners answer for the whole company, so that their dashboards show all of it. */
  inEveryTeam?: boolean;
  readsContent?: boolean;
  useCaseKeys?: string[];
  /** Makes it an end user, who may reach only this customer's records. */
  customerId?: string;
}

/** The accounts that a person can sign in to. */
const ACCOUNTS: Account[] = [
  { key: 'requester', name: 'Support rep', roles: ['requester'], team: 'Support' },
  { key: 'reviewer', name: 'Reviewer', roles: ['reviewer'], team: 'Support', inEveryTeam: true },
  { key: 'lead', name: 'Team lead', roles: ['lead'], team: 'Support', inEveryTeam: true },
  { key: 'owner', name: 'Agent owner', roles: ['owner'], team: 'Support', inEveryTeam: true },
  { key: 'operator', name: 'Operator', roles: ['operator'], team: 'IT' },
  { key: 'auditor', name: 'Auditor', roles: ['auditor'], team: 'Finance', readsContent: true },
  { key: 'admin', name: 'Admin', roles: ['admin'], team: 'Support', inEveryTeam: true },
  { key: 'customer', name: 'Customer', roles: ['requester'], team: CUSTOMER_TEAM, customerId: 'CUS-101' },
];

export const emailOf = (key: string): string => `${key}@example.com`;

/** Makes the teams that are missing, and returns the id of every team by its name. */
export async function installTeams(platform: Platform): Promise<Map<string, string>> {
  const caller = systemCaller(platform);
  const teams = new Map((await listTeams(caller)).map(({ name, id }) => [name, id]));
  for (const name of [...STAFF_TEAMS, CUSTOMER_TEAM]) {
    if (!teams.has(name)) teams.set(name, (await createTeam(caller, { name })).id);
  }
  return teams;
}

/** The demo has no identity provider. The mapping is there to be looked at and tried. */
export async function installGroupMapping(platform: Platform, teams: Map<string, string>): Promise<void> {
  if ((await readPolicy(platform.db)).version > 0) return;
  const rules = [
    { group: 'signalbox-admins', roles: ['admin'] },
    { group: 'support-leads', roles: ['lead', 'reviewer'], teamId: teams.get('Support') },
    { group: 'support', roles: ['requester'], teamId: teams.get('Support') },
    { group: 'internal-audit', roles: ['auditor'], teamId: teams.get('Finance') },
  ];
  const helpText = 'Ask the IT service desk to add you to your department’s group.';
  await savePolicy(systemCaller(platform), signInPolicySchema.parse({ rules, helpText }));
}

export function staffTeamIds(teams: Map<string, string>): string[] {
  return [...teams].flatMap(([name, id]) => (name === CUSTOMER_TEAM ? [] : [id]));
}

/** Makes the account unless it exists, and returns its id. Without a password, nobody can sign in to it. */
export async function installAccount(
  platform: Platform,
  teams: Map<string, string>,
  account: Account,
  password?: string,
): Promise<string> {
  const { name, roles, customerId, useCaseKeys } = account;
  const email = emailOf(account.key);
  const existing = await platform.db.principal.findUnique({ where: { email } });
  if (existing) return existing.id;
  const teamId = teams.get(account.team) ?? '';
  const passwordHash = password ? await hashPassword(password) : '';
  const { id } = await command(systemCaller(platform), 'access.manage', async (tx) => {
    const made = await insertPerson(
      tx,
      {
        name,
        email,
        roles,
        teamId,
        useCaseKeys,
        otherTeamIds: account.inEveryTeam ? staffTeamIds(teams).filter((other) => other !== teamId) : [],
        grants: account.readsContent ? ['content.read'] : [],
        attributes: customerId ? { customerId } : {},
      },
      passwordHash,
    );
    if (customerId) await tx.db.principal.update({ where: made.result, data: { kind: 'end_user' } });
    return made;
  });
  return id;
}

export interface SignIn extends Account {
  id: string;
  email: string;
  password: string;
}

export function installSignIns(
  platform: Platform,
  teams: Map<string, string>,
  memory: Memory,
): Promise<SignIn[]> {
  // Saved before the accounts are made, so that a crash cannot leave one whose password is lost.
  memory.change(({ passwords }) => {
    for (const { key } of ACCOUNTS) passwords[key] ??= randomBytes(8).toString('hex');
  });
  return Promise.all(
    ACCOUNTS.map(async (account) => {
      const password = memory.value.passwords[account.key] ?? '';
      const id = await installAccount(platform, teams, account, password);
      return { ...account, id, email: emailOf(account.key), password };
    }),
  );
}

export async function callerFor(platform: Platform, id: string): Promise<Caller> {
  const principal = await loadPrincipal(platform.db, id);
  if (!principal) throw new Error('An account of the example company has been disabled.');
  return { platform, principal };
}

export function adminOf(platform: Platform, { signIns }: { signIns: SignIn[] }): Promise<Caller> {
  return callerFor(platform, signIns.find(({ key }) => key === 'admin')?.id ?? '');
}
