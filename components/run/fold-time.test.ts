import fc from 'fast-check';
import { expect, test } from 'vitest';
import { foldTime } from './fold-time';

const HOUR = 3_600_000;

test('an hour of waiting leaves most of the axis to the calls', () => {
  const calls = [
    { from: 0, to: 100 },
    { from: HOUR, to: HOUR + 100 },
  ];
  const { place, instantAt, folds } = foldTime({ from: 0, to: HOUR + 100 }, calls);
  expect(folds).toEqual([{ from: 100, to: HOUR }]);
  expect(place(100)).toBeGreaterThan(0.4);
  expect(place(HOUR)).toBeLessThan(0.6);
  for (const at of [0, 50, HOUR / 2, HOUR + 50, HOUR + 100]) expect(instantAt(place(at))).toBeCloseTo(at);
});

test('a wait is not idle while another step works', () => {
  const calls = [
    { from: 0, to: 60_000 },
    { from: 10, to: 20 },
  ];
  expect(foldTime({ from: 0, to: 60_010 }, calls).folds).toEqual([]);
});

test('the axis runs from 0 to 1 and never backwards', () => {
  const interval = fc
    .tuple(fc.nat(HOUR), fc.nat(5000))
    .map(([from, length]) => ({ from, to: from + length }));
  fc.assert(
    fc.property(fc.array(interval), (busy) => {
      const to = HOUR + 5000;
      const { place } = foldTime({ from: 0, to }, busy);
      const places = [0, ...busy.flatMap(Object.values).sort((a, b) => a - b), to].map(place);
      expect([places[0], places.at(-1)]).toEqual([0, 1]);
      expect(places).toEqual(places.toSorted((a, b) => a - b));
    }),
    { seed: 1 },
  );
});
