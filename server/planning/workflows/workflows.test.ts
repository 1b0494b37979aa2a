import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { workflowSchema } from '../../domain/plan';
import { startRun } from '../../runs/start/start';
import { decide } from '../../testing/reviews';
import { chainOf, object, runsOf, useSkills } from '../../testing/runs';
import { useSignalbox } from '../../testing/signalbox';

const box = useSignalbox();
const skill = useSkills(box);
const { start, run, ended, read, logOf, useCase } = runsOf(box);

const orderId = { type: 'string', title: 'Order', pattern: '^ORD-\\d{4}$' };
const rest = (...call) => box.admin.rest(...call);
const newKey = () => `flow-${randomUUID()}`;
const fail = () => ({ state: 'failed', text: 'No.' });

function save(key, workflow, { as = box.admin, ...more } = {}) {
  return as.rest('PUT', `/workflows/${key}`, {
    yaml: stringify({ name: 'Parcel report', ...workflow }),
    ...more,
  });
}

/** A use case with one stored workflow, which tracks an order. */
async function desk(limits = {}) {
  const [key, agent] = [
    newKey(),
    await skill(({ data }) => `${data.orderId} is on its way.`, {
      input: object({ orderId }),
      costUsd: 0.01,
    }),
  ];
  const caseKey = await useCase(limits);
  const workflow = {
    useCases: [caseKey],
    examples: ['Give me the parcel report for order ORD-1004'],
    ...chainOf(agent),
  };
  expect((await save(key, workflow)).body).toEqual({ key, version: 1, warnings: [] });
  return {
    key,
    agent,
    workflow,
    caseKey,
    ask: (request, more = {}) => run(undefined, { request, useCase: caseKey, ...more }),
  };
}

describe('a stored workflow', () => {
  test('serves a request that fits it or names it, with that request’s own values, and no other', async () => {
    const { key, ask, agent } = await desk();
    const fitting = await ask('I need the parcel report on order 1007');
    expect(fitting).toMatchObject({ answer: 'ORD-1007 is on its way.', workflow: { key, version: 1 } });
    expect(await logOf(fitting.id)).toContain(`Version 1 of the workflow “${key}”`);
    expect((await ask('Anything on ORD-1009?', { workflow: key })).answer).toBe('ORD-1009 is on its way.');
    expect((await ask('Give me the parcel report for my order')).questions).toHaveLength(1);

    expect((await ask('Give me the expense report for order ORD-1004')).workflow).toBeNull();
    expect((await ask('I need the parcel report on order 1007', { useCase: 'general' })).workflow).toBeNull();
    const elsewhere = await rest('POST', '/runs', { request: 'Go', workflow: key });
    expect(elsewhere).toMatchObject({
      status: 400,
      body: { message: expect.stringContaining('has no workflow') },
    });
    expect(agent.calls.map(({ data }) => data.orderId).slice(0, 2)).toEqual(['ORD-1007', 'ORD-1009']);
  });

  test('is not chosen when another fits as well', async () => {
    const { workflow, ask } = await desk();
    await save(newKey(), workflow);
    expect((await ask('Give me the parcel report for order ORD-1004')).workflow).toBeNull();
  });

  test('keeps each version’s text, and is never saved over one that its author has not seen', async () => {
    const { key, workflow, caseKey } = await desk();
    const yaml = `# Ask Logistics first.\n${stringify({ name: 'Second', ...workflow })}`;
    expect((await rest('PUT', `/workflows/${key}`, { yaml, baseVersion: 1 })).body.version).toBe(2);
    for (const baseVersion of [0, 1]) expect((await save(key, workflow, { baseVersion })).status).toBe(409);
    expect((await rest('GET', `/workflows/${key}`)).body).toMatchObject({
      yaml,
      versions: [{ version: 2 }, { version: 1 }],
    });
    expect((await rest('GET', `/workflows/${key}?version=1`)).body.yaml).toContain('name: Parcel report');

    await rest('DELETE', `/workflows/${key}`);
    expect((await rest('GET', `/workflows/${key}`)).status).toBe(404);
    expect((await rest('POST', '/runs', { request: 'Go', workflow: key, useCase: caseKey })).status).toBe(
      400,
    );
  });

  test('is refused by line for a fault of its own, and warned of what its use case or the registry lacks', async () => {
    const writer = await skill(() => 'Done.', { input: object({ orderId }), riskTier: 2 });
    const useCases = [await useCase({ tierCeiling: 1 })];
    const steps = [{ id: 'a', capability: writer.skill, inputs: { orderId: { from: 'value', value: 7 } } }];
    expect((await save(newKey(), { useCases, steps })).body.message).toMatch(
      /^Line 8: .*a number for “orderId”/,
    );
    const { body } = await save(newKey(), { useCases, ...chainOf(writer, { skill: 'absent' }) });
    expect(body.warnings).toMatchObject([
      { line: 6, message: expect.stringContaining('up to tier 1') },
      { line: 9, message: 'No available agent offers “absent”.' },
    ]);
  });

  test('that a lead wrote serves only their team, and one with a skill that a person may not use is hidden', async () => {
    const { key: shared, workflow, caseKey, agent } = await desk();
    const { id: teamId } = await box.platform.db.team.create({
      data: { name: caseKey, useCaseKey: caseKey },
    });
    const [lead, outsider] = [
      await box.person(['lead'], { teamId }),
      await box.person(['lead'], { useCaseKeys: [caseKey] }),
    ];
    const own = newKey();
    expect((await save(own, workflow, { as: lead })).status).toBe(200);
    expect((await save(own, { ...workflow, useCases: ['general'] }, { as: lead })).status).toBe(400);
    expect((await save(shared, workflow, { as: lead })).status).toBe(409);
    expect((await outsider.rest('DELETE', `/workflows/${own}`)).status).toBe(404);
    expect((await outsider.rest('POST', '/runs', { request: 'Go', workflow: own })).status).toBe(400);
    const keysOf = async (who) => (await who.rest('GET', '/workflows')).body.items.map(({ key }) => key);
    expect(await keysOf(outsider)).toEqual([shared]);
    await box.admin.api.agents.update.mutate({ id: agent.id, permittedRoles: ['admin'] });
    await expect.poll(() => keysOf(outsider)).toEqual([]);
  });
});

test('a use case that runs only its workflows takes no planner, no inline plan and no older version', async () => {
  const { key, agent, workflow, caseKey, ask } = await desk({ workflowsOnly: true });
  const first = await ask('Give me the parcel report for order ORD-1004');
  expect(first.status).toBe('completed');
  expect(await ask('Give me the expense report for order ORD-1004')).toMatchObject({
    status: 'referred',
    explanation: expect.stringContaining('The nearest is “Parcel report”'),
  });
  expect((await ask('Track ORD-1004', { agentId: agent.id })).status).toBe('referred');
  expect(
    (await rest('POST', '/runs', { request: 'Go', useCase: caseKey, plan: chainOf(agent) })).status,
  ).toBe(403);
  const lead = await box.person(['lead'], { useCaseKeys: [caseKey] });
  expect((await save(newKey(), workflow, { as: lead })).body.message).toContain('only an admin');
  await save(key, workflow);
  expect((await rest('POST', `/runs/${first.id}/rerun`, { stepId: 's1' })).status).toBe(409);
  expect(agent.calls).toHaveLength(1);
});

test('an inline plan with a misspelt key is refused, not run without it', async () => {
  const plan = { steps: [{ id: 'a', capability: 'any', constraints: { minSuccess: 0.9 } }] };
  expect((await rest('POST', '/runs', { request: 'Go', plan })).body.message).toContain('minSuccess');
});

test('an argument that needs a lookup takes no other value, not even from a reviewer', async () => {
  const lookup = await skill(
    ({ data }) => (data.orderId === 'ORD-1001' ? { text: 'Yours.', data } : { text: 'Not yours.', data: {} }),
    {
      input: object({ orderId }),
      output: { type: 'object', properties: { orderId } },
    },
  );
  const id = newKey();
  const terms = {
    skill: id,
    input: object({ orderId }),
    riskTier: 3,
    skills: { [id]: { lookups: { orderId: lookup.skill } } },
  };
  const cancel = await skill(() => 'Cancelled.', terms);
  const plan = chainOf(lookup, cancel);
  expect(await run(plan, { input: { orderId: 'ORD-1002' } })).toMatchObject({
    reason: 'not_permitted',
    steps: [],
  });
  plan.steps[1].inputs = { orderId: { from: 'step', step: 's1', path: 'orderId' } };
  expect((await run(plan, { input: { orderId: 'ORD-1002' } })).steps[1].reason).toBe('input_missing');

  await box.admin.api.queues.save.mutate({ key: 'general', name: 'General', seedRate: 0 });
  const reviewer = await box.person(['reviewer']);
  const { id: runId, reviews } = await run(plan, { input: { orderId: 'ORD-1001' } });
  const edit = {
    action: 'edit',
    code: 'wrong_amount',
    input: { text: 'Do the work', data: { orderId: 'ORD-1002' } },
  };
  await expect(decide(reviewer, reviews[0].id, edit)).rejects.toThrow('own records');
  await decide(reviewer, reviews[0].id);
  await ended(runId);
  expect(cancel.calls.map(({ data }) => data)).toEqual([{ orderId: 'ORD-1001' }]);
});

describe('a priority mode', () => {
  test.each([
    ['smart_fast', 3],
    ['fast_cheap', 2],
  ])('%s, when the schedule puts it in force, gives a step %i attempts', async (mode, attempts) => {
    const schedule = { zone: 'Asia/Kolkata', windows: [{ mode, from: '00:00', to: '24:00' }] };
    const result = await run(chainOf(await skill(fail)), {
      useCase: await useCase({}, { priorityMode: 'smart_cheap', schedule }),
    });
    expect(result).toMatchObject({ priorityMode: mode, steps: [{ attempts }] });
  });

  test('that may wait holds runs for the batch, off their deadline, and they can be cancelled meanwhile', async () => {
    const agent = await skill(() => 'Done.');
    const key = await useCase({ deadlineMs: 30_000 }, { priorityMode: 'smart_cheap', batchMinutes: 1440 });
    const id = await start(chainOf(agent), { useCase: key });
    await expect.poll(() => box.platform.db.run.count({ where: { id, jobId: null } })).toBe(1);
    expect(await read(id)).toMatchObject({
      status: 'queued',
      deferredUntil: expect.stringContaining('T00:00:00'),
    });
    await rest('POST', `/runs/${id}/cancel`, {});
    expect(await ended(id)).toMatchObject({ status: 'cancelled', deferredUntil: null });
    expect(agent.calls).toEqual([]);

    // Its clock is set back to two seconds before the last batch.
    const caller = { ...box.admin.caller, clockOffsetMs: (Date.now() % 86_400_000) + 2000 };
    const due = await startRun(caller, {
      request: 'Go',
      useCase: key,
      plan: workflowSchema.parse(chainOf(agent)),
    });
    const result = await ended(due.id);
    expect(result.status).toBe('completed');
    expect(result.endedAt.slice(0, 10) > result.createdAt.slice(0, 10)).toBe(true);
    expect(result.activeMs).toBeLessThanOrEqual(Date.parse(result.endedAt) % 86_400_000);
    expect(await logOf(due.id)).toContain('wait for the next batch');
  });
});

describe('agents are chosen for the whole plan', () => {
  /** Interchangeable agents at these prices. */
  async function family(prices, answer = () => ({})) {
    const terms = { skill: newKey(), output: { type: 'object', properties: { note: { type: 'string' } } } };
    const agents = [];
    for (const costUsd of prices)
      agents.push(await skill(() => ({ data: {}, text: 'Done.', ...answer() }), { ...terms, costUsd }));
    return agents;
  }
  const pricesOf = ({ steps }) => steps.map(({ costUsd }) => costUsd);

  test('so a dear first step is taken when the rest are cheap, and left when the last needs the money', async () => {
    const [[first], [cheap], [, dear]] = [
      await family([0.01, 0.1]),
      await family([0.001]),
      await family([0.001, 0.2]),
    ];
    expect(pricesOf(await run(chainOf(first, cheap, cheap, cheap), { budgetUsd: 0.25 }))[0]).toBe(0.1);
    const plan = chainOf(first, dear);
    plan.steps[1].constraints = { fallbackOrder: [dear.id] };
    expect(pricesOf(await run(plan, { budgetUsd: 0.25 }))).toEqual([0.01, 0.2]);
  });

  test('and again as money is spent', async () => {
    // New agents each time, or the latency of the one that was called would decide the second choice.
    async function pricesAfter(charged) {
      const [first] = await family([0.2], () => ({ report: { costUsd: charged } }));
      const [last] = await family([0.01, 0.1]);
      return pricesOf(await run(chainOf(first, last), { budgetUsd: 0.25 }));
    }
    expect(await pricesAfter(0.2)).toEqual([0.2, 0.01]);
    expect(await pricesAfter(0.02)).toEqual([0.02, 0.1]);
  });
});

describe('a preview', () => {
  test('gives agents, cost, questions and reviews, and calls and stores nothing', async () => {
    const lookup = await skill(() => 'Found.', { costUsd: 0.02 });
    const refund = await skill(() => 'Paid.', { costUsd: 0.1, riskTier: 3, input: object({ orderId }) });
    const runs = await box.platform.db.run.count();
    const asked = { request: 'Refund it', plan: chainOf(lookup, refund) };
    expect((await rest('POST', '/runs/preview', asked)).body).toMatchObject({
      costUsd: 0.12,
      steps: [
        { agentName: lookup.card.name, review: null, asks: [], latencyMs: null },
        { asks: ['Order'], review: { certain: true, approvers: 1, why: expect.stringContaining('tier 3') } },
      ],
    });
    const refused = (await rest('POST', '/runs/preview', { ...asked, budgetUsd: 0.11 })).body;
    expect(refused).toMatchObject({
      token: null,
      reason: 'over_budget',
      explanation: expect.stringContaining('$0.12'),
    });
    expect([lookup.calls, refund.calls, await box.platform.db.run.count()]).toEqual([[], [], runs]);
  });

  test('runs as it was shown, for that request and requester alone, and is validated again', async () => {
    const { key, workflow, caseKey, agent } = await desk();
    const asked = { request: 'Give me the parcel report for order ORD-1004', useCase: caseKey };
    const { token: preview } = (await rest('POST', '/runs/preview', asked)).body;
    await save(key, { ...workflow, ...chainOf(agent, agent) });
    expect(await run(undefined, { ...asked, preview })).toMatchObject({
      workflow: { version: 1 },
      status: 'completed',
    });
    expect((await run(undefined, { ...asked, preview, budgetUsd: 0 })).reason).toBe('over_budget');

    const other = await box.person(['requester'], { useCaseKeys: [caseKey] });
    expect((await other.rest('POST', '/runs', { ...asked, preview })).status).toBe(400);
    for (const changed of [{ request: 'Something else' }, { useCase: 'general' }, { preview: 'x' }])
      expect((await rest('POST', '/runs', { ...asked, preview, ...changed })).status).toBe(400);
    await expect
      .poll(async () => (await rest('POST', '/runs/preview', asked)).body.timeMs)
      .toBeGreaterThan(0);
  });
});
