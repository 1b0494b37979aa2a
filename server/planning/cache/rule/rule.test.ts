import fc from 'fast-check';
import { expect, test } from 'vitest';
import { barOf, calibrationOf } from './bar';
import { createRule } from './rule';
import { createSketches, sketchOfVector } from './sketch';
import { wordingOf } from './wording';

const point = (text) => ({ ...wordingOf(text), vector: null });
const FRAMES = ['what is the', 'tell me the', 'show the', 'I need the', 'find the', 'give me the'];
const about = (subject, frames = FRAMES) => frames.map((frame) => `${frame} ${subject}`);

async function ruleOf(requests) {
  const rule = createRule();
  for (const [key, texts] of Object.entries(requests))
    rule.set(
      key,
      texts.map((text) => ({ key, label: key === 'against' ? null : key, ...point(text) })),
    );
  await rule.calibrate();
  return rule;
}
const served = (rule, text, admits = undefined) => {
  const { sure, label } = rule.judge(point(text), admits);
  return sure ? label : null;
};
const SUBJECTS = { tide: about('tide height at the harbour'), rent: about('rent due for the warehouse') };

test('a rewording is served, and a request about something else is not', async () => {
  const rule = await ruleOf(SUBJECTS);
  expect(served(rule, 'check the tide height at the harbour please')).toBe('tide');
  expect(served(rule, 'what is the capital of Peru')).toBeNull();
  expect(served(rule, 'what is the tide height at the harbour', (key) => key !== 'tide')).toBeNull();
});

test('neighbours that disagree serve nothing, however near they are', async () => {
  const [tide, other] = [0, 3].map((from) =>
    about('tide height at the harbour', FRAMES.slice(from, from + 3)),
  );
  expect(
    served(await ruleOf({ ...SUBJECTS, tide, other }), 'check the tide height at the harbour'),
  ).toBeNull();
});

test('a request that a plan was wrong for is not served it again', async () => {
  const wrong = 'what is the record tide height at the harbour last century';
  expect(served(await ruleOf(SUBJECTS), wrong)).toBe('tide');
  expect(served(await ruleOf({ ...SUBJECTS, against: [wrong] }), wrong)).toBeNull();
});

test('nothing is sure before the first calibration, or once its examples have gone', async () => {
  const [text] = SUBJECTS.tide;
  const raw = createRule();
  raw.set('tide', [{ key: 'tide', label: 'tide', ...point(text) }]);
  expect(served(raw, text)).toBeNull();
  const rule = await ruleOf(SUBJECTS);
  rule.set('tide', []);
  expect(served(rule, text)).toBeNull();
});

test('the bar rises above the scores at which plans are confused, and as traffic turns new', () => {
  const trials = (more) =>
    Array.from({ length: 500 }, (_, at) => ({
      score: 0.4 + at / 1000,
      right: true,
      strangerScore: 0,
      ...more(at),
    }));
  const clean = calibrationOf(trials(() => ({})));
  const confused = calibrationOf(trials((at) => ({ right: at >= 200 || at % 4 > 0 })));
  expect(barOf(clean, [])).toBeLessThan(0.4);
  expect(barOf(confused, [])).toBeGreaterThan(0.58);
  const near = calibrationOf(trials((at) => ({ strangerScore: at / 900 })));
  expect(barOf(near, Array(500).fill(0))).toBeGreaterThan(barOf(near, Array(500).fill(0.9)));
});

test('a sketch finds itself first, whatever was added and deleted around it', () => {
  const vectors = fc.uniqueArray(fc.array(fc.constantFrom(-1, 1), { minLength: 40, maxLength: 40 }), {
    ...{ minLength: 1, maxLength: 150, size: 'max', selector: String },
  });
  fc.assert(
    fc.property(vectors, fc.array(fc.nat(150)), (all, gone) => {
      const sketches = createSketches();
      const made = all.map((values) => sketchOfVector(Int8Array.from(values)));
      made.forEach((sketch, at) => sketches.add(at, sketch));
      gone.forEach((at) => sketches.delete(at));
      made.forEach((sketch, at) =>
        expect(sketches.nearest(sketch, 1, () => true)[0] === at).toBe(!gone.includes(at)),
      );
    }),
    { seed: 6, numRuns: 20 },
  );
});
