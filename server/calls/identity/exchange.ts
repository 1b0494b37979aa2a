import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { loadPrincipal } from '../../access/principals';
import { accessStream } from '../../access/records';
import { appendIn } from '../../evidence/append';
import { agentActor } from '../../models/payer';
import type { Platform } from '../../platform/platform';
import { transaction } from '../../platform/transaction';
import { isStepOpen } from '../step-token';
import { nowSeconds, readIdentity, signIdentity } from './token';

export const TOKEN_PATH = '/oauth/token';
const GRANT = 'urn:ietf:params:oauth:grant-type:token-exchange';
const ACCESS_TOKEN = 'urn:ietf:params:oauth:token-type:access_token';
const LONGEST_SECONDS = 300;

const tokenType = z.enum([ACCESS_TOKEN, 'urn:ietf:params:oauth:token-type:jwt']);
const requestSchema = z.object({
  subject_token: z.string(),
  subject_token_type: tokenType,
  requested_token_type: tokenType.default(ACCESS_TOKEN),
  audience: z.union([z.string(), z.array(z.string())]).default([]),
  resource: z.union([z.string(), z.array(z.string())]).default([]),
  scope: z.string().optional(),
  actor_token: z.never('is not taken: the subject token names its agent').optional(),
});

export type Exchanged =
  | { error: string; error_description: string }
  | {
      access_token: string;
      issued_token_type: string;
      token_type: 'Bearer';
      expires_in: number;
      scope: string;
    };

const refused = (error: string, why: string): Exchanged => ({ error, error_description: why });

/** RFC 8693: an agent trades the token of a call under way for one that another service accepts. It can only narrow. */
export async function exchangeToken(platform: Platform, form: Record<string, unknown>): Promise<Exchanged> {
  if (form.grant_type !== GRANT)
    return refused(
      form.grant_type ? 'unsupported_grant_type' : 'invalid_request',
      `grant_type must be ${GRANT}.`,
    );
  const { data: asked, error } = requestSchema.safeParse(form);
  if (!asked)
    return refused(
      'invalid_request',
      `Missing or not supported: ${error.issues.map(({ path }) => path[0]).join(', ')}.`,
    );

  const subject = await readIdentity(platform, asked.subject_token);
  const over = refused('invalid_request', 'The subject token is not that of a call under way.');
  if (!subject?.call) return over;
  const { call, ...claims } = subject;
  const [open, principal, agent] = await Promise.all([
    isStepOpen(platform, { ...call, expiresAt: claims.exp * 1000 }),
    loadPrincipal(platform.db, claims.sub),
    platform.db.agent.findUnique({ where: { id: claims.client_id } }),
  ]);
  if (!open || !principal || !agent?.identityToken) return over;

  const [audience, ...others] = new Set([asked.audience, asked.resource].flat());
  if (!audience || others.length > 0 || !agent.tokenAudiences.includes(audience))
    return refused('invalid_target', 'Name one audience that an admin has allowed for this agent.');
  const scope = asked.scope || claims.scope;
  if (scope.split(' ').some((one) => !claims.scope.split(' ').includes(one)))
    return refused('invalid_scope', `The scope may be at most: ${claims.scope}`);

  const [jti, now] = [randomUUID(), nowSeconds()];
  const exp = Math.min(claims.exp, now + LONGEST_SECONDS);
  const data = { tokenId: jti, forRunId: claims.run_id, principalId: claims.sub, audience, scope };
  await transaction(platform, (tx) =>
    appendIn(tx, accessStream(agent.id), { type: 'token.exchanged', data }, agentActor(agent.id)),
  );
  return {
    access_token: await signIdentity(platform, { ...claims, aud: audience, scope, exp, jti }),
    issued_token_type: asked.requested_token_type,
    token_type: 'Bearer',
    expires_in: exp - now,
    scope,
  };
}
