import { expect, test } from 'vitest';
import { formatDuration, formatRelative } from './format';

test.each([
  [0, '0 ms'],
  [999.6, '1 s'],
  [2440, '2.4 s'],
  [59_970, '1 min'],
  [185_000, '3 min 5 s'],
  [3_599_900, '1 h'],
  [86_399_000, '1 d'],
  [273_600_000, '3 d 4 h'],
])('%d ms reads %s', (ms, text) => expect(formatDuration(ms)).toBe(text));

test.each([
  [-5000, 'just now'],
  [5000, 'just now'],
  [-300_000, '5 min ago'],
  [10_800_000, 'in 3 h'],
  [-259_200_000, '3 d ago'],
])('%d ms from now reads %s', (ms, text) => expect(formatRelative(ms, 0)).toBe(text));
