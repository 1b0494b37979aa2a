import { readAllowance } from '../budget/allowance';
import type { Envelope } from '../domain/envelope';
import type { EventRef } from '../domain/event';
import { parseJson, type JsonObject } from '../domain/json';
import type { Micros } from '../domain/money';
import { SYSTEM, type Principal } from '../domain/principal';
import type { PriorityMode } from '../domain/use-case';
import type { Platform } from '../platform/platform';
import { chat } from './chat';
import { faultOf } from './check';
import { GatewayError, type GatewayCode } from './errors';
import { hangUpNow, type HangUp } from './exchange';
import { payerOfPrincipal, type Payer } from './payer';
import type { ChatRequest } from './wire/openai';

export type CompletionContext =
  | {
      run: {
        runId: string;
        release: number;
        envelope: Envelope;
        priorityMode: PriorityMode;
        principal: Principal;
      };
      /** The most that all of the run's own calls may spend together. */
      allowance: { micros: Micros; tokens: number };
      parents?: EventRef[];
    }
  /** Outside a run, on the budgets of whoever asks. */
  | { principal: Principal; useCaseKey: string; release?: number }
  | { system: true };

export interface CompletionRequest {
  route: string;
  messages: { role: 'system' | 'user' | 'assistant'; content: string }[];
  /** With one, a reply that does not keep it is a failure. */
  schema?: JsonObject;
  maxTokens?: number;
  template?: string;
  signal?: AbortSignal;
}

type Outcome =
  | { ok: true; text: string; json: unknown; model: string; fallback: boolean }
  | { ok: false; code: GatewayCode; message: string };

/** The figures are all that the run's own calls have spent, those of a driver that died included. */
export type Completed = Outcome & { meteredMicros: Micros; tokens: number };

function payerOf(context: CompletionContext): Payer {
  const system = payerOfPrincipal(SYSTEM);
  if ('system' in context) return system;
  if ('principal' in context)
    return {
      ...payerOfPrincipal(context.principal),
      useCaseKey: context.useCaseKey,
      release: context.release,
    };
  const { runId, release, envelope, priorityMode, principal } = context.run;
  return {
    ...system,
    teamId: principal.teamId,
    useCaseKey: envelope.useCaseKey,
    run: {
      runId,
      release,
      priorityMode,
      caseId: envelope.caseId,
      principalId: principal.id,
      parents: context.parents ?? [],
      allowance: { ...context.allowance, id: `run:${runId}` },
    },
  };
}

async function outcomeOf(platform: Platform, payer: Payer, asked: CompletionRequest): Promise<Outcome> {
  const { route, messages, schema, maxTokens, template, signal } = asked;
  const request: ChatRequest = {
    model: route,
    messages: messages.map((message) => ({ ...message })),
    max_tokens: maxTokens,
    response_format: schema && { type: 'json_schema', json_schema: { name: 'reply', schema } },
  };
  const hangUp: HangUp = { happened: signal?.aborted ?? false };
  const onAbort = (): void => hangUpNow(hangUp);
  signal?.addEventListener('abort', onAbort);
  try {
    const { value, model, marks } = await chat(platform, payer, request, { hangUp, template });
    const fault = schema && faultOf(request, value);
    if (fault)
      return { ok: false, code: 'bad_output', message: `The model’s reply failed its check (${fault}).` };
    const content = value.choices[0]?.message.content;
    const text = typeof content === 'string' ? content : '';
    return { ok: true, text, json: schema && parseJson(text), model, fallback: marks.fallback };
  } catch (error) {
    if (error instanceof GatewayError) return { ok: false, code: error.code, message: error.message };
    throw error;
  } finally {
    signal?.removeEventListener('abort', onAbort);
  }
}

/** A model call from inside Signalbox, through the same routes, guardrails, ledger and evidence as any other. */
export async function complete(
  platform: Platform,
  context: CompletionContext,
  request: CompletionRequest,
): Promise<Completed> {
  const payer = payerOf(context);
  const outcome = await outcomeOf(platform, payer, request);
  const spent = payer.run
    ? await readAllowance(platform, payer.run.allowance.id)
    : { meteredMicros: 0, tokens: 0 };
  return { ...outcome, ...spent };
}
