import { LRUCache } from 'lru-cache';
import type { Endpoint } from '../a2a/wire';
import { HOUR_MS } from '../domain/durations';
import { decrypt, encrypt } from '../platform/crypto/cipher';
import type { Credential } from '../platform/generated/client';
import { perPlatform, type Platform } from '../platform/platform';
import type { Tx } from '../platform/transaction';
import { credentialSchema, type CredentialInput } from './inputs';
import { requestToken } from './oauth';
import type { InstanceView } from './view';

type Headers = Record<string, string>;

/** The origin is part of what is sealed, so that editing the row cannot point a secret elsewhere. */
const contextOf = (agentId: string, origin: string): string => `credential:${agentId}:${origin}`;

/** Replaces the agent's credential for an origin. The new row has a new id, so no cache serves the old one. */
export async function storeCredential(
  tx: Tx,
  agentId: string,
  origin: string,
  credential: CredentialInput,
): Promise<string> {
  await tx.db.credential.deleteMany({ where: { agentId, origin } });
  const sealed = encrypt(tx.platform.keys, JSON.stringify(credential), contextOf(agentId, origin));
  const data = { agentId, origin, kind: credential.kind, sealed, createdAt: tx.now };
  return (await tx.db.credential.create({ data })).id;
}

export async function presentCredential(
  platform: Platform,
  credential: CredentialInput,
): Promise<{ headers: Headers; keepMs?: number }> {
  if (credential.kind === 'bearer') return { headers: { authorization: `Bearer ${credential.token}` } };
  if (credential.kind === 'api_key') return { headers: { [credential.header]: credential.key } };
  const { token, keepMs } = await requestToken(platform, credential);
  return { headers: { authorization: `Bearer ${token}` }, keepMs };
}

/** By credential id. Calls that need a token at the same moment share one request for it. */
const presented = perPlatform(
  (platform) =>
    new LRUCache<string, Headers, Credential>({
      max: 20_000,
      ttl: HOUR_MS,
      ignoreFetchAbort: true,
      async fetchMethod(_id, _stale, { context: { agentId, origin, sealed }, options }) {
        const text = decrypt(platform.keys, sealed, contextOf(agentId, origin));
        const { headers, keepMs } = await presentCredential(
          platform,
          credentialSchema.parse(JSON.parse(text)),
        );
        options.ttl = keepMs ?? options.ttl;
        return headers;
      },
    }),
);

/** The headers for `url`, from the credential that was given for its origin, if there is one. */
export async function headersFor(
  platform: Platform,
  credentials: Credential[],
  url: string,
): Promise<Headers> {
  const credential = credentials.find(({ origin }) => origin === new URL(url).origin);
  return credential ? presented(platform).forceFetch(credential.id, { context: credential }) : {};
}

/** The instance's endpoint, ready to call. Throws a WireError that was not sent when no token can be had. */
export async function authorizeEndpoint(platform: Platform, instance: InstanceView): Promise<Endpoint> {
  const { endpoint, credential } = instance;
  if (!credential) return endpoint;
  return {
    ...endpoint,
    headers: await headersFor(platform, [credential], endpoint.url),
    observe(isSend) {
      const ended = endpoint.observe?.(isSend);
      return (response, failed) => {
        // A token can be revoked before it expires.
        if (response?.status === 401) presented(platform).delete(credential.id);
        ended?.(response, failed);
      };
    },
  };
}
