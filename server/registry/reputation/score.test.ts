import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isAgentFault } from './run-facts';
import { NEUTRAL, reputationOf, trackRecordSchema } from './score';

const TODAY = 1000;
const after = (byAge) =>
  reputationOf(
    trackRecordSchema.parse({
      days: Object.fromEntries(Object.entries(byAge).map(([age, tally]) => [TODAY - age, tally])),
    }),
    TODAY,
  );
const scoreOf = (tally) => after({ 0: tally }).score;

test('3 of 3 does not outrank 970 of 1,000, however old those are', () => {
  for (const age of [0, 29])
    expect(after({ [age]: { successes: 970, failures: 30 } }).score).toBeGreaterThan(
      scoreOf({ successes: 3 }),
    );
});

test('recent calls weigh more, and those over 30 days old not at all', () => {
  const [good, bad] = [{ successes: 50 }, { failures: 50 }];
  expect(after({ 0: good, 20: bad }).score).toBeGreaterThan(after({ 0: bad, 20: good }).score + 0.4);
  expect(after({ 30: bad })).toMatchObject({ score: NEUTRAL, samples: 0, successRate: null });
});

test.each(['failures', 'violations', 'replans', 'overrides', 'markedWrong', 'slow', 'overPrice'])(
  '%s lower the score',
  (measure) => {
    const record = { successes: 95, failures: 5, reviews: 20 };
    expect(scoreOf({ ...record, [measure]: 10 })).toBeLessThan(scoreOf(record));
  },
);

test('a score stays between 0 and 1', () => {
  const tally = fc.dictionary(
    fc.constantFrom('successes', 'failures', 'replans', 'overrides', 'markedWrong'),
    fc.nat(1e6),
  );
  fc.assert(
    fc.property(tally, (counts) => scoreOf(counts) > 0 && scoreOf(counts) < 1),
    { seed: 1 },
  );
});

test.each([
  ['agent_timeout', true],
  ['contract_violation', true],
  ['invalid_arguments', false],
  ['cancelled', false],
  ['interrupted', false],
  ['agent_refused', false],
])('%s is the agent’s fault: %s', (reason, fault) => {
  expect(isAgentFault({ outcome: 'failed', reason })).toBe(fault);
});
