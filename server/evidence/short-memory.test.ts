import { expect, test } from 'vitest';
import { shortMemory } from './short-memory';

test('it keeps at least the last few entries, and at most twice as many', () => {
  const memory = shortMemory(2, () => 0);
  for (const key of 'abcde') memory.set(key, key.toUpperCase());
  expect([...'abcde'].map((key) => memory.get(key))).toEqual([undefined, undefined, 'C', 'D', 'E']);
});

test('a trickle is forgotten by age, long before it would fill the memory', () => {
  let now = 0;
  const memory = shortMemory(1000, () => now);
  for (; now <= 100_000; now += 10_000) memory.set(now, true);
  expect([0, 30_000, 70_000, 100_000].map((key) => memory.get(key))).toEqual([
    undefined,
    undefined,
    true,
    true,
  ]);
});
