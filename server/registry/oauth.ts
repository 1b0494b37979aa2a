import { z } from 'zod';
import { WireError } from '../a2a/wire';
import { parseJson } from '../domain/json';
import { outbound, OutboundError, type OutboundResponse } from '../platform/network/outbound';
import type { Platform } from '../platform/platform';
import type { CredentialInput } from './inputs';

const tokenSchema = z.object({
  access_token: z.string().regex(/^[!-~]+$/),
  expires_in: z.coerce.number().positive().catch(300),
});
const errorSchema = z.object({ error: z.string().regex(/^\w{1,50}$/) });

/** The client credentials grant of RFC 6749, section 4.4. */
export async function requestToken(
  platform: Platform,
  { tokenUrl, clientId, clientSecret, scope, audience }: Extract<CredentialInput, { kind: 'oauth2' }>,
): Promise<{ token: string; keepMs: number }> {
  const ask = (headers: Record<string, string>, fields: Record<string, string>): Promise<OutboundResponse> =>
    outbound(platform, {
      url: tokenUrl,
      method: 'POST',
      headers: {
        ...headers,
        'content-type': 'application/x-www-form-urlencoded',
        accept: 'application/json',
      },
      body: new URLSearchParams({
        grant_type: 'client_credentials',
        ...(scope && { scope }),
        ...(audience && { audience }),
        ...fields,
      }).toString(),
      maxBytes: 64 * 1024,
    }).catch((error: unknown) => {
      if (!(error instanceof OutboundError)) throw error;
      throw new WireError('agent_unreachable', `No access token could be had. ${error.message}`, false);
    });

  const basic = btoa(`${encodeURIComponent(clientId)}:${encodeURIComponent(clientSecret)}`);
  let response = await ask({ authorization: `Basic ${basic}` }, {});
  // The RFC requires servers to take Basic, but some take the secret only in the body.
  if (response.status === 400 || response.status === 401)
    response = await ask({}, { client_id: clientId, client_secret: clientSecret });

  const body = parseJson(response.body.toString());
  const { data } = tokenSchema.safeParse(body);
  if (response.status < 300 && data)
    return { token: data.access_token, keepMs: Math.ceil(Math.min(data.expires_in, 86_400) * 900) };
  const cause = errorSchema.safeParse(body).data?.error ?? `HTTP ${response.status}`;
  const code = response.status >= 500 ? 'agent_unreachable' : 'auth_required';
  throw new WireError(code, `${new URL(tokenUrl).host} gave no access token (${cause}).`, false);
}
