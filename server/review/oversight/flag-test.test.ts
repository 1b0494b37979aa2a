import { describe, expect, it } from 'vitest';
import { FALSE_FLAG_BOUND, FRESH_TEST, isConclusive, observe } from './flag-test';
import { proportion } from './proportion';

/** `+` is a seed got right and `-` one got wrong. Gives the seed at which the flag is raised, or 0. */
function flaggedAt(record) {
  let test = FRESH_TEST;
  return [...record].findIndex((mark) => isConclusive((test = observe(test, mark === '+')))) + 1;
}

describe('the flag test', () => {
  it.each([
    ['two misses', '--', 0],
    ['three misses from the start', '---', 3],
    ['one miss in ten for a long time', '-+++++++++'.repeat(100), 0],
    ['a lapse after a long good record', `${'+'.repeat(200)}${'-'.repeat(20)}`, 207],
  ])('%s', (_name, record, expected) => expect(flaggedAt(record)).toBe(expected));

  it('stays under its bound over every record of 20 seeds, weighed by its chance for a diligent reviewer', () => {
    const chance = (test, left) => {
      if (isConclusive(test)) return 1;
      return left === 0
        ? 0
        : 0.9 * chance(observe(test, true), left - 1) + 0.1 * chance(observe(test, false), left - 1);
    };
    expect(chance(FRESH_TEST, 20)).toBeGreaterThan(0);
    expect(chance(FRESH_TEST, 20)).toBeLessThan(FALSE_FLAG_BOUND);
  });
});

it.each([
  [8, 10, 0.4902, 0.9433],
  [0, 5, 0, 0.4345],
])('gives %d of %d a Wilson interval', (count, total, low, high) => {
  expect(proportion(count, total)).toMatchObject({
    low: expect.closeTo(low, 4),
    high: expect.closeTo(high, 4),
  });
});
