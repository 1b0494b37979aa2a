import { toUsd } from '../domain/money';
import { perPlatform } from '../platform/platform';
import { OTHER, counter, firstSubjects, histogram } from '../platform/telemetry/metrics';
import { traced } from '../platform/telemetry/trace';
import type { Model, Progress } from './attempt';
import type { ModelCall } from './open-call';
import { promptTokensOf, type Usage } from './wire/openai';

const MODEL = ['route', 'model'];

const metricsOf = perPlatform((platform) => ({
  hasSeries: firstSubjects(),
  calls: counter(platform, 'model_calls_total', 'Requests sent to models.', [...MODEL, 'outcome']),
  seconds: histogram(platform, 'model_duration_seconds', 'From a request to the end of its reply.', MODEL),
  tokens: counter(platform, 'model_tokens_total', 'Tokens that models reported.', [...MODEL, 'kind']),
  cost: counter(platform, 'model_cost_usd_total', 'What was charged for model calls.', MODEL),
  refused: counter(platform, 'model_refusals_total', 'Requests that no model was asked.', ['code']),
}));

export function countModelCall(
  { platform, route: { key } }: ModelCall,
  { model }: Model,
  { outcome, ms, micros, usage }: { outcome: string; ms: number; micros: number; usage: Usage | null },
): void {
  const { hasSeries, calls, seconds, tokens, cost } = metricsOf(platform);
  const labels = hasSeries(`${key} ${model}`) ? { route: key, model } : { route: OTHER, model: OTHER };
  calls.inc({ outcome, ...labels });
  seconds.observe(labels, ms / 1000);
  cost.inc(labels, toUsd(Math.max(0, micros)));
  if (!usage) return;
  tokens.inc({ kind: 'input', ...labels }, Math.max(0, promptTokensOf(usage)));
  tokens.inc({ kind: 'output', ...labels }, Math.max(0, usage.output));
}

export function countRefusal({ platform }: ModelCall, code: string): void {
  metricsOf(platform).refused.inc({ code });
}

export function traceModel<T>(
  { platform, route, payer }: ModelCall,
  { upstream, model }: Model,
  progress: Progress,
  send: () => Promise<T>,
): Promise<T> {
  const operation = route.kind === 'chat' ? 'chat' : 'embeddings';
  return traced(
    platform,
    () => ({
      name: `${operation} ${model}`,
      kind: 'client',
      runId: payer.run?.runId,
      attributes: {
        'gen_ai.operation.name': operation,
        'gen_ai.provider.name': upstream.kind,
        'gen_ai.request.model': model,
        'signalbox.route': route.key,
      },
    }),
    send,
    (span) =>
      span.setAttributes({
        'gen_ai.usage.input_tokens': progress.usage ? promptTokensOf(progress.usage) : undefined,
        'gen_ai.usage.output_tokens': progress.usage?.output,
      }),
  );
}
