import { parse } from 'csv-parse/sync';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { foldCosts } from '../insights/costs/fold';
import { barrier } from '../testing/agents';
import { asking, eventsOfRoute, newTenant, openAi, routeTo, sendJson, startModel } from '../testing/models';
import { restClient } from '../testing/rest';
import { chainOf, useSkills } from '../testing/runs';
import { useSignalbox } from '../testing/signalbox';

const box = useSignalbox();
const skill = useSkills(box);
const model = (handler, settings) => startModel(box.admin.rest, handler, settings);

/** An agent that needs only what its step brings: a base URL and a key. */
const thinking =
  (route) =>
  async ({ metadata, text }) => {
    const client = openAi(metadata.gatewayUrl.replace(/\/v1$/, ''), metadata.token);
    return (await client.chat.completions.create(asking(route, text))).choices[0].message.content;
  };

async function runAs({ secret }, agents, more = {}) {
  const rest = restClient(box.url, { authorization: `Bearer ${secret}` });
  const { id } = (
    await rest('POST', '/runs', { request: 'Write to ana@example.com', plan: chainOf(...agents), ...more })
  ).body;
  await box.settled(id);
  return { ...(await rest('GET', `/runs/${id}`)).body, rest };
}

async function costsOf({ team }) {
  await foldCosts(box.platform);
  const lead = await box.person(['lead'], { teamId: team.id });
  return { lead, ...(await lead.api.budgets.costs.query({})) };
}

test('a step’s model calls are charged to it, explained, exported, and mark a fallback on the answer', async () => {
  const down = await model((_body, response) => sendJson(response, {}, 500));
  const route = await routeTo(box.admin.rest, [down, await model(() => 'Dear [EMAIL_1]')]);
  const agent = await skill(thinking(route), { costUsd: 0.002 });
  const tenant = await newTenant(box);
  await tenant.setBudget({ limitUsd: 1 });
  const run = await runAs(tenant, [agent]);

  expect(run).toMatchObject({
    status: 'completed',
    answer: 'Dear ana@example.com',
    fallback: true,
    spentUsd: 0.00212,
  });
  expect(await tenant.budget()).toMatchObject({ spentUsd: 0.00212, heldUsd: 0, tokens: 30 });
  const { log } = await box.admin.api.runs.explain.query({ id: run.id });
  expect(log.filter(({ stepId }) => stepId === 's1')).toMatchObject([
    { type: 'call.sent' },
    { text: expect.stringMatching(/^The model mock failed/) },
    {
      text: expect.stringMatching(
        /stood in .* 30 tokens, \$0.00012 \(metered\)\. Kept from the model: email ×1/,
      ),
    },
    { text: expect.stringContaining('$0.00012 went through Signalbox and $0.002 is the agent’s own') },
  ]);
  const bundle = unzipSync((await run.rest('GET', `/runs/${run.id}/evidence`)).body);
  expect(strFromU8(bundle['events.jsonl']).match(/"type":"model.called"/g)).toHaveLength(2);
  await expect(openAi(box.url, agent.calls[0].metadata.token).models.list()).rejects.toMatchObject({
    status: 401,
  });
});

test('a step cannot spend more on models than its run may', async () => {
  const upstream = await model(({ max_tokens }) => ({
    text: 'More',
    usage: { prompt_tokens: 20, completion_tokens: max_tokens },
  }));
  const think = thinking(await routeTo(box.admin.rest, [upstream], { maxOutputTokens: 1000 }));
  const agent = await skill(async (call) => {
    const tries = await Promise.allSettled(Array.from({ length: 20 }, () => think(call)));
    return tries.find(({ reason }) => reason).reason.message;
  });
  const run = await runAs(await newTenant(box), [agent], { budgetUsd: 0.035 });
  expect(upstream.requests).toHaveLength(4);
  expect(run.spentUsd).toBeGreaterThan(0.03);
  expect(run.spentUsd).toBeLessThanOrEqual(0.035);
  expect(run.answer).toMatch(/^402 This step’s share of its run’s budget/);
});

test('a model call that outlives its step is counted once, as reserved', async () => {
  const gate = barrier();
  const route = await routeTo(box.admin.rest, [await model(() => gate.wait().then(() => 'Late'))]);
  let late;
  const agent = await skill(async (call) => {
    late = thinking(route)(call);
    await gate.reached;
    return 'Done without it';
  });
  const run = await runAs(await newTenant(box), [agent]);
  gate.release();
  await late;
  const events = await eventsOfRoute(box.platform.db, route);
  expect(events).toMatchObject([
    { data: { basis: 'estimated', meteredMicros: Math.round(run.spentUsd * 1e6) } },
  ]);
});

test('an agent’s price counts against shared budgets, and the step that does not fit names the budget', async () => {
  const agent = await skill(() => 'Done', { costUsd: 0.03 });
  await box.admin.api.budgets.save.mutate({
    scope: 'agent',
    targetId: agent.id,
    period: 'month',
    limitUsd: 0.05,
  });
  const tenant = await newTenant(box);
  expect((await runAs(tenant, [agent])).status).toBe('completed');
  const refused = await runAs(tenant, [agent]);
  expect(refused).toMatchObject({ status: 'policy_conflict', reason: 'over_budget', spentUsd: 0 });
  expect(JSON.stringify(refused)).toMatch(
    /monthly budget of the agent “Agent \d+” has \$0.02 left.*resets on 1 /,
  );
  expect(agent.calls).toHaveLength(1);
  expect(await box.platform.db.hold.count()).toBe(0);
});

test('costs tell metered from declared, and show background spend, repeats, overcharges and cost per case', async () => {
  const route = await routeTo(box.admin.rest, [await model(() => 'Hi')]);
  const tenant = await newTenant(box);
  const honest = await skill(thinking(route), { costUsd: 0.01 });
  const greedy = await skill(() => ({ text: 'Done', report: { costUsd: 0.05 } }), { costUsd: 0.01 });
  const [, wrong] = [await runAs(tenant, [honest]), await runAs(tenant, [honest])];
  expect((await runAs(tenant, [greedy, honest])).spentUsd).toBe(0.05);
  expect(honest.calls).toHaveLength(2);
  expect((await costsOf(tenant)).totals.resolvedCases).toBe(2);
  await wrong.rest('POST', `/runs/${wrong.id}/wrong`, {});

  await box.platform.db.agent.update({
    where: { id: honest.id },
    data: { teamId: tenant.team.id, name: '=Honest' },
  });
  const { id, secret } = await box.admin.api.models.createKey.mutate({ agentId: honest.id });
  await openAi(box.url, secret).chat.completions.create(asking(route, 'Something else'));
  expect((await restClient(box.url, { authorization: `Bearer ${secret}` })('GET', '/me')).status).toBe(401);
  await box.admin.api.models.revokeKey.mutate({ agentId: honest.id, id });
  await expect(openAi(box.url, secret).models.list()).rejects.toMatchObject({ status: 401 });

  const { totals, by, series, lead } = await costsOf(tenant);
  expect(totals).toMatchObject({
    ...{ meteredUsd: 0.00036, declaredUsd: 0.07, estimatedUsd: 0, backgroundUsd: 0.00012 },
    ...{
      resolvedCases: 1,
      perResolvedUsd: 0.07024,
      promptTokens: 60,
      repeatedTokens: 20,
      repeatedUsd: 0.00002,
    },
  });
  expect(series.reduce((sum, { totalUsd }) => sum + totalUsd, 0)).toBeCloseTo(0.07036, 9);
  expect(by.team.map(({ name }) => name)).toEqual([tenant.team.name]);
  expect(by.agent).toMatchObject([
    { id: greedy.id, overcharges: 1 },
    { id: honest.id, overcharges: 0, backgroundUsd: 0.00012 },
  ]);
  expect(by.model).toMatchObject([
    { id: null, totalUsd: 0.07 },
    { name: 'mock', tokens: 90 },
  ]);
  const rows = parse((await lead.rest('GET', '/costs/export?by=agent')).body, { bom: true, columns: true });
  expect(rows[1]).toMatchObject({ Agent: "'=Honest", 'Metered (USD)': '0.00036', 'Declared (USD)': '0.02' });
  await expect((await box.person(['requester'])).api.budgets.costs.query({})).rejects.toThrow(/role/);
});
