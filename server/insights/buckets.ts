import { MINUTE_MS } from '../domain/durations';

/**
 * The lengths of buckets, in minutes, each a multiple of the one before. Every zone's midnight falls on a
 * quarter of an hour; the larger buckets let a year be summed from a few dozen.
 */
export const GRAINS = [15, 60, 240, 1440, 7200, 43_200] as const;

/** Milliseconds since the epoch. `from` is included and `to` is not. */
export interface Span {
  from: number;
  to: number;
}

export function bucketOf(time: number, minutes: number): number {
  return Math.floor(time / (minutes * MINUTE_MS)) * minutes * MINUTE_MS;
}

/** The fewest buckets that cover a span exactly, as runs of one length. Its ends are first moved back to a quarter hour. */
export function tile(span: Span): (Span & { minutes: number })[] {
  const tiles: (Span & { minutes: number })[] = [];
  const end = bucketOf(span.to, GRAINS[0]);
  for (let at = bucketOf(span.from, GRAINS[0]); at < end;) {
    const minutes =
      GRAINS.findLast((grain) => bucketOf(at, grain) === at && at + grain * MINUTE_MS <= end) ?? GRAINS[0];
    const [last, to] = [tiles.at(-1), at + minutes * MINUTE_MS];
    if (last?.minutes === minutes) last.to = to;
    else tiles.push({ minutes, from: at, to });
    at = to;
  }
  return tiles;
}
