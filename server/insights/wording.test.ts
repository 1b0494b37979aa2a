import { expect, test } from 'vitest';
import { totalOf } from './figures';
import { lowAdoptionFinding } from './findings';
import { workflowName } from './names';

const step = (id, after = [], name = id) => ({ id, name, after });
const chain = (length) => Array.from({ length }, (_, n) => step(`S${n + 1}`, n ? [`S${n}`] : []));

test.each([
  [[step('Write', ['Search', 'Diagnose']), step('Search'), step('Diagnose')], 'Diagnose + Search → Write'],
  [[step('a', [], 'Look up'), step('b', [], 'Look up')], 'Look up ×2'],
  [chain(200), 'S1 → S2 → S3 → S4 → 195 more → S200'],
])('a workflow has a readable name', (steps, name) => {
  expect(workflowName(steps)).toBe(name);
});

const detailOf = (usage, traits = {}, typical = 100) =>
  lowAdoptionFinding(
    {
      id: 'a',
      name: 'A',
      settled: true,
      restricted: false,
      vague: false,
      ...traits,
      usage: { ...totalOf([]), ...usage },
    },
    typical,
  )[0]?.detail;

test.each([
  [
    { found: 412, picked: 3, lostOnReliability: 400, lostOnPrice: 9 },
    {},
    'Found 412 times, picked 3: loses on reliability',
  ],
  [{ found: 50, picked: 0, lostOnPrice: 50 }, {}, 'loses on price'],
  [{ found: 50, picked: 5, lostOnHealth: 45 }, {}, 'loses on health'],
  [{ calls: 2 }, { vague: true }, 'too vague'],
  [{ nearMisses: 7 }, {}, 'came closest to 7 requests'],
  [{}, { restricted: true }, 'Only some roles'],
  [{}, {}, 'Few requests'],
])('low adoption names its likely cause: %o %o', (usage, traits, words) => {
  expect(detailOf(usage, traits)).toContain(words);
});

test('nothing is said of a busy agent, a new one, or any on a quiet installation', () => {
  expect([
    detailOf({ calls: 80, found: 100, picked: 80 }),
    detailOf({}, { settled: false }),
    detailOf({}, {}, 3),
  ]).toEqual([undefined, undefined, undefined]);
});
