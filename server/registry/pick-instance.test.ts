import { expect, test } from 'vitest';
import { pickInstance } from './pick-instance';

const NOW = 1_000_000;
const fresh = (reading, age = 0) => ({ latencyMs: 10, errorRate: 0, ...reading, at: NOW - age });

/** The share of picks that go to `b`, beside a healthy and quick `a`. */
function shareOfB({ state = 'healthy', ...pace }, avoid = []) {
  const instances = [
    { id: 'a', state: 'healthy', pace: { seen: fresh({}), said: null, restUntil: 0 } },
    { id: 'b', state, pace: { seen: null, said: null, restUntil: 0, ...pace } },
  ];
  const registry = { standing: new Map(), instances: new Map([['v', instances]]) };
  const picks = Array.from({ length: 1000 }, (_, n) =>
    pickInstance(registry, { versionId: 'v' }, avoid, () => (n + 0.5) / 1000, NOW),
  );
  return picks.filter(({ id }) => id === 'b').length / 1000;
}

test.each([
  ['a newcomer', {}, 0.5],
  ['one on trial', { state: 'trial' }, 0.09],
  ['a degraded one', { state: 'degraded' }, 0],
  ['one that asked for a rest', { restUntil: NOW + 1 }, 0],
  ['one that has rested', { restUntil: NOW }, 0.5],
  ['a slow one', { seen: fresh({ latencyMs: 1000 }) }, 0],
  ['one that was slow a while ago', { seen: fresh({ latencyMs: 1000 }, 30_000) }, 0.5],
  ['one that says half its calls fail', { said: fresh({ errorRate: 0.5 }) }, 0.2],
  ['one that says it is full', { said: fresh({ freeCapacity: 0 }, 29_999) }, 0],
  ['one that said so 30 seconds ago', { said: fresh({ freeCapacity: 0 }, 30_000) }, 0.5],
])('%s', (_name, b, share) => expect(shareOfB(b)).toBeCloseTo(share, 2));

test('an instance that the step failed on is the last resort, and an open one is none', () => {
  expect(shareOfB({ state: 'degraded' }, ['a'])).toBe(1);
  expect(shareOfB({}, ['a', 'b'])).toBe(0.5);
  expect(shareOfB({ state: 'open' }, ['a'])).toBe(0);
});
