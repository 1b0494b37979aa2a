import { expect, test } from 'vitest';
import { NODE, edgesOf, positionsOf } from './layout-graph';

const steps = [
  { id: '__proto__', after: [] },
  { id: 'left', after: ['__proto__'] },
  { id: 'right', after: ['__proto__'] },
  { id: 'constructor', after: ['__proto__', 'left', 'right'] },
];

test('an edge that a longer path implies is not drawn', () => {
  expect(
    edgesOf(steps)
      .filter(({ target }) => target === 'constructor')
      .map(({ source }) => source),
  ).toEqual(['left', 'right']);
});

test('parallel steps stand side by side, between what comes before and after, whatever their ids', () => {
  const [first, left, right, last] = positionsOf(steps);
  expect(left.y).toBe(right.y);
  expect(Math.abs(left.x - right.x)).toBeGreaterThan(NODE.width);
  expect(left.y - first.y).toBeGreaterThan(NODE.height);
  expect(last.y - left.y).toBeGreaterThan(NODE.height);
});

test('a dropped step stands beside the path that the run took round it', () => {
  const chain = [
    { id: 'search', after: [] },
    { id: 'diagnose', after: ['search'], dropped: true },
    { id: 'write', after: ['diagnose'] },
  ];
  expect(edgesOf(chain)).toHaveLength(3);
  expect(edgesOf(chain)).toContainEqual({ source: 'search', target: 'write' });
  const [search, diagnose, write] = positionsOf(chain);
  expect(Math.abs((search.x + write.x) / 2 - diagnose.x)).toBeGreaterThan(NODE.width / 2);
});
