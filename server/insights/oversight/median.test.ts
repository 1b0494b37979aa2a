import fc from 'fast-check';
import { expect, test } from 'vitest';
import { binOf, medianOf } from './median';

test('a median of a few distinct times is exact', () => {
  expect(medianOf([])).toBeNull();
  expect(medianOf([90_000, 2000, 31_000].map(binOf))).toBe(31_000);
  expect(medianOf([2000, 30_000, 50_000, 900_000].map(binOf))).toBe(40_000);
});

test('a median is never more than a fifth out', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 100_000 }), { minLength: 1, size: 'large' }), (times) => {
      const sorted = times.toSorted((a, b) => a - b);
      const exact = (sorted[(times.length - 1) >> 1] + sorted[times.length >> 1]) / 2;
      expect(Math.abs(medianOf(times.map(binOf)) - exact)).toBeLessThanOrEqual(exact / 5);
    }),
    { seed: 1 },
  );
});
