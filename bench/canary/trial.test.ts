import { expect, test } from 'vitest';
import { DEFAULTS, FEWER_ERRORS_MORE_INVALID, NO_TOLERANCE, USUAL, trial } from './trial';

const TRIALS = 100;
const rollbacks = (setting) =>
  Array.from(
    { length: TRIALS },
    (_, seed) => trial({ cases: 4000, share: 0.2, ...setting }, seed + 1) ?? [],
  ).flat();

test('a canary with fewer errors and more invalid tool calls is rolled back for those, in 95% of trials', () => {
  const found = rollbacks({ canary: FEWER_ERRORS_MORE_INVALID, thresholds: DEFAULTS });
  expect(found.filter(({ measures }) => measures.includes('invalidCalls')).length).toBeGreaterThanOrEqual(95);
});

test('an identical canary stays in 95% of trials, even when no rise is tolerated', () => {
  expect(rollbacks({ canary: USUAL, thresholds: NO_TOLERANCE }).length).toBeLessThanOrEqual(5);
});
