import { setImmediate } from 'node:timers/promises';

let turn: Promise<void> | undefined;

/**
 * Resolves for all who wait on it at once, when this turn's I/O has been read. They then pass through each
 * stretch of code one after another, while it is still in the processor's cache.
 */
export function together(): Promise<void> {
  return (turn ??= setImmediate().then(() => (turn = undefined)));
}
