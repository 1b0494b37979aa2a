import { expect, test } from 'vitest';
import { nextState, sampleSize } from './breaker';

const policy = { windowSeconds: 60, degradeFailures: 3, openFailures: 5, openShare: 0.5 };

test.each([
  ['healthy', { failed: 2 }, 'healthy'],
  ['healthy', { failed: 3 }, 'degraded'],
  ['degraded', { failed: 4 }, 'degraded'],
  ['degraded', { failed: 5 }, 'open'],
  ['healthy', { failed: 5, succeeded: 5 }, 'open'],
  ['healthy', { failed: 5, succeeded: 15 }, 'degraded'],
  ['healthy', { failed: 4, succeeded: 16 }, 'healthy'],
  ['healthy', { throttled: 20 }, 'degraded'],
  ['degraded', {}, 'healthy'],
  ['healthy', { missedProbes: 2 }, 'healthy'],
  ['healthy', { missedProbes: 3 }, 'degraded'],
  ['degraded', { missedProbes: 100 }, 'degraded'],
  ['degraded', { failed: 3, goodProbes: 9 }, 'degraded'],
  ['open', { goodProbes: 2, succeeded: 9 }, 'open'],
  ['open', { goodProbes: 3 }, 'trial'],
  ['trial', { goodProbes: 100, succeeded: 2 }, 'trial'],
  ['trial', { succeeded: 3 }, 'healthy'],
  ['trial', { succeeded: 2, failed: 1 }, 'open'],
  ['trial', { missedProbes: 3 }, 'open'],
])('%s with %j is %s', (state, { missedProbes = 0, goodProbes = 0, ...calls }, expected) => {
  const facts = {
    state,
    missedProbes,
    goodProbes,
    calls: { succeeded: 0, failed: 0, throttled: 0, ...calls },
  };
  expect(nextState(facts, policy)?.to ?? state).toBe(expected);
});

test('the sample is large enough for any threshold to be reached', () => {
  expect([sampleSize(policy), sampleSize({ ...policy, openFailures: 50, openShare: 0.1 })]).toEqual([
    20, 1000,
  ]);
});
