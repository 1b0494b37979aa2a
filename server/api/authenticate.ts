import type { IncomingMessage } from 'node:http';
import { principalOfKey } from '../access/api-keys';
import type { Caller } from '../access/caller';
import { noteDenial } from '../access/records';
import { principalOfSession } from '../access/sessions';
import { STEP_TOKEN_PREFIX } from '../calls/step-token';
import { Refusal } from '../domain/errors';
import { publicUrl, type Platform } from '../platform/platform';
import { delegateOf } from '../runs/children';
import { sessionTokenOf } from './session-cookie';

export async function authenticate(platform: Platform, request: IncomingMessage): Promise<Caller> {
  const { authorization, cookie } = request.headers;
  if (authorization && /^Bearer /i.test(authorization)) {
    const principal = await principalOfKey(platform, authorization.slice('Bearer '.length).trim());
    if (principal) return { platform, principal };
    await noteDenial(platform, null, 'api_key');
    throw new Refusal('unauthenticated', 'The API key is unknown, expired or revoked.');
  }
  const token = await sessionTokenOf(platform, cookie);
  const principal = token && (await principalOfSession(platform, token));
  if (!principal)
    throw new Refusal('unauthenticated', 'Sign in, or send an API key as "Authorization: Bearer KEY".');
  if (isFromElsewhere(publicUrl(platform), request))
    throw new Refusal('forbidden', 'This request came from another site.');
  return { platform, principal };
}

export function authenticateDelegable(platform: Platform, request: IncomingMessage): Promise<Caller> {
  const token = request.headers.authorization?.replace(/^Bearer +/i, '');
  return token?.startsWith(STEP_TOKEN_PREFIX) ? delegateOf(platform, token) : authenticate(platform, request);
}

/**
 * A browser sends its cookie whoever asks, but it also says who asked. A sibling host counts as elsewhere, though
 * SameSite lets it through, and so does a link, since an export is put on record. With neither header, the caller is
 * no browser, and holds the cookie itself.
 */
export function isFromElsewhere(ownOrigin: string, { headers }: Pick<IncomingMessage, 'headers'>): boolean {
  const { 'sec-fetch-site': site, origin, host } = headers;
  if (site) return site !== 'same-origin' && site !== 'none';
  if (origin === undefined || origin === ownOrigin) return false;
  // Over plain http a browser sends only Origin, and the server may go by several names.
  return ownOrigin.startsWith('https:') || URL.parse(origin)?.host !== host;
}
