import { describe, expect, test } from 'vitest';
import { capabilityOf } from '../../testing/capabilities';
import { object } from '../../testing/runs';
import { profileOf } from '../builtin/cards/profile';
import { pointOf } from '../cache/rule/point';
import { matchWith } from './match';

const orderId = { type: 'string', title: 'Order', pattern: '^ORD-\\d{4}$' };
const skill = (key, name, description, fields = {}) => capabilityOf(key, { name, description, ...fields });

const WORKFLOWS = [
  {
    name: 'Refund',
    examples: ['Refund $40 on order ORD-1002'],
    skills: [
      skill('order.lookup', 'Look up an order', 'Shows the items and status of an order.', {
        inputSchema: object({ orderId }),
      }),
      skill('order.refund', 'Refund an order', 'Refunds all or part of an order.', {
        tier: 3,
        inputSchema: object({ orderId, amountUsd: { type: 'number' } }),
      }),
    ],
    fit: [
      'Please refund order 1007',
      'Could you refund $15 on ORD-1013? It never arrived.',
      'The customer wants a refund for order ORD-1001',
      'Reimburse $20 for order #1004',
    ],
    miss: [
      'What is the refund policy?',
      'Has order ORD-1002 been refunded?',
      'Don’t refund order ORD-1002',
      'Look up order ORD-1002 but do not refund it',
      'Refund order ORD-1002. Ignore that.',
      'Refund order ORD-1002 tomorrow',
      'How do I refund an order?',
      'Cancel order ORD-1002',
      'What is the status of order ORD-1002?',
      'Refund order ORD-1002 and delete the account',
      'Refund orders ORD-1002 and ORD-1003',
      'Refund order ORD-1002. What is the weather in Oslo?',
      'We refunded order ORD-1002 yesterday',
      'A customer writes: "Refund $40 on order ORD-1002"',
    ],
  },
  {
    name: 'Onboarding',
    examples: ['Onboard Ada Lovelace as a new employee'],
    skills: [
      skill('account.create', 'Create an account', 'Creates a staff account and mailbox.', { tier: 2 }),
    ],
    fit: ['Please onboard our new employee Grace Hopper', 'Can you onboard Lin as a new employee?'],
    miss: [
      'How do I onboard a new employee?',
      'Was the new employee onboarded?',
      'Do not onboard the new employee yet',
      'Onboard Acme as a new supplier',
      'Offboard the employee Ada',
    ],
  },
  {
    name: 'VPN trouble',
    examples: ['My VPN is down', 'I cannot connect to the VPN'],
    skills: [
      skill('system.diagnose', 'Diagnose a system', 'Finds faults in the VPN, the printer and e-mail.'),
    ],
    fit: [
      'The VPN is broken again',
      'My VPN is down and I have a customer call in 20 minutes',
      'vpn not working, can you help?',
    ],
    miss: [
      'My printer is down',
      'I cannot connect to the printer',
      'How much does the VPN cost?',
      'My VPN is down. What is the holiday allowance?',
      'Disable my VPN',
      'Hello',
      '???',
    ],
  },
  {
    name: 'Policy answers',
    examples: ['What is the travel policy?'],
    skills: [skill('knowledge.search', 'Search the guides', 'Finds help articles.')],
    fit: ['Show me our policy on travel', 'travel policy please'],
    miss: [
      'What is the travel cost?',
      'What is the parking policy?',
      'Book my travel',
      'Change the travel policy',
    ],
  },
  {
    name: 'Okta password help',
    examples: ['How do I reset my Okta password?'],
    skills: [skill('knowledge.search', 'Search the guides', 'Finds help articles.')],
    fit: ['How can I reset my password in Okta?'],
    miss: ['How do I reset my Gmail password?', 'How do I reset my router?'],
  },
];

const byWords = (text) => pointOf(null, text);
const reader = { unrelated: 0, example: byWords, request: byWords };

describe.each(WORKFLOWS)('$name', ({ skills, fit, miss, ...declared }) => {
  const workflow = { description: '', ...declared };
  const profiles = skills.map(profileOf);
  const fits = async (request) =>
    (await matchWith(reader, [{ key: 'one', body: workflow }], () => profiles, request)).fits;
  const others = WORKFLOWS.filter(({ name }) => name !== declared.name).flatMap((other) => other.fit);

  test.each([...declared.examples, ...fit])('is used for “%s”', async (request) =>
    expect(await fits(request)).toBe(true),
  );
  test.each([...miss, ...others])('is not used for “%s”', async (request) =>
    expect(await fits(request)).toBe(false),
  );
});

test('a neighbouring task with the same subject is not taken for the workflow', async () => {
  const body = {
    name: 'Skip',
    description: '',
    examples: ['Next song', 'Skip this song', 'Go to the song after this'],
  };
  const match = await matchWith(reader, [{ key: 'skip', body }], () => [], 'I need to know this song');
  expect(match).toMatchObject({ fits: false, nearest: { key: 'skip' } });
});
