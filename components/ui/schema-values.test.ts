import { expect, test } from 'vitest';
import { formFieldsOf, readEdits } from './schema-values';

const schema = {
  required: ['amount'],
  properties: {
    amount: { type: 'number' },
    count: { type: ['integer', 'null'] },
    zip: { type: 'string' },
    urgent: { type: 'boolean' },
    level: { enum: [1, '1'] },
    lines: { type: 'array' },
  },
};
const initial = { amount: 40, count: null, zip: '', unlisted: 7 };
const read = (edits, from = initial) =>
  readEdits(formFieldsOf(schema, from), from, new Map(Object.entries(edits)));

test.each([
  ['amount', ' 25.50 ', 25.5],
  ['count', '3', 3],
  ['zip', '01234', '01234'],
  ['urgent', 'false', false],
  ['level', '1', 1],
  ['level', '"1"', '1'],
  ['lines', '[{"sku": 1}]', [{ sku: 1 }]],
  ['unlisted', '8', 8],
])('%s typed as %j keeps its type, and the other fields their values', (name, text, value) => {
  expect(read({ [name]: text })).toEqual({ value: { ...initial, [name]: value }, problems: new Map() });
});

test.each([
  ['amount', '', /required/],
  ['amount', '1,200', /no commas/],
  ['amount', '0x10', /number/],
  ['amount', '1e999', /number/],
  ['count', '9007199254740993', /too large/],
  ['count', '1.5', /whole/],
  ['lines', '[1,', /JSON/],
])('%s typed as %j is refused', (name, text, problem) => {
  expect(read({ [name]: text }).problems.get(name)).toMatch(problem);
});

test('an emptied optional field is left out, and a required one that was never filled is asked for', () => {
  expect(read({ unlisted: '' }).value).not.toHaveProperty('unlisted');
  expect([...read({}, {}).problems.keys()]).toEqual(['amount']);
});
