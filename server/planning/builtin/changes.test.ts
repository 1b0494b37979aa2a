import { describe, expect, test } from 'vitest';
import { briefFor, contract, skill } from '../../testing/planning';
import { shortlistFor } from '../model/shortlist';
import { composePlan } from './compose';
import { nearMisses } from './match/near-misses';

const string = { type: 'string' };
const plan = (skills, text) => composePlan(briefFor(skills, text));

describe('a change is made only to the thing that was named', () => {
  const ticket = { ticketId: { type: 'string', pattern: '^TK-\\d+$' } };
  const day = { date: { type: 'string', format: 'date' } };
  const skills = [
    skill('ticket.delete', 'Delete a ticket', 'Deletes a support ticket.', {
      tier: 2,
      inputSchema: contract(ticket),
    }),
    skill('room.book', 'Book a room', 'Books a meeting room for a day.', {
      tier: 2,
      inputSchema: contract(day),
    }),
    skill('ticket.comment', 'Post a comment', 'Comments on a ticket.', {
      tier: 2,
      inputSchema: contract({ ...ticket, text: string }),
    }),
    skill('user.disable', 'Disable a user', 'Disables an account.', {
      tier: 2,
      inputSchema: contract({ email: { type: 'string', format: 'email' }, reason: string }),
    }),
    skill('issue.create', 'Create an issue', 'Files a bug.', {
      tier: 2,
      inputSchema: contract({ description: string }),
    }),
    skill('po.create', 'Create a purchase order', 'Orders goods.', {
      tier: 2,
      inputSchema: contract({ vendorName: string }),
    }),
    skill('event.create', 'Create an event', 'Adds a meeting to the calendar.', {
      tier: 2,
      inputSchema: contract(day),
    }),
  ];

  test.each([
    ['Delete the attachment on TK-12', null],
    ['Delete the last comment from ticket TK-12', null],
    ['Book a flight for tomorrow', null],
    ['Book a taxi to the meeting tomorrow', null],
    ['Create a reminder for tomorrow', null],
    ['Disable notifications for kim@example.com', null],
    ['Disable MFA for kim@example.com', null],
    ['Delete the recording on TK-12', null],
    ['Create a magazine issue', null],
    ['Create an issue for the login failure', 'issue.create'],
    ['Raise a new purchase order for Acme Ltd', 'po.create'],
    ['Create a team meeting', 'event.create'],
    ['Delete TK-12', 'ticket.delete'],
    ['Delete the duplicate TK-12', 'ticket.delete'],
    ['Delete the spam ticket TK-12 asap', 'ticket.delete'],
    ['Book a quiet room for tomorrow', 'room.book'],
    ['Book us a conference room tomorrow morning', 'room.book'],
    ['Book a room for the interview tomorrow', 'room.book'],
    ['Book a room this afternoon', 'room.book'],
    ['Book a room the day after tomorrow', 'room.book'],
    ['Create a meeting for tomorrow', 'event.create'],
    ['Post the workaround on TK-12', 'ticket.comment'],
    ['Disable the account of kim@example.com', 'user.disable'],
  ])('%s', async (text, key) => {
    const made = await plan(skills, text);
    expect(made?.steps.map(({ capability }) => capability).join() ?? null).toBe(key);
  });
});

const idOf = (prefix, title) => ({ type: 'string', pattern: `^${prefix}-\\d+$`, title });
const [serverId, ticketId, orderId] = [idOf('SRV', 'Server'), idOf('TK', 'Ticket'), idOf('ORD', 'Order')];
const changing = (key, name, description, fields) =>
  skill(key, name, description, { tier: 2, inputSchema: contract(fields) });
const restart = changing('restart', 'Restart a server', 'Restarts a server.', { serverId });
const booking = changing('book', 'Book a room', 'Books a meeting room.', {
  date: { type: 'string', format: 'date' },
});
const OFFICE = [
  restart,
  skill('status', 'Check a server', 'Gives the status of a server.', { inputSchema: contract({ serverId }) }),
  changing('address', 'Update shipping address', 'Changes where an order goes.', {
    orderId,
    address: string,
  }),
  changing('close', 'Close a ticket', 'Closes a support ticket.', { ticketId }),
  changing('delete', 'Delete a ticket', 'Deletes a support ticket.', { ticketId }),
  changing('assign', 'Assign a ticket', 'Assigns a ticket to a person.', { ticketId, assigneeName: string }),
  changing('priority', 'Change the priority', 'Changes the priority of a ticket.', {
    ticketId,
    priority: { enum: ['low', 'normal', 'high'] },
  }),
  changing('price', 'Update a price', 'Updates the price of a product.', {
    sku: idOf('SKU', 'Product'),
    priceUsd: { type: 'number' },
  }),
  changing('bug', 'Create an issue', 'Files a bug.', { description: string }),
  changing('disable', 'Disable a user', 'Disables an account.', {
    email: { type: 'string', format: 'email' },
  }),
  booking,
  changing('refund', 'Issue a refund', 'Refunds an order.', { orderId, amountUsd: { type: 'number' } }),
];

async function callsFor(text) {
  const calls = (await plan(OFFICE, text))?.steps.map(({ capability, inputs }) =>
    [capability, ...Object.values(inputs).map(({ value }) => value)].join(' '),
  );
  return calls?.join('; ') ?? null;
}

test.each([
  'Restart Docker on SRV-2',
  'Remove Kim from TK-12',
  'Update the billing address on ORD-1 to "1 High St"',
  'Close TK-12 as a duplicate of TK-13',
  'Close TK-12 and keep TK-13 open',
  'Close TK-12, TK-13 stays open',
  'Close TK-12 or TK-13',
  'Close TK-12 to TK-15',
  'Close the tickets related to TK-12',
  'Disable kim@example.com and lee@example.com',
  'Restart SRV-2 tomorrow',
  'Restart SRV-2 at 10pm',
  'Restart SRV-2 in 20 minutes',
  'Restart SRV-2 every night',
  'Restart SRV-2 during the maintenance window',
  'Restart SRV-2 but not yet',
  'Tomorrow, restart SRV-2',
  'Restart SRV-2. Do it tonight.',
  'Disable kim@example.com until Monday',
  'Kim leaves on Friday. Disable kim@example.com then.',
  'If SRV-2 is down, restart it',
  'If SRV-2 is down, create an issue',
  'Restart SRV-2. Only if it is down.',
  'Restart SRV-2 after the backup finishes',
  'Restart SRV-2 once the backup has finished',
  'Restart SRV-2, but first back it up',
  'Wait ten minutes and restart SRV-2',
  'Close TK-12 unless the customer replied',
  'Close TK-12 pending Kim’s approval',
  'Back up SRV-2 and then restart it',
  'Make sure nobody is logged in, then restart SRV-2',
  'Restart SRV-2 tonight, then close TK-12',
  'Restart SRV-2 (dry run)',
  'Delete TK-12. Sorry, I meant TK-13',
  'Kim said: delete TK-12. Is that ok?',
])('“%s” is left to a person', async (text) => expect(await callsFor(text)).toBeNull());

test.each([
  ['Restart SRV-2 today please', 'restart SRV-2'],
  ['Restart SRV-2 if you can', 'restart SRV-2'],
  ['Restart SRV-2 when you get a chance', 'restart SRV-2'],
  ['Restart SRV-2 as soon as possible', 'restart SRV-2'],
  ['Restart SRV-2 by Friday', 'restart SRV-2'],
  ['Restart SRV-2 once more', 'restart SRV-2'],
  ['Restart SRV-2, it hangs when I log in', 'restart SRV-2'],
  ['Check SRV-2, and after that restart it', 'status SRV-2; restart SRV-2'],
  ['Check SRV-2 and restart it if it is down', 'status SRV-2'],
  ['Refund $40 on ORD-1 after it arrived broken', 'refund ORD-1 40'],
  ['Refund $40 on ORD-1 placed on Friday', 'refund ORD-1 40'],
  ['Refund $40 on ORD-1 for the long wait', 'refund ORD-1 40'],
  ['Book a room for tomorrow at 10am', 'book 2026-05-21'],
  ['Book a room the day after tomorrow', 'book 2026-05-22'],
  ['Book a room on Monday June 8', 'book 2026-06-08'],
  ['Book a room for 13/06/2026', 'book 2026-06-13'],
  ['Create an issue for a crash when a user logs in', 'bug Create an issue for a crash when a user logs in'],
  ['Close TK-12, TK-13 and ticket 14', 'close TK-12; close TK-13; close TK-14'],
  ['Update the address on ORD-1 from "1 High St" to "2 Low St"', 'address ORD-1 2 Low St'],
  ['Assign TK-12 from Kim to Lee', 'assign TK-12 Lee'],
  ['Change the priority of TK-12 from low to high', 'priority TK-12 high'],
  ['Update the price of SKU-1 by $5', 'price SKU-1'],
])('“%s” gives %s', async (text, calls) => expect(await callsFor(text)).toBe(calls));

test.each([
  'a week from Friday',
  'Friday next week',
  'March 3',
  '03/06/2026',
  'Monday or Tuesday',
  'the day before June 3',
  'any day but Friday',
  'the first Monday of June',
])('the day of a booking for %s is asked for, even where it is optional', async (day) => {
  const book = { ...booking, inputSchema: { ...booking.inputSchema, required: [] } };
  const [{ inputs, asks }] = (await plan([book], `Book a room for ${day}`)).steps;
  expect({ inputs, asks }).toEqual({ inputs: {}, asks: ['date'] });
});

test('an agent with no contract is sent the condition, and judges it', async () => {
  const text = 'If the web server is down, restart it';
  const made = await plan([{ ...restart, inputSchema: null }], text);
  expect(made.steps).toMatchObject([{ capability: 'restart', instruction: text }]);
});

test('the referral says why a skill that fits was not used', () => {
  const [miss] = nearMisses('Restart SRV-2 tonight', [{ capability: restart, score: 1 }]);
  expect(miss.why).toMatch(/another time/);
});

test('a model is not offered a change that is put off', async () => {
  const offered = async (text) => (await shortlistFor(briefFor(OFFICE, text))).offers.has('restart');
  expect([await offered('Restart SRV-2'), await offered('Restart SRV-2 tonight')]).toEqual([true, false]);
});
