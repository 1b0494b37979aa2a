import { calcPrice, type ModelPrice } from '@pydantic/genai-prices';
import { LRUCache } from 'lru-cache';
import type { Price } from '../domain/model-route';
import type { Micros } from '../domain/money';
import type { Upstream } from './upstreams';
import type { Usage } from './wire/openai';

/** An unknown price is not zero. This one is above most models', so that a budget errs on the safe side. */
const ASSUMED: Price = { input: 15, output: 75 };

export interface Quote extends Price {
  source: 'override' | 'self_hosted' | 'table' | 'assumed';
}

type Priced = Pick<Upstream, 'kind' | 'baseUrl' | 'selfHosted' | 'overrides'>;

// Some prices change with the hour of the day.
const listed = new LRUCache<string, ModelPrice>({ max: 5000, ttl: 60_000 });

function tablePrice({ kind, baseUrl }: Priced, model: string): ModelPrice {
  const name = `${kind} ${baseUrl} ${model}`;
  let price = listed.get(name);
  if (!price) {
    const provider = kind === 'compatible' ? { providerApiUrl: baseUrl } : { providerId: kind };
    // A proxy that the table does not know is taken to charge what the model's maker does.
    price = (calcPrice({}, model, provider) ?? calcPrice({}, model))?.model_price ?? {};
    listed.set(name, price);
  }
  return price;
}

/** Some models charge more for every token once the prompt is long. */
export function quoteOf(upstream: Priced, model: string, promptTokens = 0): Quote {
  const override = upstream.overrides.get(model);
  if (override) return { ...override, source: 'override' };
  if (upstream.selfHosted) return { input: 0, output: 0, source: 'self_hosted' };
  const table = tablePrice(upstream, model);
  const [input, output = 0, cacheRead, cacheWrite] = ['input', 'output', 'cache_read', 'cache_write'].map(
    (bucket) => {
      const rate = table[`${bucket}_mtok`];
      if (typeof rate !== 'object') return rate;
      return rate.tiers.findLast(({ start }) => promptTokens > start)?.price ?? rate.base;
    },
  );
  return input === undefined
    ? { ...ASSUMED, source: 'assumed' }
    : { input, output, cacheRead, cacheWrite, source: 'table' };
}

/** Up to a whole micro, but not for the error that multiplying fractions leaves. */
const wholeMicros = (amount: number): Micros => Math.max(0, Math.ceil(amount - 1e-6));

export function costOf(price: Price, usage: Usage): Micros {
  const { input, output, cacheRead = input, cacheWrite = input } = price;
  return wholeMicros(
    usage.input * input + usage.cacheRead * cacheRead + usage.cacheWrite * cacheWrite + usage.output * output,
  );
}

/** The most that a prompt of this many tokens can cost, however it is cached. */
export function dearestPrompt({ input, cacheRead = 0, cacheWrite = 0 }: Price, tokens: number): Micros {
  return wholeMicros(tokens * Math.max(input, cacheRead, cacheWrite));
}
