import { routeSchema, type Route } from '../../domain/model-route';
import { quoteOf } from '../prices';
import type { Upstream } from '../upstreams';
import { sizeOf } from './model-size';

const EMBEDS = /embed|minilm|\bbge\b|\be5\b/i;
/** Listed beside chat models, but not served by chat completions, or billed for more than tokens. */
const SPECIAL =
  /audio|image|realtime|live|tts|whisper|transcribe|search|codex|moderation|guard|dall-e|sora|-pro\b/i;

/** The makers' general lines. Numbers in a name are its version, so a new release needs no change here. */
const STRONG = /(?:^|\/)(?:gpt-[\d.]+o?(?:-sol)?|claude-sonnet-[\d.-]+)$/;
const CHEAP = /(?:^|\/)(?:gpt-[\d.]+o?-(?:mini|luna)|claude-haiku-[\d.-]+)$/;

function versionOf(model: string): number {
  const [, major = 0, minor = 0] = /(\d+)(?:[.-](\d{1,2})\b)?/.exec(model) ?? [];
  return Number(major) * 100 + Number(minor);
}

/** Routes that work with what one upstream offers, by key. */
export function defaultRoutes(upstream: Upstream, models: string[]): Map<string, Route> {
  const priced = (model: string): boolean => quoteOf(upstream, model).source !== 'assumed';
  const offered = models.filter((model) => !EMBEDS.test(model) && !SPECIAL.test(model));
  const usable = offered.some(priced) ? offered.filter(priced) : offered;
  const priceOf = (model: string): number => quoteOf(upstream, model).output;
  const byPrice = usable.toSorted((a, b) => priceOf(a) - priceOf(b) || sizeOf(a) - sizeOf(b));
  const pricesTell = !upstream.selfHosted && new Set(usable.map(priceOf)).size > 1;
  const [largest] = usable.toSorted((a, b) => sizeOf(b) - sizeOf(a));
  const newest = (line: RegExp): string | undefined =>
    usable.filter((model) => line.test(model)).sort((a, b) => versionOf(b) - versionOf(a))[0];
  const strong = newest(STRONG) ?? (pricesTell ? byPrice[Math.floor(byPrice.length * 0.75)] : largest);
  const cheap = newest(CHEAP) ?? byPrice[0];
  const embedders = upstream.kind === 'anthropic' ? [] : models.filter((model) => EMBEDS.test(model));
  const embedder = embedders.find((model) => model.includes('small')) ?? embedders[0];

  const target = (model: string): { upstreamId: string; model: string } => ({
    upstreamId: upstream.id,
    model,
  });
  const routes = new Map<string, unknown>();
  if (strong && cheap) {
    const second = strong === cheap ? [] : [{ ...target(cheap), preferredIn: ['fast_cheap'] }];
    routes.set('reasoning', {
      targets: [target(strong), ...second],
      maxOutputTokens: 16_384,
      timeoutMs: 300_000,
    });
    routes.set('fast-classification', {
      targets: [target(cheap)],
      cascade: strong === cheap ? null : target(strong),
    });
  }
  if (embedder) routes.set('embedding', { kind: 'embedding', targets: [target(embedder)] });
  return new Map([...routes].map(([key, route]) => [key, routeSchema.parse(route)]));
}
