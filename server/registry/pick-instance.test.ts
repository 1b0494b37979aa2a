import { expect, test } from 'vitest';
import { pickInstance } from './pick-instance';

const NOW = 1_000_000;
const WEIGHTS = { availability: 0.4, latency: 0.3, errors: 0.3 };
const fresh = (reading, age = 0) => ({ latencyMs: 10, errorRate: 0, ...reading, at: NOW - age });
const sent = (...ages) => new Set(ages.map((age) => ({ at: NOW - age })));

/** The share of picks that go to `b`, beside a healthy and quick `a`. */
function shareOfB({ state = 'healthy', ...pace }, { avoid = [], ...routing } = {}) {
  const idle = { seen: null, said: null, inFlight: sent(), restUntil: 0 };
  const instances = [
    { id: 'a', state: 'healthy', pace: { ...idle, seen: fresh({}), said: fresh({ freeCapacity: 9 }) } },
    { id: 'b', state, pace: { ...idle, ...pace } },
  ];
  const registry = {
    standing: new Map(),
    instances: new Map([['v', instances]]),
    routing: { strategy: 'adaptive', weights: WEIGHTS, ...routing },
  };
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
  ['a slow one', { seen: fresh({ latencyMs: 1000 }) }, 0.03],
  ['one that was slow a while ago', { seen: fresh({ latencyMs: 1000 }, 30_000) }, 0.5],
  ['one with a call under way', { inFlight: sent(5) }, 0.33],
  ['one with a call that hangs', { inFlight: sent(500) }, 0],
  ['one that says half its calls fail', { said: fresh({ errorRate: 0.5 }) }, 0.164],
  ['one with a third of the room', { said: fresh({ freeCapacity: 3 }) }, 0.25],
  [
    'one whose last place has been taken since',
    { said: fresh({ freeCapacity: 1 }, 20), inFlight: sent(5) },
    0,
  ],
  ['one that says it is full', { said: fresh({ freeCapacity: 0 }, 29_999) }, 0],
  ['one that said so 30 seconds ago', { said: fresh({ freeCapacity: 0 }, 30_000) }, 0.5],
])('%s', (_name, b, share) => expect(shareOfB(b)).toBeCloseTo(share, 2));

test('an instance that the step failed on is the last resort, and an open one is none', () => {
  expect(shareOfB({ state: 'degraded' }, { avoid: ['a'] })).toBe(1);
  expect(shareOfB({}, { avoid: ['a', 'b'] })).toBe(0.5);
  expect(shareOfB({ state: 'open' }, { avoid: ['a'] })).toBe(0);
});

test('slowness counts for nothing with no weight on it, or under round robin', () => {
  const slow = { seen: fresh({ latencyMs: 1000 }) };
  expect(shareOfB(slow, { weights: { availability: 0.5, latency: 0, errors: 0.5 } })).toBe(0.5);
  expect(shareOfB(slow, { strategy: 'round_robin' })).toBe(0.5);
});
