import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { schemaProblem, violationOf } from './contract';
import { conditionsOver } from './expression';
import { linearRegExp } from './linear-regexp';

// Unbounded, each hostile case here takes hours. So none needs a clock: the test would not end.

const ref = (level) => ({ $ref: `#/$defs/d${level}` });
const doubling = (keyword, last) => ({
  ...Object.fromEntries(
    Array.from({ length: 50 }, (_, level) => [`d${level}`, { [keyword]: [ref(level + 1), ref(level + 1)] }]),
  ),
  d50: last,
});

describe('a schema', () => {
  test.each([
    ['refers to itself', { $ref: '#' }, /circle/],
    [
      'has two definitions that refer to each other',
      { ...ref(0), $defs: { d0: ref(1), d1: ref(0) } },
      /circle/,
    ],
    ['doubles its work at each level', { ...ref(0), $defs: doubling('allOf', { minimum: 0 }) }, /multiply/],
    ['has a pattern that expands', { pattern: 'a{1000}'.repeat(30) }, /repeat too much/],
    [
      'has many patterns that do',
      { allOf: [...'abc'].map((letter) => ({ pattern: `${letter}{1000}`.repeat(9) })) },
      /repeat too much/,
    ],
    ['is very large', { anyOf: Array(20_000).fill({ type: 'null' }) }, /10,000 values/],
    ['has a very long pattern', { pattern: 'a'.repeat(5000) }, /4,000 characters/],
    ['refers to another document', { $ref: 'other.json' }, /resolve/],
  ])('is refused when it %s', (_, schema, problem) => expect(schemaProblem(schema)).toMatch(problem));

  test.each([
    ['doubles', { properties: { a: ref(0) }, $defs: doubling('anyOf', { type: 'null' }) }, { a: 1 }],
    ['circles', { properties: { a: ref(0) }, $defs: { d0: { allOf: [ref(0)] } } }, { a: 1 }],
    ['matches at length', { pattern: '(a?){900}\\d$' }, 'a'.repeat(4_000_000)],
  ])('that %s only for some values fails those', (_, schema, value) => {
    expect(schemaProblem(schema)).toBeNull();
    expect(violationOf(schema, value)).toMatch(/too much work/);
    expect(violationOf(schema, {})).toBeNull();
  });

  test('may describe a tree, and a large one passes', () => {
    const schema = { properties: { name: { maxLength: 9 }, children: { items: { $ref: '#' } } } };
    const tree = (depth) => ({ name: 'a', children: depth ? [tree(depth - 1), tree(depth - 1)] : [] });
    expect([schemaProblem(schema), violationOf(schema, tree(13))]).toEqual([null, null]);
    expect(violationOf(schema, { children: [{ name: 'far too long' }] })).toMatch(/^children.0.name must/);
  });

  test('finds a repeat among many objects, whatever the order of their keys', () => {
    const items = Array.from({ length: 100_000 }, (_, id) => ({ id, kind: 'a' }));
    expect(violationOf({ uniqueItems: true }, items)).toBeNull();
    expect(
      violationOf({ uniqueItems: true }, [
        { a: 1, b: 2 },
        { b: 2, a: 1 },
      ]),
    ).toMatch(/duplicate/);
    expect(violationOf({ uniqueItems: true }, [1, '1'])).toBeNull();
    expect(violationOf({ uniqueItems: false }, [1, 1])).toBeNull();
  });

  test('checks patterns and formats without backtracking', () => {
    expect(violationOf({ pattern: '^(a+)+$' }, `${'a'.repeat(100)}!`)).toMatch(/pattern/);
    expect(violationOf({ format: 'url' }, `http://${':'.repeat(1_000_000)} `)).toMatch(/format/);
    expect(violationOf({ format: 'url' }, 'https://example.com/a?b')).toBeNull();
  });
});

test('the linear engine agrees with JavaScript’s own', () => {
  const atom = fc.constantFrom('a', 'b', '.', '\\d', '[ab]', '[^a]', '[|)]', '\\(', '(a|b)', '(?:ab)');
  const piece = fc
    .tuple(atom, fc.constantFrom('', '', '*', '+', '?', '{1,2}'))
    .map((parts) => parts.join(''));
  const run = fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(''));
  const ahead = fc.tuple(fc.constantFrom('=', '!'), run).map(([sign, inner]) => `(?${sign}${inner})`);
  const pattern = fc
    .tuple(fc.array(ahead, { maxLength: 2 }), run, fc.constantFrom('', '$'))
    .map((parts) => `^${parts.flat().join('')}`);
  const text = fc.string({ unit: fc.constantFrom(...'aab1(|'), maxLength: 4 });
  fc.assert(
    fc.property(
      pattern,
      text,
      (source, given) => linearRegExp(source).test(given) === RegExp(source).test(given),
    ),
    { seed: 1, numRuns: 500 },
  );
});

describe('a condition', () => {
  const conditions = conditionsOver({ args: ['map', 'The arguments'] });
  const list = Array.from({ length: 5000 }, (_, index) => index);
  const args = { name: 'all matches', long: `${'a'.repeat(100)}!`, few: [1, 2, 3], list, byKey: { a: 1 } };

  test.each([
    ['args.name.matches("^all")', true],
    ['(args.name) . matches("(?i)^ALL m") && "a.all(".matches("all")', true],
    ['(args.name + "😀.matches(").matches("^all") // matches', true],
    ['args.long.matches("^(a+)+$")', false],
    ['args.few.filter(n, n > 1).map(n, n * 2.0).exists_one(n, n == 6.0)', true],
    ['args.few.all(a, args.few.exists(b, a == b))', true],
    ['args.byKey.all(key, key.matches("a")) && {"b": [1].all(n, n == 1)}.exists(key, key == "b")', true],
    ['has(args.few) && cel.bind(few, args.few, !few.exists(n, n > 3))', true],
    ['args.list.all(n, n >= 0)', true],
    ['args.list.all(a, args.list.all(b, args.list.all(c, a + b + c >= 0)))', 'error'],
  ])('%s gives %s', (source, outcome) => {
    expect(conditions.problem(source)).toBeNull();
    // Each evaluation has its own count of turns.
    expect([1, 2, 3].map(() => conditions.evaluate(source, { args }))).toEqual(Array(3).fill(outcome));
  });

  test('is refused for a pattern that needs backtracking, or for its depth', () => {
    expect(conditions.problem('args.name.matches("(a)\\\\1")')).toMatch(/pattern cannot be used/);
    expect(conditions.problem(`${'('.repeat(5000)}true${')'.repeat(5000)}`)).toMatch(/maxDepth/);
  });
});
