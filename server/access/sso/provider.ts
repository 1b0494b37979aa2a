import { createLocalJWKSet, errors, jwtVerify, type JWTPayload } from 'jose';
import { z } from 'zod';
import { isJsonObject, parseJson } from '../../domain/json';
import { SSO_CALLBACK_PATH, type SsoProblem } from '../../domain/sso';
import { OutboundError, outbound, type OutboundRequest } from '../../platform/network/outbound';
import { perPlatform, publicUrl, type Platform } from '../../platform/platform';
import { secureUrl, ssoSettings, withoutSlash, type SsoSettings } from './settings';

// next-auth would make these calls itself, past the proxy settings and private authorities of `outbound`.

const FRESH_MS = 10 * 60_000;
const REFETCH_MS = 5000;
const MAX_REPLY_BYTES = 4 * 2 ** 20;

/** `problem` is what the person is told. The message is for an admin. */
export class SsoFailure extends Error {
  override readonly name = 'SsoFailure';

  constructor(
    readonly problem: SsoProblem,
    message: string,
  ) {
    super(message);
  }
}

const metadataSchema = z.object({
  issuer: z.string(),
  authorization_endpoint: secureUrl,
  token_endpoint: secureUrl,
  jwks_uri: secureUrl,
  userinfo_endpoint: secureUrl.optional(),
  token_endpoint_auth_methods_supported: z.array(z.string()).default(['client_secret_basic']),
});
const keySetSchema = z.object({ keys: z.array(z.looseObject({ kty: z.string() })).min(1) });

export interface Provider {
  settings: SsoSettings;
  metadata: z.infer<typeof metadataSchema>;
  keys: ReturnType<typeof createLocalJWKSet>;
}

/** The body is empty unless the reply is a JSON object. */
export async function ask(
  platform: Platform,
  request: OutboundRequest,
): Promise<{ status: number; body: Record<string, unknown> }> {
  const headers = { accept: 'application/json', ...request.headers };
  const reply = await outbound(platform, {
    ...request,
    headers,
    maxBytes: MAX_REPLY_BYTES,
    trusted: true,
  }).catch((error: unknown) => {
    throw error instanceof OutboundError ? new SsoFailure('unreachable', error.message) : error;
  });
  if (reply.status >= 500)
    throw new SsoFailure('unreachable', `${request.url} answered with status ${reply.status}.`);
  const body = parseJson(reply.body.toString());
  return { status: reply.status, body: isJsonObject(body) ? body : {} };
}

async function read<T>(platform: Platform, url: string, schema: z.ZodType<T>): Promise<T> {
  const { status, body } = await ask(platform, { url });
  const parsed = schema.safeParse(body);
  if (status === 200 && parsed.success) return parsed.data;
  const issue = parsed.error?.issues[0];
  const cause =
    status === 200
      ? `has no usable “${issue?.path.join('.')}” (${issue?.message})`
      : `answered with status ${status}`;
  throw new SsoFailure('misconfigured', `${url} ${cause}. Check SIGNALBOX_OIDC_ISSUER.`);
}

async function discover(platform: Platform): Promise<Provider> {
  const settings = ssoSettings(platform);
  if (!settings) throw new SsoFailure('misconfigured', 'SIGNALBOX_OIDC_ISSUER is not set.');
  const metadata = await read(
    platform,
    `${settings.issuer}/.well-known/openid-configuration`,
    metadataSchema,
  );
  if (withoutSlash(metadata.issuer) !== settings.issuer)
    throw new SsoFailure(
      'misconfigured',
      `The provider calls itself ${metadata.issuer}, and SIGNALBOX_OIDC_ISSUER is ${settings.issuer}. They must be the same.`,
    );
  return {
    settings,
    metadata,
    keys: createLocalJWKSet(await read(platform, metadata.jwks_uri, keySetSchema)),
  };
}

const cacheOf = perPlatform((): { at: number; provider?: Promise<Provider> } => ({ at: 0 }));

/** Read when first needed, so that a provider that is down does not stop Signalbox from starting. */
export function providerOf(platform: Platform, maxAgeMs = FRESH_MS): Promise<Provider> {
  const cache = cacheOf(platform);
  if (!cache.provider || Date.now() - cache.at >= maxAgeMs) {
    cache.at = Date.now();
    cache.provider = discover(platform);
    cache.provider.catch(() => (cache.provider = undefined));
  }
  return cache.provider;
}

/** The claims of a token that the provider signed for this client. */
export async function verifyToken(
  platform: Platform,
  token: string,
  requiredClaims: string[],
): Promise<JWTPayload> {
  async function verify({ keys, metadata, settings }: Provider): Promise<JWTPayload> {
    const expected = {
      issuer: metadata.issuer,
      audience: settings.clientId,
      clockTolerance: 60,
      requiredClaims,
    };
    const { payload } = await jwtVerify(token, keys, expected);
    if (payload.azp !== undefined && payload.azp !== settings.clientId)
      throw new SsoFailure('bad_token', 'The token was issued to another client.');
    return payload;
  }
  return verify(await providerOf(platform))
    .catch(async (error: unknown) => {
      // The provider may have a new key.
      if (error instanceof errors.JWKSNoMatchingKey) return verify(await providerOf(platform, REFETCH_MS));
      throw error;
    })
    .catch((error: unknown) => {
      throw error instanceof errors.JOSEError
        ? new SsoFailure('bad_token', `The token was refused: ${error.message}.`)
        : error;
    });
}

/** An OAuth error in the provider's own words, for an admin. */
export const wordsOf = ({ error, error_description: description }: Record<string, unknown>): string =>
  [error, description]
    .filter((part) => typeof part === 'string')
    .join(': ')
    .slice(0, 500);

const tokensSchema = z.object({ id_token: z.string(), access_token: z.string() });

export async function redeemCode(
  platform: Platform,
  code: string,
  verifier: string,
): Promise<z.infer<typeof tokensSchema>> {
  const {
    settings: { clientId, clientSecret },
    metadata,
  } = await providerOf(platform);
  const form = new URLSearchParams({
    grant_type: 'authorization_code',
    code,
    code_verifier: verifier,
    redirect_uri: publicUrl(platform) + SSO_CALLBACK_PATH,
  });
  const headers: Record<string, string> = { 'content-type': 'application/x-www-form-urlencoded' };
  if (clientSecret && metadata.token_endpoint_auth_methods_supported.includes('client_secret_basic')) {
    headers.authorization = `Basic ${btoa([clientId, clientSecret].map(encodeURIComponent).join(':'))}`;
  } else {
    form.set('client_id', clientId);
    if (clientSecret) form.set('client_secret', clientSecret);
  }
  const { status, body } = await ask(platform, {
    url: metadata.token_endpoint,
    method: 'POST',
    headers,
    body: form.toString(),
  });
  const tokens = tokensSchema.safeParse(body).data;
  if (status === 200 && tokens) return tokens;
  if (body.error === 'invalid_grant')
    throw new SsoFailure('stale', `The provider refused the code (${wordsOf(body)}).`);
  throw new SsoFailure(
    'misconfigured',
    `The provider gave no ID token (${wordsOf(body) || `status ${status}`}). Check SIGNALBOX_OIDC_CLIENT_ID and SIGNALBOX_OIDC_CLIENT_SECRET.`,
  );
}
