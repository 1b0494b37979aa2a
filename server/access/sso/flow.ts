import type { SsoAnswer, SsoOutcome, SsoStart } from '../../domain/console-handle';
import { isJsonObject } from '../../domain/json';
import type { SsoProblem } from '../../domain/sso';
import { sameSecret } from '../../platform/crypto/mac';
import type { Platform } from '../../platform/platform';
import { systemCaller } from '../caller';
import { command } from '../command';
import { revokeSessions } from '../manage-sessions';
import { noteFailedSso } from '../records';
import type { Client } from '../sessions';
import { admit } from './admit';
import { identityOf } from './claims';
import { SsoFailure, providerOf, redeemCode, verifyToken, wordsOf } from './provider';

const FOR_AN_ADMIN: SsoProblem[] = ['unreachable', 'misconfigured', 'bad_token', 'too_many_groups'];

async function outcomeOf<T>(platform: Platform, attempt: () => Promise<T>): Promise<SsoOutcome<T>> {
  try {
    return { value: await attempt() };
  } catch (error) {
    if (!(error instanceof SsoFailure)) throw error;
    platform.log.warn({ problem: error.problem, cause: error.message }, 'A single sign-on failed');
    await noteFailedSso(platform, error.problem);
    if (FOR_AN_ADMIN.includes(error.problem)) {
      const trouble = { id: 1, cause: error.message.replace(/[\p{Cc}\p{Surrogate}]/gu, ' '), at: new Date() };
      await platform.db.ssoTrouble.upsert({ where: { id: 1 }, create: trouble, update: trouble });
    }
    return { problem: error.problem };
  }
}

export function beginSso(platform: Platform): Promise<SsoOutcome<SsoStart>> {
  return outcomeOf(platform, async () => {
    const { settings, metadata } = await providerOf(platform);
    return {
      authorizationUrl: metadata.authorization_endpoint,
      clientId: settings.clientId,
      scope: settings.scopes,
    };
  });
}

const REFUSALS = ['access_denied', 'login_required', 'consent_required', 'interaction_required'];
const OUTAGES = ['server_error', 'temporarily_unavailable'];

/** Takes the provider's answer and what the browser kept from the start. The value is the token of a new session. */
export function finishSso(
  platform: Platform,
  { query, kept }: SsoAnswer,
  client: Client,
): Promise<SsoOutcome<string>> {
  return outcomeOf(platform, async () => {
    const { error, code, state = '', iss } = query;
    if (error) {
      const problem = REFUSALS.includes(error)
        ? 'denied'
        : OUTAGES.includes(error)
          ? 'unreachable'
          : 'misconfigured';
      platform.log.warn({ answer: wordsOf(query) }, 'The identity provider sent back an error');
      // Anyone can write this address, so only a code goes where an admin would take it for the provider's word.
      const named = /^[a-z_]{1,40}$/.test(error) ? error : 'an error';
      throw new SsoFailure(
        problem,
        `The provider answered with ${named}. The server log has its description.`,
      );
    }
    if (!code || !kept.state || !kept.nonce || !kept.verifier || !sameSecret(state, kept.state))
      throw new SsoFailure('stale', 'The answer does not belong to a sign-in that this browser began.');
    if (iss !== undefined && iss !== (await providerOf(platform)).metadata.issuer)
      throw new SsoFailure('bad_token', 'The answer names another issuer.');
    const tokens = await redeemCode(platform, code, kept.verifier);
    const claims = await verifyToken(platform, tokens.id_token, ['sub', 'exp', 'iat']);
    if (claims.nonce !== kept.nonce)
      throw new SsoFailure('bad_token', 'The token was made for another sign-in.');
    return admit(platform, await identityOf(platform, claims, tokens.access_token), client);
  });
}

const LOGOUT_EVENT = 'http://schemas.openid.net/event/backchannel-logout';

/** OpenID Connect's back-channel logout. It ends every session of the subject, and says whether the token was good. */
export async function receiveLogout(platform: Platform, token: unknown): Promise<boolean> {
  const claims = await verifyToken(platform, String(token), ['sub', 'exp', 'iat']).catch((error: unknown) => {
    if (error instanceof SsoFailure) return null;
    throw error;
  });
  if (!claims || !isJsonObject(claims.events) || !(LOGOUT_EVENT in claims.events) || 'nonce' in claims)
    return false;
  const { issuer } = (await providerOf(platform)).settings;
  const person = await platform.db.principal.findFirst({
    where: { ssoIssuer: issuer, ssoSubject: String(claims.sub), sessions: { some: {} } },
  });
  if (person) await command(systemCaller(platform), 'access.manage', (tx) => revokeSessions(tx, person.id));
  return true;
}
