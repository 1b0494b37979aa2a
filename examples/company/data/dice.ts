import { createHash } from 'node:crypto';

/** Chance that comes out the same for the same seed, so that a restart finds the same company. */
export interface Dice {
  /** From 0 up to, but not including, 1. */
  next(): number;
  /** Both ends included. */
  between(low: number, high: number): number;
  pick<T>(items: readonly T[]): T;
}

export function createDice(seed: string): Dice {
  let throws = 0;
  const next = (): number =>
    createHash('sha256').update(`${seed}:${throws++}`).digest().readUInt32BE() / 2 ** 32;
  const between = (low: number, high: number): number => low + Math.floor(next() * (high - low + 1));
  return { next, between, pick: <T>(items: readonly T[]) => items[between(0, items.length - 1)] as T };
}
