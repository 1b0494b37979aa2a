import { randomUUID } from 'node:crypto';
import { describe, expect, onTestFinished, test } from 'vitest';
import { foldCosts } from '../insights/costs/fold';
import { barrier } from '../testing/agents';
import {
  asking,
  chunkOf,
  eventsOfRoute,
  newTenant,
  openAi,
  routeTo,
  sendEvent,
  sendJson,
  startModel,
} from '../testing/models';
import { spawnSignalbox } from '../testing/process';
import { useSignalbox } from '../testing/signalbox';
import { sweepHolds } from './sweep';
import { warnOfBudgets } from './warn';

const box = useSignalbox();
const facts = async (route) => (await eventsOfRoute(box.platform.db, route)).map(({ data }) => data);

/** A call of 100 output tokens reserves a cent, and costs a cent when it uses them all. */
const CENT = { price: { input: 0, output: 100 } };
const FULL = { text: 'Hi', usage: { prompt_tokens: 20, completion_tokens: 100 } };

async function setUp(handler, limits, settings = CENT) {
  const model = await startModel(box.admin.rest, handler, settings);
  const route = await routeTo(box.admin.rest, [model], { maxOutputTokens: 100 });
  const tenant = await newTenant(box);
  await tenant.setBudget(limits);
  const ask = (more = {}, options = {}) =>
    tenant.client.chat.completions.create(asking(route, 'Hello', more), options);
  return { ...tenant, model, route, ask };
}

/** Sends 200 calls at once, and lets none finish until each has been let through or turned away. */
async function rush(urls) {
  const gate = barrier();
  const { model, route, secret, budget } = await setUp(() => gate.wait().then(() => FULL), { limitUsd: 0.1 });
  for (const url of urls)
    await expect
      .poll(async () => (await openAi(url, secret).models.list()).data.map(({ id }) => id))
      .toContain(route);
  const refusals = [];
  const calls = Array.from({ length: 200 }, (_, turn) =>
    openAi(urls[turn % urls.length], secret)
      .chat.completions.create(asking(route))
      .catch((error) => refusals.push(error.status)),
  );
  await expect.poll(() => refusals.length + model.requests.length).toBe(200);
  gate.release();
  await Promise.all(calls);
  expect(model.requests).toHaveLength(10);
  expect(refusals).toEqual(Array(190).fill(402));
  expect(await budget()).toMatchObject({ spentUsd: 0.1, heldUsd: 0, state: 'refusing' });
}

test('200 calls at once against a budget for 10 spend no more than the budget', () => rush([box.url]));

test('output is capped to what is affordable, and then a refusal names the budget and when it resets', async () => {
  const usingAll = ({ max_tokens }) => ({
    text: 'Hi',
    usage: { prompt_tokens: 20, completion_tokens: max_tokens },
  });
  const { ask, model, team, budget } = await setUp(usingAll, {
    limitUsd: 0.0275,
    period: 'day',
    zone: 'Asia/Kolkata',
  });
  await ask({ n: 1, max_tokens: 5000 });
  await ask({ max_completion_tokens: 100 });
  await ask();
  expect(model.requests.map(({ body }) => body.max_tokens)).toEqual([100, 100, 75]);
  const { message, status, error } = await ask().catch((refusal) => refusal);
  expect(status).toBe(402);
  expect(message).toMatch(
    new RegExp(
      `daily budget of the team “${team.name}” has \\$0.00 left.* resets on .* at 00:00 Asia/Kolkata`,
    ),
  );
  expect(error.resets_at).toMatch(/T18:30:00/);
  expect((await budget()).spentUsd).toBe(0.0275);
});

test('each of several choices is reserved for', async () => {
  const { ask, model } = await setUp(() => FULL, { limitUsd: 0.028 });
  await ask({ n: 4 });
  expect(model.requests[0].body.max_tokens).toBe(70);
});

test('a free model meets a token limit, and an unknown price is not zero', async () => {
  const free = await setUp(() => FULL, { limitTokens: 400 }, { price: null, selfHosted: true });
  await free.ask();
  await expect(free.ask().then(() => free.ask())).rejects.toThrow(/tokens left/);
  expect((await free.budget()).spentUsd).toBe(0);

  const unknown = await setUp(() => FULL, { limitUsd: 1 }, { price: null });
  await unknown.ask();
  expect(await facts(unknown.route)).toMatchObject([
    { meteredMicros: 20 * 15 + 100 * 75, basis: 'assumed', price: { source: 'assumed' } },
  ]);
  const costs = async () =>
    (await box.admin.api.budgets.costs.query({})).by.team.find(({ id }) => id === unknown.team.id);
  await expect.poll(costs).toMatchObject({ meteredUsd: 0, estimatedUsd: 0.0078 });
});

test('a rate limit answers 429 and says when to come back', async () => {
  const { ask } = await setUp(() => FULL, { period: 'minute', limitCalls: 2 });
  const refusals = (await Promise.allSettled(Array.from({ length: 6 }, () => ask()))).flatMap(
    ({ reason }) => reason ?? [],
  );
  // A minute may end between them.
  expect([2, 3, 4]).toContain(refusals.length);
  expect(refusals[0]).toMatchObject({
    status: 429,
    message: expect.stringContaining('rate limit of the team'),
  });
  expect(Number(refusals[0].headers.get('retry-after'))).toBeLessThanOrEqual(60);
});

describe('no hold is left', () => {
  const begin = (_body, response) => sendEvent(response, chunkOf({ role: 'assistant' }));

  test.each([
    ['an error', (_body, response) => sendJson(response, {}, 500), 'metered', 0],
    ['a broken connection', (_body, response) => void response.destroy(), 'estimated', 0.01],
    ['a reply that is not JSON', (_body, response) => void response.end('<html>'), 'estimated', 0.01],
    ['a reply without usage', () => ({ text: 'Hi', usage: null }), 'estimated', 0.01],
  ])('after %s', async (_name, handler, basis, spentUsd) => {
    const { ask, budget, route } = await setUp(handler, { limitUsd: 1 });
    await ask().catch(() => {});
    expect(await budget()).toMatchObject({ spentUsd, heldUsd: 0 });
    expect(await facts(route)).toMatchObject([{ basis }]);
  });

  test.each([false, true])('after a hang-up, which also stops the model (stream: %s)', async (stream) => {
    const controller = new AbortController();
    let stopped = false;
    const { ask, budget, route } = await setUp(
      (body, response) => {
        response.on('close', () => (stopped = true));
        return stream ? begin(body, response) : controller.abort();
      },
      { limitUsd: 1 },
    );
    await ask({ stream }, { signal: controller.signal }).then(
      () => controller.abort(),
      () => {},
    );
    await expect.poll(budget).toMatchObject({ spentUsd: 0.01, heldUsd: 0 });
    expect(await facts(route)).toMatchObject([{ outcome: 'cancelled', basis: 'estimated' }]);
    await expect.poll(() => stopped).toBe(true);
  });

  test('and nothing is counted twice, when a call that was given up on returns after all', async () => {
    const gate = barrier();
    const { ask, budget, route } = await setUp(() => gate.wait().then(() => 'Late'), { limitUsd: 1 });
    const call = ask();
    await gate.reached;
    await expect.poll(() => lapseHolds().then(budget)).toMatchObject({ heldUsd: 0 });
    gate.release();
    await call;
    expect(await budget()).toMatchObject({ spentUsd: 0.01, heldUsd: 0 });
    expect(await facts(route)).toMatchObject([{ outcome: 'interrupted' }]);
  });
});

async function lapseHolds() {
  await box.platform.db.hold.updateMany({ data: { expiresAt: new Date(0) } });
  await Promise.all([sweepHolds(box.platform), sweepHolds(box.platform)]);
}

// The embedded database serves one process.
describe.runIf(process.env.TEST_DATABASE_URL)('with a second process', () => {
  async function secondProcess() {
    const other = spawnSignalbox(['serve', '--role', 'web'], box.environment);
    onTestFinished(() => other.stop('SIGKILL'));
    return { ...other, ...(await other.ready) };
  }

  test('200 calls at once spend no more than the budget', async () =>
    rush([box.url, (await secondProcess()).url]));

  test('the calls of one that is killed settle once, as estimates', async () => {
    const { model, route, secret, budget } = await setUp(() => {}, { limitUsd: 1 });
    const other = await secondProcess();
    const calls = Array.from({ length: 5 }, () =>
      openAi(other.url, secret)
        .chat.completions.create(asking(route))
        .catch(() => {}),
    );
    await expect.poll(() => model.requests.length).toBe(5);
    await other.stop('SIGKILL');
    await Promise.all(calls);
    expect(await budget()).toMatchObject({ spentUsd: 0, heldUsd: 0.05 });
    await lapseHolds();
    expect(await budget()).toMatchObject({ spentUsd: 0.05, heldUsd: 0 });
    expect(await facts(route)).toMatchObject(
      Array(5).fill({ outcome: 'interrupted', basis: 'estimated', meteredMicros: 10_000 }),
    );
    expect(await box.platform.db.hold.count()).toBe(0);
  });
});

test('the warning is not lost when a refusal comes with it, or before it', async () => {
  for (const refusedFirst of [false, true]) {
    const { ask, team } = await setUp(() => FULL, { limitUsd: 0.03, warnPercent: 60 });
    const lead = await box.person(['lead'], { teamId: team.id });
    await ask();
    if (refusedFirst) {
      const [{ id }] = (await lead.api.budgets.list.query()).items;
      await box.platform.db.account.updateMany({ where: { id: { contains: id } }, data: { refused: true } });
      await warnOfBudgets(box.platform);
    }
    for (let call = 0; call < 3; call++) await ask().catch(() => {});
    await warnOfBudgets(box.platform);
    const told = () => box.platform.db.notice.findMany({ where: { recipientId: lead.id } });
    expect((await told()).map(({ text }) => /warns at|turning calls away/.exec(text)[0]).sort()).toEqual([
      'turning calls away',
      'warns at',
    ]);
  }
});

test('a team’s lead is warned once before the limit, and once at it', async () => {
  const { ask, team } = await setUp(() => FULL, { limitUsd: 0.03, warnPercent: 60 });
  const [lead, stranger] = [await box.person(['lead'], { teamId: team.id }), await box.person(['lead'])];
  const noticesAfterCall = async (recipientId = lead.id) => {
    await ask().catch(() => {});
    await warnOfBudgets(box.platform);
    await warnOfBudgets(box.platform);
    return (await box.platform.db.notice.findMany({ where: { recipientId }, orderBy: { id: 'asc' } })).map(
      ({ text }) => text,
    );
  };
  expect(await noticesAfterCall()).toEqual([]);
  expect(await noticesAfterCall()).toEqual([
    expect.stringMatching(/monthly budget .* is 66% used, and warns at 60%\. It resets/),
  ]);
  expect((await noticesAfterCall()).slice(1)).toEqual([expect.stringContaining('turning calls away')]);
  expect(await noticesAfterCall(stranger.id)).toEqual([]);
  expect((await stranger.api.budgets.list.query()).items).toEqual([]);
  expect((await lead.api.budgets.list.query()).items).toHaveLength(1);
  await expect(
    lead.api.budgets.save.mutate({ scope: 'team', targetId: team.id, period: 'month', limitUsd: 9 }),
  ).rejects.toThrow(/role/);
});

test('a budget that is set late starts from what its period has spent', async () => {
  const { ask, useCaseKey } = await setUp(() => FULL, { limitUsd: 1 });
  await ask();
  await foldCosts(box.platform);
  await box.admin.api.budgets.save.mutate({
    scope: 'use_case',
    targetId: useCaseKey,
    period: 'month',
    limitUsd: 0.01,
  });
  await expect(ask()).rejects.toThrow(/monthly budget of the use case “Tenant”/);
});

test.each([
  [{ scope: 'team', targetId: randomUUID(), limitUsd: 1 }, /no such team/],
  [{ scope: 'agent', targetId: 'not-an-id', limitUsd: 1 }, /no such agent/],
  [{ scope: 'use_case', targetId: 'general' }, /Give a limit/],
  [{ scope: 'use_case', targetId: 'general', limitUsd: 1, zone: 'Mars/Olympus' }, /time zone/],
])('a budget of %o is refused', async (budget, message) => {
  await expect(box.admin.api.budgets.save.mutate({ period: 'day', ...budget })).rejects.toThrow(message);
});
