import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { perPlatform, type Platform } from '../platform';

/** From a lookup to an agent that works for minutes. */
export const SECONDS = [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300];

/** What this process has done itself, so that summing over processes gives the whole. */
export const ownMetrics = perPlatform(() => new Registry());

export function counter(platform: Platform, name: string, help: string, labelNames: string[]): Counter {
  return new Counter({ name: `signalbox_${name}`, help, labelNames, registers: [ownMetrics(platform)] });
}

export function gauge(platform: Platform, name: string, help: string): Gauge {
  return new Gauge({ name: `signalbox_${name}`, help, registers: [ownMetrics(platform)] });
}

export function histogram(
  platform: Platform,
  name: string,
  help: string,
  labelNames: string[],
  buckets = SECONDS,
): Histogram {
  const registers = [ownMetrics(platform)];
  return new Histogram({ name: `signalbox_${name}`, help, labelNames, buckets, registers });
}

/** How many agents, models or use cases get series of their own. */
export const MOST_SUBJECTS = 500;
export const OTHER = 'other';

/** Says whether a subject gets series of its own. The first ones do, and the rest are counted together. */
export function firstSubjects(most = MOST_SUBJECTS): (subject: string) => boolean {
  const seen = new Set<string>();
  return (subject) => seen.has(subject) || (seen.size < most && Boolean(seen.add(subject)));
}
