import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { skillsNamed } from '../planning/workflows/skills';
import { databaseNow } from '../platform/transaction';
import { APPROVE, decide as vote } from '../testing/reviews';
import { runsOf } from '../testing/runs';
import { useSignalbox } from '../testing/signalbox';
import { READS, WRITES } from '../testing/tools';
import { useToolServers } from './testing/fixtures';
import { gatewayTests } from './testing/gateway';
import { registryTests } from './testing/registry';
import { writeTests } from './testing/writes';

const box = useSignalbox({ SIGNALBOX_TOOL_RECHECK_MS: '0' });
const setUp = useToolServers(box);
const runs = runsOf(box);

describe('the registry', () => registryTests(box, setUp));
describe('the gateway', () => gatewayTests(box, setUp));
describe('a write through the gateway', () => writeTests(box, setUp));

describe('plans', () => {
  test('use a tool as a step, for an entitled team alone', async () => {
    const { key, desk, server, admit } = await setUp();
    const { id } = await admit('balance', READS);
    await admit('pay', WRITES);
    const inputs = { amount: { from: 'step', step: 'look', path: 'balance' } };
    const plan = {
      steps: [
        { id: 'look', capability: `${key}.balance` },
        { id: 'pay', capability: `${key}.pay`, after: ['look'], inputs },
      ],
    };
    expect((await runs.run(plan, { input: { account: 'A-1' } })).reason).toBe('unknown_capability');

    const runId = await runs.start(plan, { input: { account: 'A-1' } }, desk.requester);
    expect((await box.settled(runId)).status).toBe('waiting_review');
    await vote(
      desk.reviewer,
      (await box.platform.db.wait.findFirstOrThrow({ where: { runId } })).reviewId,
      APPROVE,
    );
    expect(await runs.ended(runId, desk.requester)).toMatchObject({
      answer: 'Paid 12.',
      sources: [{ id: 'LEDGER-7' }],
    });
    expect(server.calls.map(({ args }) => args)).toEqual([
      { account: 'A-1' },
      { account: 'A-1', amount: 12 },
    ]);

    const request = 'Give the balance of a ledger account';
    const found = async ({ api }) =>
      (await api.discovery.search.query({ q: request })).items.map(({ skillId }) => skillId);
    expect(await found(desk.requester)).toContain(`${key}.balance`);
    expect(await found(box.admin)).not.toContain(`${key}.balance`);
    const planned = await runs.start(undefined, { request, input: { account: 'A-2' } }, desk.requester);
    expect((await runs.ended(planned, desk.requester)).answer).toBe('A-2 holds 12.');
    await box.admin.api.tools.change.mutate({ id, discoverable: false });
    expect(await found(desk.requester)).not.toContain(`${key}.balance`);
    const editor = await desk.person('admin');
    expect(JSON.stringify(await skillsNamed(editor.caller, key))).toContain(`${key}.balance`);
  });
});

describe('the inventory', () => {
  test('says who may do what under which control, now and as it was', async () => {
    const eligibility = [
      { name: 'Small sums', when: 'skill.endsWith(".pay") && has(args.amount) && args.amount < 10.0' },
      { name: 'Other work', when: 'skill == "other" && args.amount < 10.0' },
    ];
    const { key, desk, server, serverId, admit } = await setUp({ desk: { rules: { eligibility } } });
    const { api, rest } = box.admin;
    const now = async () => (await databaseNow(box.platform.db)).toISOString();
    const read = async (q, at = undefined) => (await api.tools.inventory.query({ q, at })).items;
    const moments = [await now()];
    const terms = {
      ...WRITES,
      dataDomains: ['=ledger'],
      preconditions: [{ name: 'Positive', when: 'args.amount > 0' }],
    };
    const { id, entitlementId } = await admit('pay', terms, { agentId: desk.agent.id });
    await api.agents.update.mutate({
      id: desk.agent.id,
      permittedRoles: ['lead'],
      permittedTeamIds: [desk.teamId],
    });
    moments.push(await now());

    const [action] = await read(key);
    expect(action).toMatchObject({
      actorId: desk.agent.id,
      tier: 3,
      dataDomains: ['=ledger'],
      blocked: null,
    });
    expect(action.triggeredBy).toContain(`Anyone with the role lead in ${desk.key}`);
    expect(action.controls).toEqual(
      expect.arrayContaining([
        'A person approves each call',
        `In ${desk.key}, the rule “Small sums” can clear it without a person`,
        'Precondition: Positive',
      ]),
    );
    expect(action.controls.join()).not.toContain('Other work');

    await desk.saveRules({});
    await api.tools.change.mutate({ id, riskTier: 2 });
    const stop = await api.policy.setStop.mutate({ scope: 'tool', targetId: id, reason: 'Test' });
    moments.push(await now());
    await api.policy.liftStop.mutate(stop);
    server.tools.pay.title = 'Other';
    await api.tools.refresh.mutate({ id: serverId });
    moments.push(await now());
    await api.tools.revoke.mutate({ id: entitlementId });
    await api.agents.setStatus.mutate({ id: desk.agent.id, status: 'retired' });

    expect(await read(key, moments[0])).toEqual([]);
    expect(await read(key, moments[1])).toEqual([action]);
    expect(await read(key, moments[2])).toMatchObject([{ tier: 2, blocked: 'A stop switch is set' }]);
    expect((await read(key, moments[3]))[0].blocked).toMatch(/changed on its server/);
    expect(await read(key)).toEqual([]);
    expect((await rest('GET', '/inventory?at=2020-02-29')).body).toMatchObject({
      at: '2020-02-29T23:59:59.999Z',
      total: 0,
    });
    expect((await rest('GET', `/inventory?at=${moments[0].slice(0, 10)}`)).status).toBe(200);
    expect(await read(desk.agent.skill, moments[0])).toMatchObject([
      { kind: 'skill', triggeredBy: 'Any requester' },
    ]);
    expect(await read(desk.agent.skill)).toEqual([]);

    const exported = async (query) =>
      parse((await rest('GET', `/inventory/export?${new URLSearchParams(query)}`)).body, {
        bom: true,
        columns: true,
      });
    expect(await exported({ at: moments[1], domain: '=ledger', tier: '3' })).toMatchObject([
      { 'Action id': `${key}.pay`, 'Data domains': "'=ledger" },
    ]);
    const paged = [];
    for (let cursor = ''; cursor !== null;) {
      const { body } = await rest('GET', `/inventory?limit=7${cursor && `&cursor=${cursor}`}`);
      paged.push(...body.items.map((item) => item.key));
      cursor = body.nextCursor;
    }
    expect(paged).toEqual((await exported({})).map((row) => row['Action id']));
  });
});
