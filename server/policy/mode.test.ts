import { expect, test } from 'vitest';
import { useCaseSchema } from '../domain/use-case';
import { modeAt, paceOf } from './mode';

const windows = [
  { mode: 'fast_cheap', from: '12:00', to: '13:00' },
  { mode: 'smart_cheap', from: '22:00', to: '06:00', days: [5, 7] },
  { mode: 'smart_cheap', from: '00:00', to: '24:00', days: [3] },
];
const useCase = useCaseSchema.parse({
  name: 'Reports',
  batchMinutes: 420,
  schedule: { zone: 'Europe/Berlin', windows },
});

test.each([
  ['2026-01-05T10:59:59Z', 'smart_fast', 'just before a window'],
  ['2026-01-05T11:00:00Z', 'fast_cheap', 'noon in winter'],
  ['2026-01-05T12:00:00Z', 'smart_fast', 'the end of a window'],
  ['2026-07-06T10:00:00Z', 'fast_cheap', 'noon in summer'],
  ['2026-01-09T21:00:00Z', 'smart_cheap', 'Friday night'],
  ['2026-01-10T04:59:00Z', 'smart_cheap', 'the Saturday morning after it'],
  ['2026-01-10T21:00:00Z', 'smart_fast', 'Saturday night'],
  ['2026-01-09T04:00:00Z', 'smart_fast', 'Friday morning'],
  ['2026-01-12T01:00:00Z', 'smart_cheap', 'the Monday morning after Sunday night'],
  ['2026-01-07T22:59:00Z', 'smart_cheap', 'the last minute of a whole day'],
  ['2026-01-07T11:30:00Z', 'fast_cheap', 'two windows at once'],
])('at %s the mode is %s: %s', (at, mode) => expect(modeAt(useCase, Date.parse(at))).toBe(mode));

test('only a mode that may wait is batched, from midnight in the schedule’s zone, and goes behind other work', () => {
  const at = (time) => paceOf(useCase, Date.parse(time));
  const [waiting, hurried] = [at('2026-01-07T07:00:00Z'), at('2026-01-07T11:30:00Z')];
  expect(waiting.deferredUntil).toBe(Date.parse('2026-01-07T14:00:00+01:00'));
  expect(at('2026-01-07T21:00:00Z').deferredUntil).toBe(Date.parse('2026-01-08T00:00:00+01:00'));
  expect(hurried.deferredUntil).toBeUndefined();
  expect(waiting.priority).toBeLessThan(hurried.priority);
});

test.each([
  { zone: 'Berlin', windows },
  { zone: 'UTC', windows: [{ mode: 'fast_cheap', from: '09:00', to: '09:00' }] },
  { zone: 'UTC', windows: [{ mode: 'fast_cheap', from: '9:00', to: '17:00' }] },
])('a schedule that cannot be followed is refused', (schedule) => {
  expect(useCaseSchema.safeParse({ name: 'Reports', schedule }).success).toBe(false);
});
