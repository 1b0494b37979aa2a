import fc from 'fast-check';
import { expect, test } from 'vitest';
import { setAside } from './allot';

const option = fc.record({
  priceMicros: fc.integer({ min: 0, max: 20 }),
  merit: fc.integer({ min: 1, max: 9 }),
});
const plans = fc.array(fc.array(option, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 5 });
const costOf = (picks) => picks.reduce((sum, { priceMicros }) => sum + priceMicros, 0);
const worthOf = (picks) => picks.reduce((product, { merit }) => product * merit, 1);

test('what is set aside is what the later steps cost in a best plan within the budget', () => {
  fc.assert(
    fc.property(plans, fc.integer({ min: 0, max: 70 }), (steps, budget) => {
      const within = steps
        .reduce((ways, options) => ways.flatMap((way) => options.map((one) => [...way, one])), [[]])
        .filter((picks) => costOf(picks) <= budget);
      const best = within.filter((picks) => worthOf(picks) === Math.max(...within.map(worthOf)));
      const right = best.length > 0 ? best.map((picks) => costOf(picks.slice(1))) : [undefined];
      expect(right).toContain(setAside(steps, budget));
    }),
    { seed: 6, numRuns: 500 },
  );
});
