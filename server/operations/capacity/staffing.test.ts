import { describe, expect, test } from 'vitest';
import { reviewTimes } from '../../../bench/capacity/simulate';
import { seededRandom } from '../../../bench/support/random';
import { fanOutOf } from '../signals/facts';
import { busyRate } from './measured';
import { openMinutesAWeek } from './queues';
import { loadCarried, loadOf, reviewersNeeded, shareOnTime } from './staffing';

const ITEMS = 12_000;

const workOf = (load, reviewMinutes, spread, targets) => ({
  reviewMinutes,
  spread,
  visits: 1,
  streams: targets.map((targetMinutes) => ({
    targetMinutes,
    itemsAMinute: load / reviewMinutes / targets.length,
  })),
});

/** A plain model of a queue that serves what is due soonest. It is far quicker than the real one, and so can cover more. */
function simulated(work, reviewers) {
  const random = seededRandom(7);
  const span = (ITEMS * work.reviewMinutes) / loadOf(work);
  const arrivals = Array.from({ length: ITEMS }, () => random() * span).sort((a, b) => a - b);
  const times = reviewTimes(work, ITEMS, random);
  const [freeAt, lines] = [Array(reviewers).fill(0), work.streams.map(() => [])];
  let [next, onTime] = [0, 0];
  for (const time of times) {
    const reviewer = freeAt.indexOf(Math.min(...freeAt));
    const now = Math.max(
      freeAt[reviewer],
      lines.some((line) => line.length > 0) ? arrivals[next - 1] : arrivals[next],
    );
    for (; arrivals[next] <= now; next++) {
      const stream = Math.floor(random() * lines.length);
      lines[stream].push(arrivals[next] + work.streams[stream].targetMinutes);
    }
    const due = lines.reduce((a, b) => ((b[0] ?? Infinity) < (a[0] ?? Infinity) ? b : a)).shift();
    freeAt[reviewer] = now + time;
    onTime += Number(now + time <= due);
  }
  return onTime / ITEMS;
}

describe('the reviewers needed', () => {
  test.each([
    [0.5, 5, 0.5, [30]],
    [2.5, 3, 1, [15]],
    [6.5, 6, 0.5, [14]],
    [8, 4, 0.7, [12, 60]],
    [12, 10, 0.25, [16]],
    [14.5, 2, 1, [30, 120, 480]],
    [20, 5, 1, [17]],
    [40, 5, 0.5, [11, 20]],
  ])(
    'for a load of %s, at %s minutes with a spread of %s and targets of %j, are within 15%% of a simulation',
    (...given) => {
      const work = workOf(...given);
      const forecast = reviewersNeeded(work, 0.95);
      let fewest = Math.floor(loadOf(work)) + 1;
      while (simulated(work, fewest) < 0.95 && fewest < 2 * forecast) fewest++;
      expect(Math.abs(forecast - fewest) / fewest).toBeLessThanOrEqual(0.15);
    },
  );

  test('are none for no work, and no number where a review takes longer than the target', () => {
    expect(reviewersNeeded(workOf(0, 5, 1, [30]), 0.95)).toBe(0);
    expect(reviewersNeeded(workOf(3, 20, 0.5, [15]), 0.95)).toBeNull();
    expect(reviewersNeeded(workOf(1e7, 5, 0.5, [60]), 0.95)).toBeCloseTo(1e7, -1);
  });

  test('carry just the load at which the goal is still held', () => {
    const carried = loadCarried(workOf(1, 6, 0.5, [15]), 10, 0.95);
    expect(shareOnTime(workOf(carried, 6, 0.5, [15]), 10)).toBeCloseTo(0.95, 3);
    expect(loadCarried(workOf(1, 6, 0.5, [15]), 0, 0.95)).toBe(0);
  });
});

test('the busy rate is that of the working hours, and never below the mean', () => {
  expect(busyRate([...Array(40).fill(101), ...Array(128).fill(0)], 168)).toBe(100);
  expect(busyRate([1, 1, 1], 168)).toBe(3 / 168);
});

test('a calendar’s open time counts overlapping shifts once', () => {
  const hours = [
    { days: [1, 2, 3, 4, 5], from: '09:00', to: '17:00' },
    { days: [5, 7], from: '16:00', to: '24:00' },
  ];
  expect(openMinutesAWeek({ zone: 'Europe/Berlin', hours, holidays: [] })).toBe((40 + 7 + 8) * 60);
});

test('fan-out is the most steps at one depth', () => {
  const step = (id, ...after) => ({ id, after });
  expect(fanOutOf([step('a'), step('b', 'a'), step('c', 'a'), step('d', 'a'), step('e', 'b', 'c')])).toBe(3);
});
