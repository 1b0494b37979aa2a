import { runStream } from '../domain/event';
import { parseJson, readPath } from '../domain/json';
import type { Micros } from '../domain/money';
import type { PriorityMode } from '../domain/use-case';
import { GatewayError } from '../models/errors';
import { agentActor, type Payer } from '../models/payer';
import { macOf, sameSecret } from '../platform/crypto/mac';
import type { Platform } from '../platform/platform';
import { outgoingTraceparent } from '../platform/telemetry/trace';

export const STEP_TOKEN_PREFIX = 'sbs_';

/** What a step's token says. It is signed and not secret, so it holds only ids and figures. */
export interface StepToken {
  runId: string;
  stepId: string;
  key: string;
  attempt: number;
  agentId: string;
  /** The place of the step's `call.sent` event in the run's stream. */
  sentSeq: number;
  release: number;
  caseId: string;
  principalId: string;
  teamId: string;
  useCaseKey: string;
  priorityMode: PriorityMode;
  allowanceMicros: Micros;
  allowanceTokens: number;
  /** Milliseconds since the epoch. */
  expiresAt: number;
}

type CallId = Pick<StepToken, 'key' | 'attempt'>;

export const allowanceIdOf = ({ key, attempt }: CallId): string => `step:${key}:${attempt}`;

function sign(platform: Platform, body: string): string {
  return `${STEP_TOKEN_PREFIX}${body}.${macOf(platform.keys, 'step token', body)}`;
}

export function mintStepToken(platform: Platform, token: StepToken): string {
  const body = JSON.stringify({ trace: outgoingTraceparent(), ...token });
  return sign(platform, Buffer.from(body).toString('base64url'));
}

/** The traceparent of the call that a bearer's step token was made for. It is believed as a header would be. */
export function claimedTrace(authorization = ''): unknown {
  const body = authorization.split(` ${STEP_TOKEN_PREFIX}`)[1]?.split('.')[0];
  return body && readPath(parseJson(Buffer.from(body, 'base64url').toString()), 'trace');
}

/** Null for a token that is forged or has expired, or whose call is closed. */
export async function readStepToken(platform: Platform, text: string): Promise<StepToken | null> {
  const body = text.slice(STEP_TOKEN_PREFIX.length, text.lastIndexOf('.'));
  if (!sameSecret(text, sign(platform, body))) return null;
  // Only this installation could have signed it, so its shape is known.
  const token = JSON.parse(Buffer.from(body, 'base64url').toString()) as StepToken;
  return (await isStepOpen(platform, token)) ? token : null;
}

export async function isStepOpen(
  platform: Platform,
  token: CallId & Pick<StepToken, 'expiresAt'>,
): Promise<boolean> {
  if (token.expiresAt <= Date.now()) return false;
  const { rowCount } = await platform.pool.query({
    name: 'step-open',
    text: `SELECT 1 FROM "Call" WHERE key = $1 AND attempt = $2 AND outcome = 'sent'
           AND NOT EXISTS (SELECT 1 FROM "Account" WHERE id = $3 AND closed)`,
    values: [token.key, token.attempt, allowanceIdOf(token)],
  });
  return Boolean(rowCount);
}

/** Charges the model calls that are made with a token to its step. */
export async function payerOfStep(platform: Platform, text: string): Promise<Payer> {
  const token = await readStepToken(platform, text);
  if (!token)
    throw new GatewayError('invalid_api_key', 'The step token is not valid, or its step has ended.');
  return payerOfToken(token);
}

export function payerOfToken(token: StepToken): Payer {
  const { runId, stepId, caseId, principalId, release, priorityMode, agentId, teamId, useCaseKey } = token;
  return {
    actor: agentActor(agentId),
    agentId,
    teamId,
    useCaseKey,
    run: {
      runId,
      stepId,
      caseId,
      principalId,
      release,
      priorityMode,
      parents: [{ stream: runStream(runId), seq: token.sentSeq }],
      allowance: { id: allowanceIdOf(token), micros: token.allowanceMicros, tokens: token.allowanceTokens },
    },
  };
}
