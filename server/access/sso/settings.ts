import { z } from 'zod';
import { parseSettings } from '../../platform/config';
import { perPlatform } from '../../platform/platform';

/** Tokens and the client's secret cross this connection, so it is encrypted unless it stays on the host. */
export const secureUrl = z.string().refine((text) => {
  const url = URL.parse(text);
  return (
    url?.protocol === 'https:' ||
    (url?.protocol === 'http:' && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname))
  );
}, 'must be an https address');

const settingsSchema = z
  .object({
    SIGNALBOX_OIDC_ISSUER: secureUrl
      .refine(
        (url) => !url.includes('/.well-known/'),
        'must be the issuer alone, without /.well-known/openid-configuration',
      )
      .optional(),
    SIGNALBOX_OIDC_CLIENT_ID: z.string().trim().optional(),
    SIGNALBOX_OIDC_CLIENT_SECRET: z.string().trim().optional(),
    SIGNALBOX_OIDC_NAME: z.string().max(40, 'must be 40 characters at most').default('single sign-on'),
    SIGNALBOX_OIDC_SCOPES: z
      .string()
      .transform((list) => [...new Set(['openid', ...list.split(/[\s,]+/).filter(Boolean)])].join(' '))
      .default('openid profile email'),
    SIGNALBOX_OIDC_GROUPS_CLAIM: z.string().default('groups'),
    SIGNALBOX_OIDC_GRAPH_URL: secureUrl.optional(),
  })
  .refine((settings) => !settings.SIGNALBOX_OIDC_ISSUER || settings.SIGNALBOX_OIDC_CLIENT_ID, {
    path: ['SIGNALBOX_OIDC_CLIENT_ID'],
    error: 'must be set when SIGNALBOX_OIDC_ISSUER is',
  })
  .refine((settings) => settings.SIGNALBOX_OIDC_ISSUER || !settings.SIGNALBOX_OIDC_CLIENT_ID, {
    path: ['SIGNALBOX_OIDC_ISSUER'],
    error: 'must be set when SIGNALBOX_OIDC_CLIENT_ID is',
  });

export interface SsoSettings {
  /** With no slash at its end, so that adding one to the setting does not make strangers of everyone. */
  issuer: string;
  clientId: string;
  /** Unset for a public client, which has PKCE alone. */
  clientSecret: string | undefined;
  name: string;
  scopes: string;
  groupsClaim: string;
  /** Where the groups are fetched from when Entra ID leaves them out. */
  graphUrl: string | undefined;
}

export const withoutSlash = (url: string): string => url.replace(/\/$/, '');

/** Null when no provider is set. */
export const ssoSettings = perPlatform(({ config }): SsoSettings | null => {
  const settings = parseSettings(settingsSchema, config.environment);
  const { SIGNALBOX_OIDC_ISSUER: issuer, SIGNALBOX_OIDC_CLIENT_ID: clientId } = settings;
  if (!issuer || !clientId) return null;
  const isEntra = new URL(issuer).hostname === 'login.microsoftonline.com';
  return {
    issuer: withoutSlash(issuer),
    clientId,
    clientSecret: settings.SIGNALBOX_OIDC_CLIENT_SECRET,
    name: settings.SIGNALBOX_OIDC_NAME,
    scopes: settings.SIGNALBOX_OIDC_SCOPES,
    groupsClaim: settings.SIGNALBOX_OIDC_GROUPS_CLAIM,
    graphUrl: settings.SIGNALBOX_OIDC_GRAPH_URL ?? (isEntra ? 'https://graph.microsoft.com' : undefined),
  };
});
