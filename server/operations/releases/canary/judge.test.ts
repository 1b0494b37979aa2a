import { expect, test } from 'vitest';
import { thresholdsSchema } from '../../../domain/release';
import { place } from '../../../policy/rollout';
import { intervalOf, regressions } from './judge';
import { markOf } from './marks';
import { count, tallySchema } from './tally';

/** Each side is a list of [how many, what became of them]. */
function trialOf(canary, live, more = {}) {
  const tally = tallySchema.parse({});
  for (const [onCanary, groups] of [
    [true, canary],
    [false, live],
  ])
    for (const [cases, outcome] of groups)
      for (let done = 0; done < cases; done++)
        count(tally, { onCanary, marks: [], costMicros: 10_000, resolved: true, ...outcome });
  return { ...thresholdsSchema.parse({}), expected: [], share: 0.5, tally, ...more };
}

const QUEUED = { marks: ['queueLoad'] };
const BARE = { marks: ['unsourced'] };
const DEAR = { costMicros: 13_000 };

// prettier-ignore
test.each([
  ['nothing has happened yet', [], [], {}, []],
  ['three cases prove nothing', [[3, QUEUED]], [[3]], {}, []],
  ['a clear rise', [[60, QUEUED]], [[10, QUEUED], [50]], {}, ['queueLoad']],
  ['the same counts from a side with a larger share', [[60, QUEUED]], [[10, QUEUED]], { share: 0.85 }, []],
  ['a rise that was expected', [[60, QUEUED]], [[10, QUEUED], [50]], { expected: ['queueLoad'] }, []],
  ['a certain rise within the tolerance', [[21_000, QUEUED]], [[20_000, QUEUED], [1000]], {}, []],
  ['more answers, where none has ever had a source', [[300, BARE]], [[100, BARE], [200, { resolved: false }]], { expected: ['cost'] }, []],
  ['answers that have lost their sources', [[300, BARE]], [[100, BARE], [200]], {}, ['unsourced']],
  ['equal fixed prices', [[500]], [[500]], { tolerance: thresholdsSchema.parse({ tolerance: { cost: 0 } }).tolerance }, []],
  ['a higher fixed price', [[60, DEAR]], [[60]], {}, ['cost']],
  ['a higher price on too few cases', [[20, DEAR]], [[60]], {}, []],
  ['a price where there was none', [[60]], [[60, { costMicros: 0 }]], {}, ['cost']],
  ['the same spend with nothing resolved', [[60, { resolved: false }]], [[60]], {}, ['cost']],
  ['cases that still wait', [[60], [500, { resolved: null }]], [[560]], {}, []],
])('%s', (_name, canary, live, more, found) => {
  expect(regressions(trialOf(canary, live, more))).toEqual(found);
});

test('an interval holds the observed ratio, and narrows with more cases', () => {
  const [few, many] = [1, 30].map((times) =>
    intervalOf('queueLoad', trialOf([[40 * times, QUEUED]], [[20 * times, QUEUED]])),
  );
  expect([few.low, many.low, 2, many.high, few.high]).toEqual(
    [few.low, many.low, 2, many.high, few.high].toSorted((a, b) => a - b),
  );
  expect(few.low).toBeLessThan(1);
  expect(many.low).toBeGreaterThan(1.5);
  expect(intervalOf('errors', trialOf([[40]], [[40]]))).toEqual({ low: 0, high: null });
  const { low, high } = intervalOf('cost', trialOf([[60, DEAR]], [[60]]));
  expect([low, high]).toEqual([expect.closeTo(1.3), expect.closeTo(1.3)]);
});

test.each([
  ['run.ended', { reason: 'agent_error' }, 'errors'],
  ['run.ended', { reason: 'over_budget' }, 'errors'],
  ['run.marked_wrong', {}, 'errors'],
  ['run.ended', { reason: 'stopped' }, undefined],
  ['run.ended', { reason: 'review_rejected' }, undefined],
  ['call.returned', { reason: 'agent_error' }, undefined],
  ['run.ended', { reason: 'not_recovered' }, 'referrals'],
  ['run.ended', { reason: 'invalid_arguments' }, 'invalidCalls'],
  ['tool.refused', { capabilityId: 'a', reason: 'precondition' }, 'invalidCalls'],
  ['tool.refused', { reason: 'not_permitted' }, 'invalidCalls'],
  ['plan.passed_over', { source: 'model', code: 'invalid_plan' }, 'invalidCalls'],
  ['plan.passed_over', { source: 'cache', code: 'invalid_plan' }, undefined],
  ['tool.refused', { capabilityId: 'a', reason: 'not_permitted' }, 'denials'],
  ['step.failed', { reason: 'no_valid_source' }, 'unsourced'],
  ['step.reviewed', { outcome: 'approved', edited: true }, 'overrides'],
  ['step.reviewed', { outcome: 'approved', edited: false }, undefined],
])('%s with %j counts as %s', (type, data, measure) => {
  expect(markOf({ type, data })).toBe(measure);
});

test('a case keeps its side, and one from before the canary stays live', () => {
  const rollout = { live: 1, canary: { id: 'now', release: 2, share: 0.1, useCaseKeys: ['in'] } };
  const [lucky, unlucky] = [() => 0.09, () => 0.1];
  expect(place(rollout, 'in', undefined, lucky)).toEqual({ release: 2, canaryId: 'now' });
  expect(place(rollout, 'in', undefined, unlucky)).toEqual({ release: 1, canaryId: 'now' });
  expect(place(rollout, 'out', undefined, lucky)).toEqual({ release: 1 });
  expect(place(rollout, 'in', { release: 2, canaryId: 'now' }, unlucky).release).toBe(2);
  expect(place(rollout, 'in', { release: 1, canaryId: 'now' }, lucky).release).toBe(1);
  expect(place(rollout, 'in', { release: 2, canaryId: 'earlier' }, lucky)).toEqual({ release: 1 });
  expect(place({ live: 3, canary: null }, 'in', { release: 2, canaryId: 'now' })).toEqual({ release: 3 });
});
