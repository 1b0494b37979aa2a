import { limitOf } from '../budget/allowance';
import { describeShortfall, refusalBy, windowsFor } from '../budget/in-force';
import { charge, reserve, type Held } from '../budget/ledger';
import { LEASE_MS, liveHolds } from '../budget/sweep';
import type { JsonObject } from '../domain/json';
import { runHint } from '../domain/live';
import { GatewayError } from './errors';
import { UpstreamFailure } from './exchange';
import { sealContent } from './kept-content';
import { countModelCall, traceModel } from './observe';
import { draftOf, newModelStream, type ModelCall } from './open-call';
import { costOf, dearestPrompt, quoteOf } from './prices';
import type { PromptSize } from './prompt-size';
import type { Upstream } from './upstreams';
import { promptTokensOf, type Usage } from './wire/openai';

export interface Model {
  upstream: Upstream;
  model: string;
}

/** Why this model is asked, and not the route's first choice. */
export interface Marks {
  /** A model before it failed. */
  fallback: boolean;
  /** A model before it could not be afforded. */
  downgraded: boolean;
  /** An answer before it failed its check. */
  escalated: boolean;
}

export interface Demand extends PromptSize {
  /** The output tokens that each of `choices` replies may have. */
  outputTokens: number;
  choices: number;
}

/** What an attempt has got so far. It is filled in as it goes, so that a failure leaves what it knew. */
export interface Progress {
  usage: Usage | null;
  /** Part of the reply has reached the caller. */
  begun: boolean;
  /** More facts for the event. */
  data: JsonObject;
  content: { prompt?: unknown; reply?: unknown };
}

export interface Work<T> {
  demand: Demand;
  send(model: Model, maxTokens: number, marks: Marks, progress: Progress): Promise<T>;
}

export type Attempt<T> =
  | { is: 'answered'; value: T }
  | { is: 'failed'; error: GatewayError; begun: boolean }
  | { is: 'unaffordable'; error: GatewayError; budgetId?: string };

function figuresOf({ upstream, model }: Model, demand: Demand, usage: Usage): JsonObject & Figures {
  const promptTokens = promptTokensOf(usage);
  const quote = quoteOf(upstream, model, promptTokens);
  const repeatedTokens = Math.round(promptTokens * demand.repeatedShare);
  return {
    basis: quote.source === 'assumed' ? 'assumed' : 'metered',
    usage,
    price: quote,
    repeatedTokens,
    repeatedMicros: Math.round(Math.max(0, repeatedTokens - usage.cacheRead) * quote.input),
    meteredMicros: costOf(quote, usage),
    tokens: promptTokens + usage.output,
  };
}

interface Figures {
  meteredMicros: number;
  tokens: number;
}

function figuresWithoutUsage({ micros, tokens }: Held, mayBeBilled: boolean): JsonObject & Figures {
  return mayBeBilled
    ? { basis: 'estimated', meteredMicros: micros, tokens }
    : { basis: 'metered', meteredMicros: 0, tokens: 0 };
}

/** The call path for one model: reserve and record, send, and settle on every exit. */
export async function attempt<T>(
  call: ModelCall,
  work: Work<T>,
  target: Model,
  marks: Marks,
  least: { outputTokens: number; tentative: boolean },
): Promise<Attempt<T>> {
  const { platform, payer } = call;
  const { actor, run } = payer;
  const { demand } = work;
  const id = newModelStream();
  const facts = { upstreamId: target.upstream.id, model: target.model, ...marks };
  const quote = quoteOf(target.upstream, target.model, demand.mostTokens);
  const windows = await windowsFor(platform, payer, Date.now());
  const held = await reserve(platform, {
    id,
    leaseMs: LEASE_MS,
    tentative: least.tentative,
    limits: [...(run ? [limitOf(run.allowance)] : []), ...windows.map(({ limit }) => limit)],
    micros: dearestPrompt(quote, demand.mostTokens),
    tokens: demand.mostTokens,
    units: {
      unitMicros: quote.output * demand.choices,
      unitTokens: demand.choices,
      leastUnits: Math.min(least.outputTokens, demand.outputTokens),
      mostUnits: demand.outputTokens,
    },
    record: { actor, draft: draftOf(call, 'model.called', facts) },
  });
  if (held.is === 'short') {
    if (held.of === 'closed') throw new GatewayError('invalid_api_key', 'The step of this token has ended.');
    const shared = refusalBy(windows, held);
    const message =
      shared?.message ??
      `This step’s share of its run’s budget ${describeShortfall(held)}. It does not reset.`;
    const error = new GatewayError(shared?.reason ?? 'over_budget', message, shared?.resetsAt);
    return { is: 'unaffordable', error, budgetId: shared?.budgetId };
  }

  const progress: Progress = { usage: null, begun: false, data: {}, content: {} };
  const started = performance.now();
  liveHolds(platform).add(id);
  let outcome = { code: 'internal_error', mayBeBilled: true };
  try {
    const value = await traceModel(call, target, progress, () =>
      work.send(target, held.units, marks, progress),
    );
    outcome = { code: 'succeeded', mayBeBilled: true };
    return { is: 'answered', value };
  } catch (error) {
    if (!(error instanceof GatewayError)) throw error;
    outcome = { code: error.code, mayBeBilled: error instanceof UpstreamFailure && error.mayBeBilled };
    return { is: 'failed', error, begun: progress.begun };
  } finally {
    const figures = progress.usage
      ? figuresOf(target, demand, progress.usage)
      : figuresWithoutUsage(held, outcome.mayBeBilled);
    const ms = performance.now() - started;
    countModelCall(call, target, {
      outcome: outcome.code,
      ms,
      micros: figures.meteredMicros,
      usage: progress.usage,
    });
    const draft = draftOf(call, 'model.called', facts, progress.data, figures, {
      outcome: outcome.code,
      reservedMicros: held.micros,
      cappedAt: held.units < demand.outputTokens ? held.units : undefined,
      latencyMs: Math.round(ms),
    });
    const kept = call.guardrails.keepContent ? sealContent(platform, payer, progress.content) : [];
    draft.payloads = Object.fromEntries(kept.map(({ name, ref }) => [name, ref]));
    // If this write is lost, the hold lapses and is settled as reserved.
    await charge(platform, {
      id,
      micros: figures.meteredMicros,
      tokens: figures.tokens,
      fallback: marks.fallback && outcome.code === 'succeeded',
      record: { draft, actor },
      payloads: kept.map(({ row }) => row),
    }).finally(() => liveHolds(platform).delete(id));
    if (run) platform.bus.publish('run_changed', runHint({ ...run, id: run.runId, teamId: payer.teamId }));
  }
}
