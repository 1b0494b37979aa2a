import { expect, test } from 'vitest';
import { profileOf } from '../builtin/cards/profile';
import { misfitOf } from './covers';
import { askedOf, fill } from './fill';
import { wordingOf } from './rule/wording';

const ORDER = { orderId: { type: 'string', pattern: '^ORD-\\d{4}$' } };
const AMOUNT = { amountUsd: { type: 'number' } };

function part(key, name, description, fields, { tier = 1, ...step } = {}) {
  const inputSchema = fields && { type: 'object', properties: fields, required: Object.keys(fields) };
  const card = { key, name, description, tier, inputSchema, outputSchema: null, tags: [], examples: [] };
  const profile = profileOf({ ...card, agentName: '', agentDescription: '', bindings: {} });
  return {
    id: key,
    capability: key,
    family: key,
    after: [],
    checks: false,
    asked: true,
    wires: {},
    profile,
    ...step,
  };
}

const lookup = part('lookup', 'Look up an order', 'Shows the status of an order.', ORDER);
const refund = (step = {}) =>
  part('refund', 'Refund an order', 'Refunds an order.', { ...ORDER, ...AMOUNT }, { tier: 3, ...step });
const asking = (text, parts) => askedOf({ text, input: {} }, { attributes: {} }, parts);

function misfit(parts, examples, text) {
  const known = { examples: examples.map(wordingOf), subjects: new Set(['invoic']) };
  return misfitOf(parts, asking(text, parts), wordingOf(text), known);
}

test.each([
  ['Please refund $5 on order ORD-2000', null],
  ['Could you refund order ORD-2000 for $5?', null],
  ['Did we refund $5 on order ORD-2000?', 'action_not_asked'],
  ['Should I refund $5 on order ORD-2000', 'action_not_asked'],
  ['Explain the refund of $5 on order ORD-2000', 'action_not_asked'],
  ['We refunded $5 on order ORD-2000', 'action_not_asked'],
  ['Don’t refund $5 on order ORD-2000', 'action_not_asked'],
  ['Refund $5 on order ORD-2000. Actually no, wait', 'action_not_asked'],
  ['Refund $5 on order ORD-2000, scratch that', 'action_not_asked'],
  ['Refund $5 on order ORD-2000 tonight', 'action_not_asked'],
  ['Refund $5 on order ORD-2000 and email the customer', 'extra_part'],
])('a refund’s template, for “%s”: %s', (text, expected) => {
  // Even one that was once planned for a question.
  expect(misfit([refund()], ['Refund $20 on order ORD-1001', 'Can I get a refund?'], text)).toBe(expected);
});

test.each([
  ['Cancel my order ORD-2000', null],
  ['Cancel the insurance on order ORD-2000', 'action_not_asked'],
])('a cancellation’s template, for “%s”: %s', (text, expected) => {
  const cancel = part('cancel', 'Cancel an order', 'Cancels an order.', ORDER, { tier: 2 });
  expect(misfit([cancel], ['Cancel order ORD-1001'], text)).toBe(expected);
});

test.each([
  ['Show me the status of order ORD-2000', null],
  ['The customer is waiting. What is the status of order ORD-2000?', null],
  ['What is the status of order ORD-2000 and its weight?', 'extra_part'],
  ['For ORD-2000 show the status and the weight', 'extra_part'],
  ['What is the status of order ORD-2000? Who packed it?', 'extra_part'],
  ['What is the invoice status of order ORD-2000?', 'extra_part'],
  ['What is the status of order ORD-2000 in French?', 'extra_part'],
  ['What is the status of order ORD-2000 and TRK-77?', 'extra_part'],
  ['What is the status of order ORD-2000? Also my printer is broken.', 'extra_part'],
  ['Cancel order ORD-2000', 'extra_part'],
])('a lookup’s template, for “%s”: %s', (text, expected) => {
  expect(misfit([lookup], ['What is the status of order ORD-1001?'], text)).toBe(expected);
});

const filled = (parts, text) => fill(parts, asking(text, parts), 1);

test('a stated amount beats the template’s wire, and an unstated one is left to a planner', () => {
  const wires = { amountUsd: { from: 'step', step: 'lookup', path: 'totalUsd' } };
  const parts = [lookup, refund({ after: ['lookup'], wires })];
  expect(filled(parts, 'Refund $5 on ORD-2000')[1].inputs).toEqual({
    orderId: { from: 'value', value: 'ORD-2000' },
    amountUsd: { from: 'value', value: 5 },
  });
  expect(filled(parts, 'Refund half of ORD-2000')).toBeNull();
});

test.each(['Where is my order?', 'Status of ORD-2000, ORD-2001'])('“%s” cannot fill one lookup', (text) => {
  expect(filled([lookup], text)).toBeNull();
});

test('each step of a request in parts is told its own part', () => {
  const parts = [
    part('research', 'Research', 'Researches a topic.', null),
    part('translate', 'Translate', 'Translates text.', null, { after: ['research'] }),
  ];
  expect(
    filled(parts, 'Research bees, then translate it into Welsh').map((step) => step.instruction),
  ).toEqual(['Research bees', 'translate it into Welsh']);
});
