import { parse } from 'csv-parse/sync';
import { DateTime } from 'luxon';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { newRunSchema } from '../runs/start/request';
import { startRun } from '../runs/start/start';
import { registerTestAgent } from '../testing/agents';
import { useSignalbox } from '../testing/signalbox';
import { foldUsage } from './fold';

const box = useSignalbox();
const zone = 'Asia/Kolkata';
const FORMULA = '=HYPERLINK("x"), “Überblick”';
/** Well in the past, so that the test does not depend on when it runs. */
const FIRST = DateTime.now().setZone(zone).startOf('day').minus({ days: 12 });
const dayOf = (n) => FIRST.plus({ days: n }).toISODate();
const RANGE = { from: dayOf(0), to: dayOf(4), zone };
const [teams, agents, people] = [{}, {}, {}];

async function ask(person, at, body) {
  const caller = { ...person.caller, clockOffsetMs: Date.now() - at.toMillis() };
  const { id } = await startRun(caller, newRunSchema.parse({ request: 'Do it', ...body }));
  const hasEnded = () => box.platform.db.run.count({ where: { id, endedAt: { not: null } } });
  await vi.waitUntil(hasEnded, { timeout: 45_000 });
}

const planOf = (...skills) => ({
  plan: {
    steps: skills.map((capability, n) => ({ id: `s${n}`, capability, after: n ? [`s${n - 1}`] : [] })),
  },
});

beforeAll(async () => {
  for (const name of ['Support', 'Sales', 'Finance']) {
    teams[name] = (await box.platform.db.team.create({ data: { name } })).id;
    people[name] = await box.person(['lead'], { teamId: teams[name] });
  }
  const register = async (
    key,
    name,
    team,
    description,
    { handler = () => 'Done.', skill = key, ...settings } = {},
  ) => {
    const options = { name, description, skills: [{ id: skill }], handler };
    agents[key] = await registerTestAgent(box.admin.rest, options, {
      teamId: teams[team],
      costUsd: 0.002,
      ...settings,
    });
  };
  await register('lookup', FORMULA, 'Support', 'Finds accounts by name.');
  await register('write', 'Writer', 'Support', 'Drafts replies to customers.');
  await register('copy', 'Copywriter', 'Sales', 'Drafts replies to customers.');
  await register('secret', 'Forecaster', 'Sales', 'Predicts quarterly bookings.', {
    permittedTeamIds: [teams.Sales],
  });
  await register('broken', 'Ledger', 'Finance', 'Posts journal entries.', {
    handler: () => ({ state: 'failed' }),
    idempotent: false,
  });

  // Either side of midnight in Kolkata, which is half past an hour in UTC.
  for (let day = -1; day <= 5; day++) {
    await Promise.all([
      ask(people.Support, FIRST.plus({ days: day, minutes: 1 }), planOf('lookup', 'write')),
      ask(people.Sales, FIRST.plus({ days: day + 1, minutes: -10 }), planOf('secret', 'lookup')),
    ]);
  }
  const noon = FIRST.plus({ days: 2, hours: 12 });
  await ask(people.Finance, noon, planOf('lookup', 'broken'));
  await ask(people.Finance, noon, { request: 'Hire a jazz quartet' });
  await ask(box.admin, noon, { ...planOf('write'), agentId: agents.write.id });
  await foldUsage(box.platform);
});
afterAll(() => Promise.all(Object.values(agents).map((agent) => agent.stop())));

const adoption = (actor, range = RANGE) => actor.api.insights.adoption.query(range);

/** Reads the events alone, and shares no code with the rollups. */
async function recount(from, to) {
  const events = (await box.platform.db.event.findMany({ orderBy: { seq: 'asc' } })).map(({ body }) => body);
  const dataOf = (runId, type) => events.find((event) => event.runId === runId && event.type === type)?.data;
  const localDay = ({ at }) => DateTime.fromISO(at, { zone }).toISODate();
  const within = (type) =>
    events
      .filter((event) => event.type === type && localDay(event) >= from && localDay(event) <= to)
      .map(({ runId, data }) => ({
        ...dataOf(runId, 'run.created'),
        shape: dataOf(runId, 'plan.made')?.shape,
        ...data,
      }))
      .filter(({ origin }) => origin !== 'trial');
  return { calls: within('call.returned'), runs: within('run.ended') };
}

function figuresOf(calls) {
  const distinct = (key) => new Set(calls.map((call) => call[key])).size;
  return {
    calls: calls.length,
    teams: distinct('teamId'),
    workflows: distinct('shape'),
    costUsd: calls.reduce((sum, call) => sum + call.costMicros, 0) / 1e6,
    successRate:
      calls.length > 0 ? calls.filter(({ outcome }) => outcome === 'succeeded').length / calls.length : null,
  };
}

test('every figure equals a recount from the events', async () => {
  const shown = await adoption(box.admin);
  const { calls, runs } = await recount(RANGE.from, RANGE.to);
  const before = await recount(dayOf(-5), dayOf(-1));
  expect([calls.length, runs.length, before.calls.length]).toEqual([22, 12, 4]);
  expect(shown.totals).toMatchObject({ ...figuresOf(calls), agents: 4, runs: runs.length, unserved: 1 });
  expect(shown.previous).toMatchObject({ ...figuresOf(before.calls), runs: before.runs.length });

  const of = (rows, match) =>
    rows.filter((row) => Object.entries(match).every(([key, id]) => row[key] === id));
  for (const agent of shown.agents) {
    const previousCalls = of(before.calls, { agentId: agent.id }).length;
    expect(agent).toMatchObject({ ...figuresOf(of(calls, { agentId: agent.id })), previousCalls });
  }
  expect(shown.matrix.reduce((sum, cell) => sum + cell.calls, 0)).toBe(calls.length);
  for (const { agentId, teamId, calls: count } of shown.matrix)
    expect(count).toBe(of(calls, { agentId, teamId }).length);
  expect(shown.workflows.map(({ name, runs: count }) => [name, count]).sort()).toEqual([
    ['lookup → broken', 1],
    ['lookup → write', 5],
    ['secret → lookup', 5],
  ]);
  expect(shown.network.map(({ from, to, handoffs }) => [from.name, to.name, handoffs])).toEqual([
    [FORMULA, 'Writer', 5],
    ['Forecaster', FORMULA, 5],
  ]);

  expect(shown.series).toHaveLength(4);
  for (let day = 0; day < 5; day++) {
    const daily = (await recount(dayOf(day), dayOf(day))).calls;
    expect((await adoption(box.admin, { from: dayOf(day), to: dayOf(day), zone })).totals).toMatchObject(
      figuresOf(daily),
    );
    for (const line of shown.series) {
      const point = { calls: line.calls[day], teams: line.teams[day], workflows: line.workflows[day] };
      expect(figuresOf(of(daily, { agentId: line.id }))).toMatchObject(point);
    }
  }
});

test('findings name what nobody could serve, duplicates and shared infrastructure', async () => {
  const { findings } = await adoption(box.admin);
  expect(findings.map(({ kind, agents: named }) => [kind, named.map(({ name }) => name).sort()])).toEqual([
    ['unserved', []],
    ['duplicate', ['Copywriter', 'Writer']],
    ['shared', [FORMULA]],
  ]);
  expect(findings[0]).toMatchObject({
    title: 'Nobody could serve 1 request',
    detail: expect.stringContaining('Finance'),
  });
});

test('savings follow the assumption, which a lead may edit and an owner may not', async () => {
  // Only Sales made enough calls to another team's agent: 5 in 5 days, where Finance made 1.
  expect((await adoption(box.admin)).savings).toMatchObject({ reuses: 1, days: 5, usd: 333.33 });
  const assumption = { monthlyCostUsd: 600, minCallsPerMonth: 1 };
  expect((await (await box.person(['owner'])).rest('PUT', '/adoption/assumption', assumption)).status).toBe(
    403,
  );
  await people.Sales.api.insights.saveAssumption.mutate(assumption);
  expect((await adoption(box.admin)).savings).toMatchObject({ assumption, reuses: 2, usd: 200 });
});

describe('who sees what', () => {
  const cells = ({ matrix }) => matrix.map(({ teamId, agentId }) => `${teamId} ${agentId}`).sort();

  test('a lead sees their team’s use, and all use of their team’s agents', async () => {
    expect(cells(await adoption(people.Finance))).toEqual(
      [agents.lookup, agents.broken].map(({ id }) => `${teams.Finance} ${id}`).sort(),
    );
    const support = await adoption(people.Support);
    expect(support.agents.map(({ name, calls, teams: count }) => [name, calls, count])).toEqual([
      [FORMULA, 11, 3],
      ['Writer', 5, 1],
    ]);
    expect(support.totals).toMatchObject({ calls: 16, runs: 5, unserved: 0 });
  });

  test('an agent that they may not use is named nowhere, not even in a workflow', async () => {
    const usage = await people.Support.api.insights.agentUsage.query({ id: agents.lookup.id, ...RANGE });
    expect(usage.workflows.map(({ name }) => name)).toContain('Another step → lookup');
    const everything = JSON.stringify([
      usage,
      await adoption(people.Support),
      await people.Support.api.insights.catalog.query({}),
    ]);
    for (const word of ['secret', 'Forecaster', agents.secret.id]) expect(everything).not.toContain(word);
    expect((await people.Support.rest('GET', `/agents/${agents.secret.id}/usage`)).status).toBe(404);
  });

  test('a requester sees how much an agent is used, but not by whom', async () => {
    const requester = await box.person(['requester'], { teamId: teams.Sales });
    const usage = await requester.api.insights.agentUsage.query({ id: agents.lookup.id, ...RANGE });
    expect(usage).toMatchObject({ byTeam: [{ id: null, calls: 11 }], workflows: [], findings: [] });
    for (const path of ['/adoption', '/adoption/export?table=agents'])
      expect((await requester.rest('GET', path)).status).toBe(403);
  });
});

describe('exports', () => {
  async function csv(actor, table) {
    const { body } = await actor.rest('GET', `/adoption/export?${new URLSearchParams({ table, ...RANGE })}`);
    return parse(body, { bom: true, columns: true });
  }

  test('hold the screen’s figures for the same viewer, and keep a name from running as a formula', async () => {
    expect(await csv(people.Support, 'agents')).toMatchObject([
      { Agent: `'${FORMULA}`, Calls: '11', 'Cost (USD)': '0.022' },
      { Agent: 'Writer', Calls: '5' },
    ]);
  });

  test.each(Object.entries({ totals: 2, series: 20, matrix: 6, workflows: 3, network: 2, findings: 3 }))(
    '%s has every row',
    async (table, count) => {
      const rows = await csv(box.admin, table);
      expect(rows).toHaveLength(count);
      expect(rows.flatMap(Object.values).filter((cell) => cell.startsWith('='))).toEqual([]);
    },
  );

  test.each(['table=passwords', 'table=agents&zone=Nowhere', 'table=agents&from=2027-02-30'])(
    '?%s is refused',
    async (query) => {
      expect((await box.admin.rest('GET', `/adoption/export?${query}`)).status).toBe(400);
    },
  );
});

describe('the catalog', () => {
  const names = async (query) =>
    (await box.admin.api.insights.catalog.query(query)).items.map(({ name }) => name);

  test('shows each agent’s last 30 days', async () => {
    const { items } = await box.admin.api.insights.catalog.query({ zone, teamId: teams.Support });
    const { calls } = items.find(({ id }) => id === agents.write.id);
    expect(calls).toHaveLength(30);
    expect(calls.filter(Boolean)).toEqual(Array(7).fill(1));
  });

  test('puts an exact name first, then names that hold the words, then what agents do', async () => {
    expect(await names({ q: 'writer' })).toEqual(['Writer', 'Copywriter']);
    expect(await names({ q: 'post an entry in the journal' })).toEqual(['Ledger']);
    expect(await names({ q: '%' })).toEqual([]);
  });

  test('pages by key, without losing agents that share a name', async () => {
    const { teamId, id: ownerId } = box.admin.caller.principal;
    await box.platform.db.agent.createMany({
      data: Array(70).fill({ teamId, ownerId, name: 'Twin', description: '' }),
    });
    const ids = [];
    for (let cursor = undefined; cursor !== null;) {
      const page = await box.admin.api.insights.catalog.query({ teamId, cursor });
      ids.push(...page.items.map(({ id }) => id));
      cursor = page.nextCursor;
    }
    expect([ids.length, new Set(ids).size]).toEqual([70, 70]);
  });
});
