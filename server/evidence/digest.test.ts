import { expect, test } from 'vitest';
import { canonicalJson } from './digest';

test('numbers, strings and the order of keys are as RFC 8785 gives them', () => {
  expect(canonicalJson(JSON.parse('[333333333.33333329, 1E30, 4.50, 2e-3, 1e-27, -0]'))).toBe(
    '[333333333.3333333,1e+30,4.5,0.002,1e-27,0]',
  );
  expect(canonicalJson('\u20ac$\u000f\nA\'B"\\/')).toBe('"€$\\u000f\\nA\'B\\"\\\\/"');
  const keys = ['\r', '1', '\u0080', '\u00f6', '\u20ac', '\ud83d\ude00', '\ufb33'];
  const text = canonicalJson(Object.fromEntries(keys.toReversed().map((key) => [key, 0])));
  expect(text).toBe(`{${keys.map((key) => `${JSON.stringify(key)}:0`).join()}}`);
});
