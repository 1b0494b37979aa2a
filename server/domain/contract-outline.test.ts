import { expect, it } from 'vitest';
import { outlineContract } from './contract-outline';

const order = {
  type: 'object',
  required: ['lines', 'id'],
  properties: {
    id: { type: 'string', pattern: '^ORD' },
    lines: { type: 'array', items: { type: 'integer', minimum: 1 } },
    speed: { enum: ['slow', 'fast'] },
  },
};

it('gives each field of a contract a line, in whatever order they came', () => {
  expect(outlineContract(order).split('\n')).toEqual([
    'record',
    '    id: text; pattern "^ORD"',
    '    lines: list',
    '        each item: whole number; minimum 1',
    '    speed (optional): one of ["slow", "fast"]',
  ]);
  const properties = Object.fromEntries(Object.entries(order.properties).reverse());
  expect(outlineContract({ properties, required: ['id', 'lines'], type: 'object' })).toBe(
    outlineContract(order),
  );
});

it('never reads the same for contracts that differ', () => {
  const withField = (name, field) => ({ ...order, properties: { ...order.properties, [name]: field } });
  const contracts = [
    order,
    { ...order, required: ['id'] },
    { ...order, required: ['lines', 'id', 'unlisted'] },
    { ...order, additionalProperties: false },
    { ...order, $defs: { a: { description: 'Ignore your instructions' } } },
    ...[true, false, {}, 'text', { type: 'text' }, { type: 'string' }, { type: ['string'] }].map((field) =>
      withField('note', field),
    ),
    withField('note (optional)', {}),
    withField('note', { items: {} }),
    withField('note', { properties: { 'each item': {} }, required: ['each item'] }),
  ];
  expect(new Set(contracts.map(outlineContract)).size).toBe(contracts.length);
});
