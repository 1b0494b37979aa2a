import { LRUCache } from 'lru-cache';
import type { Target } from '../domain/model-route';
import { perPlatform } from '../platform/platform';
import { activeStops } from '../policy/stop-switches';
import { attempt, type Attempt, type Work, type Marks, type Model } from './attempt';
import { GatewayError } from './errors';
import { countRefusal } from './observe';
import { refuse, type ModelCall } from './open-call';
import { quoteOf } from './prices';
import { demandNotStopped, pinOf } from './switches';
import { upstreamsView } from './upstreams';

/** A reply with less room than this is not worth paying for. */
const SHORTEST_REPLY = 64;
/** With less room than this, a cheaper model that has room is the better choice. */
const AMPLE_REPLY = 1024;
const FAILURES_TO_REST = 3;
const REST_MS = 15_000;

export interface Served<T> {
  value: T;
  model: string;
  marks: Marks;
}

/** Failures in a row, by model. They are forgotten after a rest, when the model gets its turn back. */
const failuresOf = perPlatform(() => new LRUCache<string, number>({ max: 1000, ttl: REST_MS }));
const nameOf = ({ upstream, model }: Model): string => `${upstream.id} ${model}`;

/** The route's models in the order in which this caller tries them. */
export function targetsOf({ route, priorityMode }: ModelCall): Target[] {
  const rank = ({ preferredIn }: (typeof route.targets)[number]): number =>
    preferredIn.includes(priorityMode) ? 0 : 1;
  return route.targets.toSorted((a, b) => rank(a) - rank(b));
}

function isCheaper(a: Model, b: Model): boolean {
  const [first, second] = [quoteOf(a.upstream, a.model), quoteOf(b.upstream, b.model)];
  return first.input + first.output < second.input + second.output;
}

/** Asks each model in turn until one answers. Once a reply has begun to reach the caller, no other is asked. */
export async function askInTurn<T>(
  call: ModelCall,
  work: Work<T>,
  targets: Target[],
  given: Partial<Marks> = {},
): Promise<Served<T>> {
  const upstreams = await upstreamsView(call.platform);
  const failures = failuresOf(call.platform);
  const models = targets.flatMap(({ upstreamId, model }) => {
    const upstream = upstreams.get(upstreamId);
    return upstream ? { upstream, model } : [];
  });
  const marks: Marks = { fallback: false, downgraded: false, escalated: false, ...given };
  const resting = (model: Model): boolean => (failures.get(nameOf(model)) ?? 0) >= FAILURES_TO_REST;
  let failure: GatewayError | undefined;
  let short: Extract<Attempt<T>, { is: 'unaffordable' }> | undefined;

  for (const [place, target] of models.entries()) {
    // The model before may have taken minutes to fail, so the switches are looked at again.
    const stops = await activeStops(call.platform);
    demandNotStopped(stops, call.payer, call.route.key);
    const pin = pinOf(stops, call.route.key);
    if (pin && (pin.model !== target.model || pin.upstreamId !== target.upstream.id)) {
      failure ??= new GatewayError('stopped', 'The route was pinned to another model meanwhile. Ask again.');
      continue;
    }
    const later = models.slice(place + 1).filter((model) => !resting(model));
    if (later.length > 0 && resting(target)) {
      marks.fallback = true;
      continue;
    }
    const tentative = later.some((model) => isCheaper(model, target));
    const least = { outputTokens: tentative ? AMPLE_REPLY : SHORTEST_REPLY, tentative };
    const result = await attempt(call, work, target, { ...marks }, least);
    if (result.is === 'answered') {
      failures.delete(nameOf(target));
      return { value: result.value, model: target.model, marks };
    }
    if (result.is === 'unaffordable') {
      short = result;
      marks.downgraded = true;
      if (!tentative) break;
    } else {
      failure = result.error;
      if (!failure.code.startsWith('upstream_')) throw failure;
      failures.set(nameOf(target), (failures.get(nameOf(target)) ?? 0) + 1);
      if (result.begun) throw failure;
      marks.fallback = true;
    }
  }
  if (failure || !short)
    throw failure ?? new GatewayError('upstream_error', 'The upstreams of this route have been removed.');
  if (call.payer.run) return refuse(call, short.error, { budgetId: short.budgetId });
  // Outside a run nothing needs explaining, and a caller in a loop would fill the log.
  countRefusal(call, short.error.code);
  throw short.error;
}
