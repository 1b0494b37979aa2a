import type { Vector } from '../../../search/vector';
import type { Wording } from './wording';

/** A request as the rule sees it. The vector is null while there is no embedding model. */
export interface Point extends Wording {
  vector: Int8Array | null;
}

/** A point with its features weighed by their rarity among the requests that are cached now. */
export interface Weighed<P extends Point = Point> {
  point: P;
  weights: number[];
  length: number;
}

/** The share of likeness that comes from shared words rather than from meaning. */
const WORDS_SHARE = 0.35;
/** Among five requests, a word that all five share is not yet a common word. */
const IMAGINED_REQUESTS = 200;

/** A quarter of the memory, and an error far below the model's own. */
export function quantise(vector: Vector): Int8Array {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  return Int8Array.from(vector, (value) => Math.round((127 * value) / largest));
}

function product(a: Int8Array, b: Int8Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at += 1) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

export function weigh<P extends Point>(point: P, holders: Map<number, number>, total: number): Weighed<P> {
  const rarities = point.features.map((feature) =>
    Math.log((total + IMAGINED_REQUESTS) / ((holders.get(feature) ?? 0) + 0.5)),
  );
  const norm = Math.sqrt(rarities.reduce((sum, rarity) => sum + rarity * rarity, 0)) || 1;
  const length = point.vector ? Math.sqrt(product(point.vector, point.vector)) : 0;
  return { point, weights: rarities.map((rarity) => rarity / norm), length };
}

function sharedWords(a: Weighed, b: Weighed): number {
  const [ours, theirs] = [a.point.features, b.point.features];
  let sum = 0;
  for (let i = 0, j = 0; i < ours.length && j < theirs.length;) {
    const gap = (ours[i] as number) - (theirs[j] as number);
    if (gap === 0) sum += (a.weights[i] as number) * (b.weights[j] as number);
    if (gap <= 0) i += 1;
    if (gap >= 0) j += 1;
  }
  return sum;
}

/** From 0 to 1. `unrelated` is the cosine that the model gives to texts with nothing in common. */
export function likeness(a: Weighed, b: Weighed, unrelated: number): number {
  const words = sharedWords(a, b);
  if (!a.point.vector || !b.point.vector) return words;
  const cosine = product(a.point.vector, b.point.vector) / (a.length * b.length || 1);
  return Math.max(0, WORDS_SHARE * words + ((1 - WORDS_SHARE) * (cosine - unrelated)) / (1 - unrelated));
}
