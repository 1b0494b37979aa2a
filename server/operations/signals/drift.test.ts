import { expect, test } from 'vitest';
import { seededRandom } from '../../../bench/support/random';
import { compare } from './drift';
import { binsOf } from './outputs';

const SCHEMA = {
  properties: {
    kind: { enum: ['bug', 'billing', 'other'] },
    urgent: { type: 'boolean' },
    name: { type: 'string' },
  },
};
const USUAL = { found: 0.9, confidence: 0.8, length: 400, billing: 0.3 };
const random = seededRandom(3);

function histogramsOf(count, { found, confidence, length, billing }) {
  const histograms = new Map();
  for (let index = 0; index < count; index++) {
    const result = {
      status: random() < found ? 'success' : 'not_found',
      confidence: confidence + (random() - 0.5) * 0.3,
      text: 'x'.repeat(length * (0.5 + random())),
      data: { kind: random() < billing ? 'billing' : 'bug', urgent: random() < 0.5 },
    };
    for (const [dimension, bin] of binsOf(result, SCHEMA)) {
      const histogram = histograms.get(dimension) ?? new Map();
      histograms.set(dimension, histogram.set(bin, (histogram.get(bin) ?? 0) + 1));
    }
  }
  return histograms;
}

function drifting(count, change, baseline = 300) {
  const [before, now] = [histogramsOf(baseline, USUAL), histogramsOf(count, { ...USUAL, ...change })];
  return [...now.keys()].filter((name) => compare(name, before.get(name), now.get(name)).beyondChance);
}

test.each([
  ['status', { found: 0.4 }],
  ['confidence', { confidence: 0.45 }],
  ['size', { length: 60 }],
  ['label:kind', { billing: 0.85 }],
])('a change of %s is found, and nothing else', (dimension, change) => {
  expect(drifting(80, change)).toEqual([dimension]);
});

test('an agent that has not changed is almost never said to drift, however small the samples', () => {
  const trials = Array.from({ length: 600 }, (_, trial) => drifting([3, 30, 100][trial % 3], {}, 50));
  expect(trials.filter((found) => found.length > 0).length).toBeLessThanOrEqual(3);
});

test('steady outputs that cross the edge of a bin have not moved', () => {
  expect(compare('size', new Map([['14', 500]]), new Map([['15', 500]])).shift).toBe(0);
});

test('a label is only ever a value that the contract lists', () => {
  const data = { kind: 'Ann Smith', urgent: true, name: 'Ann Smith' };
  expect(binsOf({ status: 'success', text: '', data }, SCHEMA).slice(2)).toEqual([
    ['label:kind', '(none)'],
    ['label:urgent', 'true'],
  ]);
});
