import { expect, test } from 'vitest';
import { interchangeable } from './family';

const plain = (description) => ({ description, inputSchema: null, outputSchema: null });
const typed = (properties, description = 'Anything') => ({
  ...plain(description),
  inputSchema: { type: 'object', properties },
});
const text = { type: 'string' };

test.each([
  ['the same words', plain('Tracks a shipment.'), plain('Track shipments'), true],
  [
    'a little more said',
    plain('Quotes the price of car insurance'),
    plain('Quotes the yearly price of car insurance'),
    true,
  ],
  [
    'one word swapped',
    plain('Quotes the price of car insurance'),
    plain('Quotes the price of home insurance'),
    false,
  ],
  [
    'a vague one inside a precise one',
    plain('Gives help'),
    plain('Gives help with payroll and tax forms'),
    false,
  ],
  [
    'one contract, other prose',
    typed({ a: text, b: text }, 'Cheap'),
    typed({ b: text, a: { ...text, title: 'A' } }, 'Dear'),
    true,
  ],
  ['other types', typed({ a: text }), typed({ a: { type: 'number' } }), false],
  ['fields named like annotations', typed({ title: text }), typed({ description: text }), false],
  ['a contract against none', typed({ a: text }), plain('Anything'), false],
  ['a contract that names nothing', typed({}, 'Payroll'), typed({}, 'Printers'), false],
])('%s', (_name, a, b, expected) => {
  expect([interchangeable(a, b), interchangeable(b, a)]).toEqual([expected, expected]);
});
