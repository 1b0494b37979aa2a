import { describe, expect, test } from 'vitest';
import { restClient } from '../../server/testing/rest';
import { companyOf } from './company';
import { useCompany } from './testing/company';

const demo = useCompany();
const agentsOf = (run) => run.steps.map((step) => step.agentName);
const admin = (...call) => demo.as('admin').rest(...call);

test.each([
  'My VPN is down and I have a customer call in 20 minutes',
  'I can’t connect to the VPN and a customer is waiting for me',
  'The VPN keeps dropping, and my client call starts soon',
  'vpn not working, meeting with a customer in half an hour',
])('“%s” is answered by different agents at $0.50 and at $0.05', async (request) => {
  const [rich, poor] = await Promise.all([0.5, 0.05].map((budgetUsd) => demo.ask(request, { budgetUsd })));
  expect(agentsOf(rich)).toContain('Response writer (premium)');
  expect(agentsOf(poor)).toContain('Response writer');
  for (const run of [rich, poor]) {
    expect(run).toMatchObject({ status: 'completed', answer: expect.stringContaining('VPN') });
    expect(run.spentUsd).toBeLessThanOrEqual(run.budgetUsd);
  }
});

test('the renewal briefing follows its workflow, for the customer that is named', async () => {
  const run = await demo.ask('Get me a renewal briefing on Bluefin Marine');
  expect(run).toMatchObject({ reason: 'answered', workflow: { key: 'renewal-briefing' } });
  expect(run.answer).toContain('Bluefin Marine');
  expect(run.answer).not.toMatch(/Alderbrook|Cobaltine/);
  expect((await demo.ask('When is the renewal for Bluefin Marine?')).workflow).toBeNull();
});

/** A key of the customers' team, by default one that may state which customer its user is. */
async function application(terms = { vouchesFor: ['customerId'] }) {
  const teamId = companyOf(demo.box.platform).teams.get('Customers');
  const { body } = await admin('POST', '/keys', { name: 'Portal', teamId, ...terms });
  const rest = restClient(demo.box.url, { authorization: `Bearer ${body.secret}` });
  const start = (request, onBehalfOf, more = {}) => rest('POST', '/runs', { request, onBehalfOf, ...more });
  async function ask(...asked) {
    const { body: started } = await start(...asked);
    return (await rest('GET', `/runs/${started.id}?waitSeconds=40`)).body;
  }
  return { id: body.id, rest, start, ask };
}

const ANN = { id: 'ann', attributes: { customerId: 'CUS-101' } };

describe.each([
  ['signed in', async () => (request) => demo.ask(request, { as: 'customer' })],
  [
    'through an application',
    () =>
      application().then(
        ({ ask }) =>
          (request) =>
            ask(request, ANN),
      ),
  ],
])('a customer, %s,', (_, connect) => {
  test.each([
    'What is the status of order ORD-100N?',
    'Look up order 100N for me',
    'Can you show me the details of ORD-100N?',
    'how much did order #100N cost',
  ])('reads their own order and not another’s, and a rep reads both: “%s”', async (wording) => {
    const ask = await connect();
    const [own, other] = ['1', '2'].map((digit) => wording.replace('N', digit));
    const runs = await Promise.all([ask(own), ask(other), demo.ask(other)]);
    expect(runs[0].answer).toContain('ORD-1001 for Alderbrook');
    expect(runs[0].steps.map(({ tier }) => tier)).toEqual([1]);
    expect(runs[1]).toMatchObject({ status: 'refused', answer: null });
    expect(JSON.stringify(runs[1])).not.toContain('Bluefin');
    expect(runs[2].answer).toContain('ORD-1002 for Bluefin');
  });

  test.each([
    'Refund $20 on order ORD-1001',
    'I want a refund for order 1001',
    'Please reimburse me for ORD-1001',
    'Give me my money back on ORD-1001',
  ])('never sees order management: “%s”', async (request) => {
    const run = await (await connect())(request);
    expect(run.steps.filter(({ tier }) => tier > 1)).toEqual([]);
    expect(run.status).toBe('referred');
    expect(JSON.stringify(run)).not.toMatch(/Order management|Refund an order|order\.refund/);
  });
});

describe('an application', () => {
  const STATUS = 'What is the status of order ORD-1001?';

  test('reads and continues its own end users’ runs, and never another application’s', async () => {
    const [one, other] = [await application(), await application()];
    const { id } = await one.ask(STATUS, ANN);
    await other.ask(STATUS, ANN);
    expect((await other.rest('GET', `/runs/${id}`)).status).toBe(404);
    expect((await other.rest('POST', `/runs/${id}/wrong`, {})).status).toBe(404);
    expect((await other.start('And again', ANN, { follows: id })).status).toBe(404);
    expect((await one.start('And again', { id: 'bob' }, { follows: id })).status).toBe(404);
    expect((await one.rest('GET', '/runs?onBehalfOf=ann')).body.items).toMatchObject([
      { id, requesterName: 'ann (Portal)' },
    ]);
    expect((await one.rest('GET', '/runs?onBehalfOf=nobody')).body.items).toEqual([]);
    expect((await one.ask('Show my recent orders', { id: 'ann' }, { follows: id })).answer).toContain(
      'Alderbrook',
    );
  });

  test('must be trusted by an admin, and states only the attributes that it was trusted with', async () => {
    const [plain, trusted] = [await application({}), await application()];
    expect((await plain.start(STATUS, ANN)).status).toBe(403);
    expect((await trusted.start(STATUS, { id: 'eve', attributes: { level: 'manager' } })).status).toBe(403);
    expect((await trusted.ask(STATUS, { id: 'eve' })).reason).toBe('not_permitted');
    expect((await demo.as('requester').rest('POST', '/keys', { name: 'Mine', vouchesFor: [] })).status).toBe(
      403,
    );
    expect(
      (await admin('POST', '/keys', { name: 'Wide', roles: ['requester', 'lead'], vouchesFor: [] })).status,
    ).toBe(400);

    const { id } = await trusted.ask(STATUS, ANN);
    await admin('PATCH', `/keys/${trusted.id}`, { vouchesFor: null });
    expect((await trusted.start(STATUS, ANN)).status).toBe(403);
    expect((await trusted.rest('GET', `/runs/${id}`)).status).toBe(404);
  });

  test('does not let the admin who made it approve its end users’ requests', async () => {
    const teamId = companyOf(demo.box.platform).teams.get('Support');
    const { ask } = await application({ teamId, vouchesFor: ['customerId'] });
    const { reviews } = await ask('Refund $5 on order ORD-1001', ANN);
    const review = await demo.box.platform.db.review.findUnique({ where: { id: reviews[0].id } });
    expect(review.ownerId).toBe(demo.as('admin').id);
  });
});

test('a caller is held to the use cases that an admin gave them, through keys and end users too', async () => {
  await admin('PUT', '/use-cases/strict', { name: 'Strict', limits: { tierCeiling: 1 } });
  const pick = async (rest, more = {}) => {
    const asked = { request: 'Hello', ...more };
    const [usual, laxer] = await Promise.all(
      [asked, { ...asked, useCase: 'general' }].map((body) => rest('POST', '/runs/preview', body)),
    );
    return [usual.body.useCase, laxer.status];
  };
  const portal = await application();
  expect(await pick(portal.rest, { onBehalfOf: ANN })).toEqual(['general', 200]);
  await admin('PATCH', `/keys/${portal.id}`, { useCaseKeys: ['strict'] });
  expect(await pick(portal.rest, { onBehalfOf: ANN })).toEqual(['strict', 400]);
  expect((await admin('PATCH', `/keys/${portal.id}`, { useCaseKeys: ['absent'] })).status).toBe(400);

  const { body: team } = await admin('POST', '/teams', { name: 'Interns' });
  const intern = await demo.box.person(['requester'], { teamId: team.id });
  const { secret } = await intern.api.access.createKey.mutate({ name: 'Made before' });
  await admin('PATCH', `/teams/${team.id}`, { useCaseKey: 'strict' });
  for (const rest of [intern.rest, restClient(demo.box.url, { authorization: `Bearer ${secret}` })])
    expect(await pick(rest)).toEqual(['strict', 400]);
});
