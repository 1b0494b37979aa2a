import { randomUUID } from 'node:crypto';
import { SignJWT, createLocalJWKSet, jwtVerify } from 'jose';
import { publicUrl, type Platform } from '../../platform/platform';
import type { Call } from '../call';
import type { RunContext } from '../context';
import { ALGORITHM, LONGEST_SECONDS, identityKey, publishedKeys } from './keys';

/** For clocks that differ. */
const GRACE_SECONDS = 30;
const TYPE = 'at+jwt';

export interface IdentityClaims {
  sub: string;
  aud: string;
  exp: number;
  jti: string;
  scope: string;
  /** The agent that acts, and inside it those that it acts for. */
  act: Act;
  client_id: string;
  principal_kind: string;
  attributes: Record<string, string>;
  team_id: string;
  use_case: string;
  case_id: string;
  run_id: string;
  /** Only the token that came with a call has this, and only that one can be exchanged. */
  call?: { key: string; attempt: number };
}
interface Act {
  sub: string;
  act?: Act;
}

export const nowSeconds = (): number => Math.floor(Date.now() / 1000);

export function signIdentity(platform: Platform, claims: IdentityClaims): Promise<string> {
  const { kid, privateKey } = identityKey(platform);
  return new SignJWT({ ...claims })
    .setProtectedHeader({ alg: ALGORITHM, typ: TYPE, kid })
    .setIssuer(publicUrl(platform))
    .setIssuedAt()
    .sign(privateKey);
}

/** Null for a token that is forged or has expired. */
export async function readIdentity(platform: Platform, token: string): Promise<IdentityClaims | null> {
  const expected = { algorithms: [ALGORITHM], typ: TYPE, issuer: publicUrl(platform) };
  return jwtVerify<IdentityClaims>(token, createLocalJWKSet(await publishedKeys(platform)), expected).then(
    ({ payload }) => payload,
    () => null,
  );
}

/**
 * Tells one agent, at one address, whom a call is for. Its tiers stop at the call's own, which the gate has held
 * to the envelope: a step that only reads must not carry the right to pay.
 */
export function identityToken(
  { platform, principal, envelope, runId }: RunContext,
  { key, attempt, agentId, tier, timeoutMs }: Call,
  audience: string,
  dataDomains: string[],
): Promise<string> {
  const tiers = [1, 2, 3].filter((one) => one <= tier).map((one) => `tier:${one}`);
  const domains = dataDomains
    .filter((domain) => envelope.dataDomains?.includes(domain) ?? true)
    .map((domain) => `domain:${encodeURIComponent(domain)}`);
  const callers = envelope.callerAgentIds?.reduce<Act | undefined>((act, sub) => ({ sub, act }), undefined);
  return signIdentity(platform, {
    sub: principal.id,
    aud: audience,
    exp: nowSeconds() + Math.min(Math.ceil(timeoutMs / 1000) + GRACE_SECONDS, LONGEST_SECONDS),
    jti: randomUUID(),
    scope: [...tiers, ...domains].join(' '),
    act: { sub: agentId, act: callers },
    client_id: agentId,
    principal_kind: principal.kind,
    attributes: principal.attributes,
    team_id: principal.teamId,
    use_case: envelope.useCaseKey,
    case_id: envelope.caseId,
    run_id: runId,
    call: { key, attempt },
  });
}
