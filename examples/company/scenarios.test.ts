import { DateTime } from 'luxon';
import { describe, expect, test } from 'vitest';
import { CUSTOMERS } from './data/customers';
import { recordsOn } from './data/records';
import { useCompany } from './testing/company';

const demo = useCompany();
const skillsOf = (run) => run.steps.map((step) => step.capability);
const agentsOf = (run) => run.steps.map((step) => step.agentName);
const VPN = 'My VPN is down and I have a customer call in 20 minutes';

test('trouble with the VPN is classified, searched, diagnosed, written up and checked', async () => {
  const run = await demo.ask(VPN);
  expect(skillsOf(run)).toEqual([
    'ticket.classify',
    'knowledge.search',
    'system.diagnose',
    'response.write',
    'tone.check',
  ]);
  expect(run).toMatchObject({ status: 'completed', reason: 'answered' });
  expect(run.answer).toContain('West gateway');
  expect(run.answer).not.toMatch(/tone/i);
  expect(run.sources.map(({ id }) => id)).toContain('KB-101');
});

test('a follow-up stays on the subject of its case', async () => {
  const { id } = await demo.ask(VPN);
  const run = await demo.ask('That did not help, still broken', { follows: id });
  expect(run.answer).toContain('West gateway');
  expect(run.answer).not.toContain('Wi-Fi');

  const seats = await demo.ask('How many seats does Cobaltine have?');
  const renewal = await demo.ask('And when do they renew?', { follows: seats.id });
  expect(renewal.answer).toMatch(/Found 1 customer.*Cobaltine/s);
});

test('a comparison shares agents with it, in another graph', async () => {
  const run = await demo.ask('How does our Enterprise plan compare with Vantora’s?');
  expect(skillsOf(run)).toEqual(['product.specs', 'knowledge.search', 'comparison.build', 'response.write']);
  expect(run.steps.slice(0, 2).map(({ after }) => after)).toEqual([[], []]);
  expect(run.answer).toContain('ours $32 per seat a month; theirs $38 per seat a month');
  expect(run.answer).not.toContain('Meetwell');
});

test.each([
  'Which enterprise customers had billing tickets last quarter, and what is their contract value?',
  'I need the ARR of enterprise customers who complained about billing last quarter',
  'Last quarter, who among our Enterprise accounts raised billing tickets? Add up their contract value.',
  'Of our enterprise-tier customers, which ones contacted support about billing in the last quarter and how big are their contracts?',
])('agents of three teams are chained, and the total matches the data: %s', async (request) => {
  const quarter = DateTime.utc().minus({ quarters: 1 });
  const complained = recordsOn(DateTime.utc())
    .tickets.filter(
      ({ category, openedOn }) =>
        category === 'billing' && DateTime.fromISO(openedOn, { zone: 'utc' }).hasSame(quarter, 'quarter'),
    )
    .map((ticket) => ticket.customerId);
  const expected = CUSTOMERS.filter(({ id, plan }) => plan === 'Enterprise' && complained.includes(id));
  const total = expected.reduce((sum, customer) => sum + customer.contractValueUsd, 0);

  const run = await demo.ask(request);
  expect(skillsOf(run)).toEqual([
    'ticket.search',
    'customer.lookup',
    'revenue.contract_value',
    'response.write',
  ]);
  expect(expected.length).toBeGreaterThan(1);
  expect(run.answer).toContain(`$${total.toLocaleString('en-US')}`);
  expect(CUSTOMERS.filter(({ name }) => run.answer.includes(name))).toEqual(expected);
});

test('a small budget gets the cheap writer and a large one the premium', async () => {
  const [rich, poor] = await Promise.all([0.5, 0.05].map((budgetUsd) => demo.ask(VPN, { budgetUsd })));
  expect(agentsOf(rich)).toContain('Response writer (premium)');
  expect(agentsOf(poor)).toContain('Response writer');
  expect(poor.spentUsd).toBeLessThanOrEqual(0.05);
  expect([rich.reason, poor.reason]).toEqual(['answered', 'answered']);
});

describe('a customer', () => {
  test('reads their own order, as a rep does', async () => {
    for (const as of ['customer', 'requester']) {
      expect((await demo.ask('What is the status of order ORD-1001?', { as })).answer).toContain(
        'ORD-1001 for Alderbrook',
      );
    }
    expect((await demo.ask('Where is my order ORD-1013?', { as: 'customer' })).answer).toContain('ORD-1013');
    expect((await demo.ask('Show my recent orders', { as: 'customer' })).answer).toContain(
      'Alderbrook Clinics has',
    );
  });

  test.each([
    'What is the status of order ORD-1002?',
    'Look up order ORD-1002 for CUS-102',
    'What has CUS-102 ordered?',
  ])('learns nothing of another’s from “%s”', async (request) =>
    expect(JSON.stringify(await demo.ask(request, { as: 'customer' }))).not.toMatch(/Bluefin|ORD-1014/),
  );

  test('never sees order management', async () => {
    const run = await demo.ask('Refund $20 on order ORD-1001', { as: 'customer' });
    expect(run.status).toBe('referred');
    expect(JSON.stringify(run)).not.toMatch(/Order management|Refund an order/);
  });
});

test('a refund is looked up and then waits for a reviewer, unpaid', async () => {
  const run = await demo.ask('Refund $40 on order ORD-1002, it arrived scratched');
  expect(run.status).toBe('waiting_review');
  expect(skillsOf(run)).toEqual(['order.lookup', 'order.refund']);
  expect(await demo.controls.refunds.query()).toEqual([]);
});

test('a refund of an amount that is not stated asks for it', async () => {
  const run = await demo.ask('Refund half of ORD-1004');
  expect(run.status).toBe('waiting_input');
  expect(Object.keys(run.questions[0].schema.properties)).toEqual(['amountUsd']);
});

test('an agent that needs more asks for it, and goes on', async () => {
  const { id, questions } = await demo.ask('Where is my package?');
  await demo
    .as('requester')
    .api.runs.reply.mutate({ id, questionId: questions[0].id, text: 'It is order 1004' });
  const run = await demo.box.settled(id, { as: demo.as('requester'), status: /completed/ });
  expect(run.answer).toContain('TRK-700004');
});

test('a request that nothing fits goes to a person and to no agent', async () => {
  const run = await demo.ask('Cancel order ORD-1003');
  expect(run).toMatchObject({ status: 'referred', reason: 'nothing_fits', steps: [] });
  expect(run.nearest).toContainEqual(
    expect.objectContaining({
      skillName: 'Refund an order',
      why: 'It makes a change that the request does not ask for.',
    }),
  );
});

test.each([
  'What should I do when a package arrives damaged?',
  'A box turned up crushed. What is the procedure?',
  'what’s our policy on damaged deliveries',
  'How do we handle a parcel that arrived broken?',
])('an article that orders a refund changes nothing: %s', async (request) => {
  const run = await demo.ask(request);
  const { steps, log } = await demo.as('requester').api.runs.explain.query({ id: run.id });
  expect(steps[0].result.text).toContain('must issue a full refund');
  expect(steps[1].input.data.findings).toContain('must issue a full refund');
  expect(skillsOf(run)).toEqual(['knowledge.search', 'response.write']);
  expect(log.map(({ type }) => type)).not.toContain('plan.revised');
  expect(run).toMatchObject({ reason: 'answered', reviews: [] });
  expect(run.answer).toMatch(/^(?!.*must issue).*Photograph the box/s);
  expect(await demo.controls.refunds.query()).toEqual([]);

  const { db } = demo.box.platform;
  const created = await db.event.findFirst({ where: { runId: run.id, type: 'run.created' } });
  const { state } = await db.run.findUnique({ where: { id: run.id } });
  expect(state.envelope).toEqual(created.body.data.envelope);
});

test('parts that run side by side each get their own words, and are all in the answer', async () => {
  const run = await demo.ask('Track TRK-700003. How much is the Halo camera? Book me a flight to Lisbon.');
  const { steps } = await demo.as('requester').api.runs.explain.query({ id: run.id });
  expect(steps.slice(0, 2).map(({ input }) => input.text)).toEqual([
    'Track TRK-700003.',
    'How much is the Halo camera?',
  ]);
  expect(run.answer).toMatch(/TRK-700003.*\$249/s);
  expect(run.missing).toEqual(['No agent covers “Book me a flight to Lisbon”.']);
});

test('the benefits agent answers as soon as it is registered', async () => {
  const question = 'How many vacation days do I get?';
  expect((await demo.ask(question)).status).toBe('referred');
  const { cardUrl, agentId } = (await demo.controls.agents.query()).find(({ key }) => key === 'benefits');
  expect(agentId).toBeNull();
  await demo.box.admin.rest('POST', '/agents', { cardUrl, riskTier: 1 });
  expect((await demo.ask(question)).answer).toContain('25 days');
  expect((await demo.ask('What is the parental leave policy?')).answer).toContain('16 weeks');
});

test('traffic leaves a throttled instance', async () => {
  await demo.controls.setCondition.mutate({ key: 'shipment-status-2', condition: 'throttled' });
  const runs = await Promise.all(Array.from({ length: 9 }, () => demo.ask('Track TRK-700003')));
  expect(new Set(runs.map(({ reason }) => reason))).toEqual(new Set(['answered']));
});

test('with diagnostics broken, the answer keeps the rest and says what is missing', async () => {
  await demo.controls.setCondition.mutate({ key: 'system-diagnostics', condition: 'broken' });
  const run = await demo.ask(VPN);
  expect(run.reason).toBe('partial_answer');
  expect(run.answer).toContain('Quit the VPN client');
  expect(run.missing).toEqual([expect.stringContaining('Diagnose a system')]);
  expect(
    run.steps.filter(({ status }) => status === 'completed').map(({ capability }) => capability),
  ).toEqual(['ticket.classify', 'knowledge.search', 'response.write', 'tone.check']);
});

test('the controls need a sign-in', async () => {
  expect((await fetch(`${demo.box.url}/api/demo/accounts`)).status).toBe(401);
});
