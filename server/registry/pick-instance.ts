import type { Capability } from '../domain/capability';
import { roomOf, scoresOf, type RoutingWeights } from './health/score';
import type { InstanceView, Registry } from './view';

export interface Routing {
  strategy: 'adaptive' | 'round_robin';
  /** They add up to 1. */
  weights: RoutingWeights;
}

/** How steeply traffic falls with the score: at 0.9 of the best an instance gets 35% as much, at 0.7 it gets 3%. */
const STEEPNESS = 10;
const TRIAL_WEIGHT = 0.1;

/** For round robin, by the list of a version's instances. */
const turns = new WeakMap<InstanceView[], number>();

function lowest(instances: InstanceView[], rankOf: (instance: InstanceView) => number): InstanceView[] {
  const ranks = instances.map(rankOf);
  const least = Math.min(...ranks);
  return instances.filter((_, index) => ranks[index] === least);
}

function nextInTurn(
  all: InstanceView[],
  allowed: InstanceView[],
  isFirstTry: boolean,
): InstanceView | undefined {
  const turn = turns.get(all) ?? 0;
  // A retry takes no turn, or it would skew the shares of first tries.
  if (isFirstTry) turns.set(all, turn + 1);
  return allowed[turn % allowed.length];
}

/** Drawn by weight and not simply the best, so that processes that see the same scores do not herd. */
function draw(
  allowed: InstanceView[],
  routing: Routing,
  random: number,
  now: number,
): InstanceView | undefined {
  const instances = lowest(allowed, ({ state, pace }) => {
    const isFull = pace.restUntil > now || roomOf(pace, now) === 0;
    return 2 * Number(isFull) + Number(state === 'degraded');
  });
  const scores = scoresOf(
    instances.map(({ pace }) => pace),
    routing.weights,
    now,
  );
  const rooms = instances.map(({ pace }) => roomOf(pace, now));
  const mostRoom = Math.max(1, ...rooms.map((room) => room ?? 0));
  const weights = instances.map(({ state, pace }, index) => {
    const share = state === 'trial' ? TRIAL_WEIGHT : 1;
    const headroom = (rooms[index] || mostRoom) / mostRoom / (1 + pace.inFlight.size);
    return share * headroom * (scores[index] ?? 0) ** STEEPNESS + Number.MIN_VALUE;
  });
  let left = random * weights.reduce((sum, weight) => sum + weight);
  return instances.find((_, index) => (left -= weights[index] ?? 0) <= 0) ?? instances[0];
}

/**
 * The instance for a new call, or null when the version is retired or every breaker is open. `avoid`
 * lists those that the step has already failed on; they are used only when there is no other.
 */
export function pickInstance(
  { standing, instances, routing }: Registry,
  { versionId }: Capability,
  avoid: string[],
  random = Math.random,
  now = Date.now(),
): InstanceView | null {
  if (standing.get(versionId)?.status === 'retired') return null;
  const all = instances.get(versionId) ?? [];
  const usable = all.filter(({ state }) => state !== 'open');
  if (usable.length < 2) return usable[0] ?? null;
  const allowed = lowest(usable, ({ id }) => Number(avoid.includes(id)));
  if (routing.strategy === 'round_robin') return nextInTurn(all, allowed, avoid.length === 0) ?? null;
  return draw(allowed, routing, random(), now) ?? null;
}
