import NextAuth, { type AuthOptions } from 'next-auth';
import type { OAuthConfig } from 'next-auth/providers/oauth';
import type { NextRequest } from 'next/server';
import {
  consoleHandle,
  type SsoAnswer,
  type SsoOutcome,
  type SsoStart,
} from '@/server/domain/console-handle';
import { SSO_PROVIDER_ID } from '@/server/domain/sso';
import { authOptions } from './auth-options';

type Context = { params: Promise<{ nextauth: string[] }> };

/** next-auth sends the browser off with a state, a nonce and PKCE, and keeps them. `finish` judges the answer. */
function ssoProvider(
  start?: SsoStart,
  finish?: (kept: SsoAnswer['kept']) => Promise<string>,
): OAuthConfig<object> {
  let id = '';
  return {
    id: SSO_PROVIDER_ID,
    name: 'Single sign-on',
    type: 'oauth',
    checks: ['state', 'nonce', 'pkce'],
    clientId: start?.clientId,
    authorization: { url: start?.authorizationUrl, params: { scope: start?.scope } },
    token: {
      async request({ checks }) {
        const { state, nonce, code_verifier: verifier } = checks as Record<string, string | undefined>;
        id = (await finish?.({ state, nonce, verifier })) ?? '';
        return { tokens: {} };
      },
    },
    userinfo: { request: () => ({}) },
    // The cookie names the session and holds nothing else, however many groups there are.
    profile: () => ({ id }),
  };
}

/** The server logs a failure with its cause. */
const QUIET: AuthOptions['logger'] = { error() {}, warn() {}, debug() {} };

export async function serveAuth(request: NextRequest, context: Context): Promise<Response> {
  const handle = consoleHandle();
  const { headers, method } = request;
  const [action, providerId] = (await context.params).nextauth;
  const isStart = action === 'signin' && method === 'POST';
  if (providerId !== SSO_PROVIDER_ID || !(isStart || (action === 'callback' && method === 'GET')))
    return NextAuth(request, context, authOptions(headers, providerId ? [] : [ssoProvider()]));

  const pageOf = (problem: string): string => `${handle.publicUrl}/sign-in?problem=${problem}`;
  const start = await handle.beginSso();
  if ('problem' in start)
    return isStart ? Response.json({ url: pageOf(start.problem) }) : Response.redirect(pageOf(start.problem));
  if (isStart) return NextAuth(request, context, authOptions(headers, [ssoProvider(start.value)]));

  const query = Object.fromEntries(request.nextUrl.searchParams);
  let finishing: Promise<SsoOutcome<string>> | undefined;
  const finish = (kept: SsoAnswer['kept']): Promise<SsoOutcome<string>> =>
    (finishing ??= handle.finishSso({ query, kept }, headers));
  const provider = ssoProvider(start.value, async (kept) => {
    const outcome = await finish(kept);
    if ('problem' in outcome) throw new Error(outcome.problem);
    return outcome.value;
  });
  const response: Response = await NextAuth(request, context, {
    ...authOptions(headers, [provider]),
    logger: QUIET,
  });
  // next-auth gives up without asking when the provider sent an error or a cookie is missing, and says the same of each.
  const outcome = await finish({});
  return 'problem' in outcome ? Response.redirect(pageOf(outcome.problem)) : response;
}
