import { isJsonObject, readPath } from '../../domain/json';
import { MAX_GROUPS, groupSchema } from '../../domain/sign-in';
import type { Platform } from '../../platform/platform';
import { emailSchema } from '../people';
import { SsoFailure, ask, providerOf } from './provider';
import { withoutSlash } from './settings';

type Claims = Record<string, unknown>;

/** Who the provider says that someone is. */
export interface Identity {
  issuer: string;
  subject: string;
  name: string;
  email: string | null;
  /** True only when the provider says that the person has proved the address. */
  verified: boolean;
  groups: string[];
}

/** Undefined when there is no such claim. A name that is an address has dots of its own, so it is tried whole first. */
export function groupsIn(claims: Claims, name: string): string[] | undefined {
  const value = Object.hasOwn(claims, name) ? claims[name] : readPath(claims, name);
  if (value === undefined || value === null) return undefined;
  const given = isJsonObject(value) ? Object.keys(value) : [value].flat();
  // Not trimmed: a group named "admins " is not the admins.
  const groups = [
    ...new Set(given.map((one: unknown) => (typeof one === 'number' ? String(one) : one))),
  ].filter((one): one is string => groupSchema.safeParse(one).success);
  if (groups.length > MAX_GROUPS)
    throw new SsoFailure('too_many_groups', `The provider sent more than ${MAX_GROUPS} groups.`);
  return groups.sort();
}

/** Past 200 groups, Entra ID sends a note in their place. */
const hasOverage = (claims: Claims, name: string): boolean =>
  (isJsonObject(claims._claim_names) && name in claims._claim_names) ||
  (name === 'groups' && Boolean(claims.hasgroups));

/** The address in the note is never followed: the access token goes only where the operator says. */
async function groupsFromGraph(
  platform: Platform,
  graphUrl: string | undefined,
  authorization: string,
): Promise<string[]> {
  if (!graphUrl)
    throw new SsoFailure(
      'too_many_groups',
      'The token has a groups overage, and SIGNALBOX_OIDC_GRAPH_URL is not set.',
    );
  const { status, body } = await ask(platform, {
    url: `${withoutSlash(graphUrl)}/v1.0/me/getMemberGroups`,
    method: 'POST',
    headers: { authorization, 'content-type': 'application/json' },
    // Anyone may be able to join a group of another kind.
    body: JSON.stringify({ securityEnabledOnly: true }),
  });
  const groups = status === 200 && groupsIn(body, 'value');
  if (groups) return groups;
  throw new SsoFailure(
    'too_many_groups',
    `Microsoft Graph answered with status ${status}. Give the application the delegated permission GroupMember.Read.All.`,
  );
}

async function userInfo(
  platform: Platform,
  url: string,
  authorization: string,
  subject: string,
): Promise<Claims> {
  const { status, body } = await ask(platform, { url, headers: { authorization } });
  if (status === 200 && body.sub === subject) return body;
  // Going on without it would strip the person of their roles.
  throw new SsoFailure(
    'bad_token',
    `The userinfo endpoint did not describe the token’s subject (status ${status}).`,
  );
}

const textOf = (value: unknown): string =>
  typeof value === 'string'
    ? value
        .slice(0, 100)
        .replace(/[\p{Cc}\p{Surrogate}]/gu, '')
        .trim()
    : '';

/** Reads a verified ID token, and asks the provider for what that leaves out. */
export async function identityOf(platform: Platform, token: Claims, accessToken: string): Promise<Identity> {
  const { settings, metadata } = await providerOf(platform);
  const { issuer, groupsClaim, graphUrl } = settings;
  const subject = token.sub;
  if (typeof subject !== 'string' || !/^[^\p{Cc}\p{Surrogate}]{1,255}$/u.test(subject))
    throw new SsoFailure('bad_token', 'The token has no usable subject.');
  const authorization = `Bearer ${accessToken}`;
  const inToken = hasOverage(token, groupsClaim)
    ? await groupsFromGraph(platform, graphUrl, authorization)
    : groupsIn(token, groupsClaim);
  const url = metadata.userinfo_endpoint;
  const more = url && !(inToken && token.email) ? await userInfo(platform, url, authorization, subject) : {};

  // An address and the word that it was proved must come from one source.
  const { email: address, email_verified: proved } = token.email ? token : more;
  const email = String(proved) === 'false' ? null : (emailSchema.safeParse(address).data ?? null);
  const names = [token.name, more.name, token.preferred_username, more.preferred_username, address, subject];
  return {
    issuer,
    subject,
    name: names.map(textOf).find(Boolean) ?? 'Unnamed',
    email,
    verified: String(proved) === 'true',
    groups: inToken ?? groupsIn(more, groupsClaim) ?? [],
  };
}
