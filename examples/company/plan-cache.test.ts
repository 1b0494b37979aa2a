import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';

import { startModel } from '../../server/testing/models';
import { cacheCaughtUp } from '../../server/testing/plan-cache';
import { object, runsOf, useSkills } from '../../server/testing/runs';
import { useCompany } from './testing/company';

const demo = useCompany({ SIGNALBOX_PLAN_CACHE: 'on', SIGNALBOX_PLAN_CACHE_CHECK_EVERY: '8' });
const { box } = demo;
const { logOf, useCase } = runsOf(box);
const agentWith = useSkills(box);
const skillsOf = (run) => run.steps.map((step) => step.capability);

/** An empty shelf, with a requester and a lead of its team. */
async function newShelf(limits = {}, more = {}) {
  const key = await useCase(limits, more);
  const team = await box.platform.db.team.create({ data: { name: randomUUID(), useCaseKey: key } });
  // Some of the company's agents are for its staff teams alone.
  const otherTeamIds = [demo.as('requester').caller.principal.teamId];
  const [requester, lead] = await Promise.all(
    [['requester'], ['lead']].map((roles) => box.person(roles, { teamId: team.id, otherTeamIds })),
  );
  async function ask(request, { as = requester, ...more } = {}) {
    const { id } = await as.api.runs.start.mutate({ request, ...more });
    const run = await box.settled(id, { as });
    await cacheCaughtUp(box.platform);
    return run;
  }
  const templates = async () => (await lead.api.planCache.list.query({})).items;
  return {
    ...{ key, team, requester, lead, ask, templates },
    async teach(...requests) {
      const runs = [];
      for (const request of requests) runs.push(await ask(request));
      return runs;
    },
    async change(verb, more = {}) {
      await lead.api.planCache[verb].mutate({ id: (await templates())[0].id, ...more });
      await cacheCaughtUp(box.platform);
    },
  };
}

const statusOf = (order) => `What is the status of order ORD-${order}?`;
const STATUSES = [1001, 1002, 1003].map(statusOf);

describe('the same trouble in other words, after five such runs succeeded', () => {
  let shelf, earlier;
  test('the first three are planned afresh', async () => {
    shelf = await newShelf();
    earlier = await shelf.teach(...Array(5).fill('My VPN is down and I have a customer call in 20 minutes'));
    expect(earlier.map(({ planSource }) => planSource)).toEqual([
      'builtin',
      'builtin',
      'builtin',
      'cache',
      'cache',
    ]);
  });

  test.each([
    ['My VPN is down and I have a customer call in 5 minutes', 'West gateway'],
    ['ugh, vpn keeps dying on me and I’ve got a client demo at 3', 'West gateway'],
    ['VPN won’t connect. What should I do?', 'West gateway'],
    ['The Wi-Fi is down and I have a customer call in 20 minutes', 'Third-floor'],
  ])('“%s” is served the template, with its own values', async (request, finding) => {
    const [{ meanCostUsd, runs }] = await shelf.templates();
    const run = await shelf.ask(request);
    expect(run).toMatchObject({ planSource: 'cache', reason: 'answered' });
    expect(skillsOf(run)).toEqual(skillsOf(earlier[0]));
    expect(run.answer).toContain(finding);
    expect(run.answer.includes('West gateway')).toBe(finding === 'West gateway');
    const [, cost, count] = /served a template of 5 steps.*has cost \$([\d.]+) on average over (\d+) /.exec(
      await logOf(run.id),
    );
    expect([Number(cost), Number(count)]).toEqual([expect.closeTo(meanCostUsd, 3), runs]);
    earlier.push(run);
  });

  test('the template shows what was measured, and holds no word of a request or an answer', async () => {
    const [template] = await shelf.templates();
    const served = earlier.filter(({ planSource }) => planSource === 'cache');

    expect(template).toMatchObject({ status: 'active', uses: served.length, successRate: 1 });
    expect(template.meanCostUsd).toBeCloseTo(
      earlier.reduce((sum, run) => sum + run.spentUsd, 0) / earlier.length,
      5,
    );
    const { steps, record, examples } = await box.platform.db.planTemplate.findUnique({
      where: { id: template.id },
      include: { examples: true },
    });
    expect(JSON.stringify([steps, record])).not.toMatch(/vpn|wi-?fi|customer call|gateway/i);
    for (const { sealed } of examples) expect(Buffer.from(sealed).toString()).not.toContain('features');
  });

  test('another team, a follow-up and a declared plan are not served it', async () => {
    const request = 'My VPN is down and I have a customer call in 20 minutes';
    expect((await (await newShelf()).ask(request)).planSource).toBe('builtin');
    expect((await shelf.ask(request, { follows: earlier[0].id })).planSource).toBe('builtin');
    const plan = { steps: [{ id: 'a', capability: 'knowledge.search' }] };
    expect((await shelf.ask(request, { plan, input: { query: request } })).planSource).toBe('workflow');
    expect(await shelf.templates()).toHaveLength(1);
  });
});

test('a request with an extra part or a second record is not cut down to the template', async () => {
  const { teach, ask } = await newShelf();
  await teach(...STATUSES);
  const hit = await ask(statusOf(1004));
  expect([hit.planSource, hit.answer]).toEqual(['cache', expect.stringContaining('ORD-1004')]);
  expect(
    skillsOf(await ask('What is the status of order ORD-1004 and what is our refund policy?')),
  ).toContain('knowledge.search');
  expect((await ask('What is the status of order ORD-1004 and ORD-1005?')).answer).toMatch(/1004.*1005/s);
  expect((await ask(`${statusOf(1004)} And cancel it.`)).missing).toEqual([
    expect.stringContaining('cancel it'),
  ]);
});

test('an action’s template is not served to a question about it, or a request not to take it', async () => {
  const input = object({ host: { type: 'string', pattern: '^srv-\\d$' } });
  const skills = [{ id: 'reboot', name: 'Reboot a server', description: 'Reboots one server.', input }];
  const { calls } = await agentWith(() => 'Done.', { agent: { skills }, riskTier: 2 });
  const { teach } = await newShelf();
  const asking = (lead, number) => `${lead} the build server srv-${number} in the basement rack`;
  expect((await teach(...[1, 2, 3, 4].map((number) => asking('Reboot', number)))).at(-1).planSource).toBe(
    'cache',
  );
  await teach(
    ...['Do not reboot', 'Did you reboot', 'How do I reboot', 'Why would we reboot'].map((lead) =>
      asking(lead, 5),
    ),
  );
  expect(calls.map(({ data }) => data.host)).toEqual(['srv-1', 'srv-2', 'srv-3', 'srv-4']);
});

test('an answer marked wrong retires the template until it has proved itself again, unless it is pinned', async () => {
  const { teach, ask, requester, templates, change } = await newShelf();
  async function markWrong(run) {
    await requester.api.runs.markWrong.mutate({ id: run.id });
    await cacheCaughtUp(box.platform);
    return (await templates())[0];
  }
  await teach(...STATUSES);
  expect(await markWrong(await ask('Look up order ORD-1004'))).toMatchObject({
    ...{ status: 'retired', retiredFor: 'marked_wrong', runsNeeded: 6, successRate: 0.75 },
  });
  const proofs = await teach(...STATUSES, ...STATUSES, statusOf(1005));
  expect(proofs.map(({ planSource }) => planSource)).toEqual([...Array(6).fill('builtin'), 'cache']);
  await change('pin');
  expect(await markWrong(proofs[0])).toMatchObject({ status: 'active', pinned: true, markedWrong: 2 });
});

test('a lead can evict, restore, pin and promote, and another team’s lead cannot', async () => {
  const { teach, ask, change, templates, key } = await newShelf();
  await teach(...STATUSES);
  const [{ id }] = await templates();
  const { lead: outsider } = await newShelf();
  for (const path of ['', '/evict', '/pin'])
    expect(
      (
        await outsider.rest(
          path ? 'POST' : 'GET',
          `/plan-cache/templates/${id}${path}`,
          path ? {} : undefined,
        )
      ).status,
    ).toBe(404);

  await change('evict');
  expect((await teach(...STATUSES)).map(({ planSource }) => planSource)).toEqual(Array(3).fill('builtin'));
  await change('restore');
  expect((await templates())[0]).toMatchObject({ status: 'learning', runsNeeded: 3 });
  await change('pin');
  expect((await ask(statusOf(1004))).planSource).toBe('cache');

  const workflow = { key, name: 'Order status', examples: [statusOf(1001)] };
  await change('promote', workflow);
  const run = await ask(statusOf(1005));
  expect([run.planSource, run.answer]).toEqual(['workflow', expect.stringContaining('ORD-1005')]);
  await expect(change('promote', workflow)).rejects.toThrow('already a workflow');
});

test('erasing a request takes its vector, from the database and from memory', async () => {
  const { teach, ask, templates } = await newShelf();
  for (const { caseId } of await teach(...STATUSES)) await box.admin.api.evidence.erase.mutate({ caseId });
  await cacheCaughtUp(box.platform);
  expect((await templates())[0]).toMatchObject({ status: 'active', examples: 0 });
  expect((await ask(statusOf(1004))).planSource).toBe('builtin');
});

describe('a hit is checked again', () => {
  const requests = [1, 2, 3, 4].map((number) => `Measure the tide at buoy B-${number}`);
  async function withGauge(check) {
    const id = `tide.${randomUUID()}`;
    const input = object({ buoyId: { type: 'string', pattern: '^B-\\d$' } });
    const skills = [{ id, name: 'Measure the tide', description: 'Measures the tide at a buoy.', input }];
    const gauge = await agentWith(() => 'High.', { agent: { skills }, costUsd: 0.02 });
    const shelf = await newShelf();
    try {
      expect((await shelf.teach(...requests)).at(-1).planSource).toBe('cache');
      expect(gauge.calls.at(-1).data).toEqual({ buoyId: 'B-4' });
      await check(shelf, gauge);
    } finally {
      await box.platform.db.agentVersion.updateMany({
        where: { agentId: gauge.id },
        data: { status: 'retired' },
      });
      box.platform.bus.publish('registry');
    }
  }

  test('for permission: what a person may not use does not exist for them', () =>
    withGauge(async ({ ask, templates }, gauge) => {
      await box.admin.rest('PATCH', `/agents/${gauge.id}`, { permittedRoles: ['operator'] });
      const run = await ask(requests[0]);
      expect(run.reason).toBe('nothing_fits');
      expect(await logOf(run.id)).not.toMatch(/cache|tide/i);
      expect(await templates()).toEqual([]);
    }));

  test('for budget, and for the contracts that it was learned with', () =>
    withGauge(async ({ ask, templates }, gauge) => {
      expect((await ask(requests[0], { budgetUsd: 0.01 })).reason).toBe('over_budget');
      const inputSchema = object({ station: { type: 'string', pattern: '^B-\\d$' } });
      await box.platform.db.capability.updateMany({ where: { agentId: gauge.id }, data: { inputSchema } });
      box.platform.bus.publish('registry');
      const run = await ask(requests[1]);
      expect([run.planSource, gauge.calls.at(-1).data]).toEqual(['builtin', { station: 'B-2' }]);
      expect(await logOf(run.id)).toContain('one of its contracts has changed');
      expect((await templates())[0]).toMatchObject({ status: 'learning', runsNeeded: 2 });
    }));

  test('for health', () =>
    withGauge(async ({ ask, templates }, gauge) => {
      await box.platform.db.instance.updateMany({
        where: { versionId: gauge.versionId },
        data: { state: 'open' },
      });
      box.platform.bus.publish('registry');
      expect((await ask(requests[0])).reason).toBe('nothing_fits');
      expect((await templates())[0].steps[0].trouble).toBe('unavailable');
    }));

  test('and a template that starts failing retires', () =>
    withGauge(async ({ teach, templates }, gauge) => {
      gauge.handler = () => ({ state: 'rejected', text: 'No.' });
      await teach(...requests.slice(1));
      expect((await templates())[0]).toMatchObject({
        status: 'retired',
        retiredFor: 'failing',
        successRate: 4 / 7,
      });
    }));
});

describe('with a model to plan', () => {
  /** `choose(request)` gives the steps of each plan. */
  async function planner(choose) {
    const model = await startModel(box.admin.rest, ({ messages }) => {
      const { request } = JSON.parse(messages.find(({ role }) => role === 'user').content);
      const steps = choose(request).map((step, at) => ({
        id: `secret-${at}`,
        instruction: request,
        ...step,
      }));
      return JSON.stringify({ steps });
    });
    await box.admin.rest('PUT', '/models/routes/reasoning', { targets: [model.target] });
    return model;
  }
  const step = (skill, name, value) => ({ skill, inputs: [{ name, from: 'request', value }] });

  test('hits save its cost, a sample is planned afresh, and two disagreements retire the template', async () => {
    const { teach, ask, lead, templates } = await newShelf();
    let skills = ['order.lookup'];
    const model = await planner((request) =>
      skills.map((skill) => step(skill, 'orderId', /ORD-\d+/.exec(request)[0])),
    );
    await teach(...STATUSES);
    const hits = await teach(
      ...[4, 5, 6, 7, 8, 9].map((order) => statusOf(1000 + order)),
      'Status of order ORD-1010 please',
    );
    expect(hits.map(({ planSource }) => planSource)).toEqual(Array(7).fill('cache'));
    expect(model.requests).toHaveLength(3);
    expect(await logOf(hits[0].id)).toContain('saved about $0.00012 of planning');
    expect(await lead.api.planCache.savings.query({})).toEqual({
      plans: 10,
      hits: 7,
      planningUsd: 0.00036,
      savedUsd: 0.00084,
    });
    expect(JSON.stringify(await templates())).not.toContain('secret');

    skills = ['order.lookup', 'order.lookup'];
    const checked = await ask(statusOf(1011));
    expect([checked.planSource, ...skillsOf(checked)]).toEqual(['model', ...skills]);
    expect(await logOf(checked.id)).toContain('The two differ');
    await ask('What is the status of my order ORD-1012?');
    expect((await templates())[0]).toMatchObject({
      status: 'retired',
      retiredFor: 'disagreement',
      checks: 2,
    });
  });

  test('a part that only the model would notice is not dropped', async () => {
    const model = await planner((request) => [step('order.lookup', 'orderId', /ORD-\d+/.exec(request)[0])]);
    const { teach } = await newShelf();
    await teach(...STATUSES, 'What is the status and the carbon footprint of order ORD-1004?');
    expect(model.requests).toHaveLength(4);
  });

  test('requests whose values only the model can read keep going to it', async () => {
    const input = { type: 'object', properties: { spot: { type: 'string' } } };
    const skills = [{ id: 'gulls', name: 'Count gulls', description: 'Counts the gulls.', input }];
    const { calls } = await agentWith(() => 'Nine.', { agent: { skills } });
    await planner(() => [step('gulls', 'spot', 'the old pier')]);
    const runs = await (await newShelf()).teach(...Array(4).fill('Count the gulls around the old pier'));
    expect(runs.map(({ planSource }) => planSource)).toEqual(Array(4).fill('model'));
    expect(calls.at(-1).data).toEqual({ spot: 'the old pier' });
  });
});
