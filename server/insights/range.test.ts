import fc from 'fast-check';
import { DateTime } from 'luxon';
import { expect, test } from 'vitest';
import { GRAINS, bucketOf, tile } from './buckets';
import { resolveRange } from './range';

const QUARTER = 900_000;
const NOW = Date.parse('2027-03-10T20:00:00Z');

function expectPartition(parts, whole) {
  expect([...parts.map(({ from }) => from), whole.to]).toEqual([whole.from, ...parts.map(({ to }) => to)]);
}

test('tiles cover a span exactly, with whole buckets', () => {
  fc.assert(
    fc.property(fc.nat(2e6), fc.nat(40_000), (start, length) => {
      const span = { from: start * QUARTER, to: (start + length) * QUARTER };
      const tiles = tile(span);
      expectPartition(tiles, span);
      expect(tiles.length).toBeLessThan(2 * GRAINS.length);
      for (const { from, to, minutes } of tiles)
        expect([bucketOf(from, minutes), bucketOf(to, minutes)]).toEqual([from, to]);
    }),
    { seed: 1 },
  );
});

test('periods add up to their range, in zones with odd offsets and clock changes at midnight', () => {
  const zones = fc.constantFrom(
    'Asia/Kolkata',
    'Asia/Kathmandu',
    'America/Santiago',
    'America/Havana',
    'Australia/Lord_Howe',
  );
  const day = (n) => DateTime.utc(2026).plus({ days: n }).toISODate();
  fc.assert(
    fc.property(zones, fc.nat(400), fc.oneof(fc.nat(44), fc.nat(400)), (zone, first, more) => {
      const { range, span, previousSpan, periodSpans } = resolveRange(
        { from: day(first), to: day(first + more), zone },
        NOW,
      );
      expect(range).toMatchObject({ from: day(first), to: day(first + more), days: more + 1 });
      expectPartition(periodSpans, span);
      expect(previousSpan.to).toBe(span.from);
      if (range.unit === 'day') expect(periodSpans).toHaveLength(more + 1);
    }),
    { seed: 1 },
  );
});

test('by default it is the last 30 days of the viewer’s calendar', () => {
  expect(resolveRange({ zone: 'Asia/Kolkata' }, NOW).range).toMatchObject({
    from: '2027-02-10',
    to: '2027-03-11',
    end: '2027-03-11T18:30:00.000Z',
  });
});

test('a month is compared with the month before, and only its past days have elapsed', () => {
  const { range, elapsedDays } = resolveRange({ from: '2027-03-01', to: '2027-03-31', zone: 'UTC' }, NOW);
  expect([range.previous, elapsedDays]).toEqual([{ from: '2027-02-01', to: '2027-02-28' }, 10]);
});

test.each([
  [{ zone: 'Mars/Olympus' }, 'time zone'],
  [{ from: '2027-03-02', to: '2027-03-01' }, 'ends before'],
  [{ from: '2001-01-01' }, '10 years'],
  [{ from: '0001-01-01', to: '0001-01-02' }, 'between'],
])('%o is refused', (query, message) => {
  expect(() => resolveRange({ zone: 'UTC', ...query }, NOW)).toThrow(message);
});
