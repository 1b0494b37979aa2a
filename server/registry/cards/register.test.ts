import { describe, expect, test } from 'vitest';
import { serve } from '../../testing/loopback';
import { useSignalbox } from '../../testing/signalbox';
import { useAgents } from '../../testing/use-agents';
import { registryView } from '../view';

const box = useSignalbox({ SIGNALBOX_ALLOWED_NETWORKS: '127.0.0.1/32' });
const { start, register, run, detail } = useAgents(box);
const post = (body) => box.admin.rest('POST', '/agents', body);
const READS = { riskTier: 1, idempotent: true };
const skillOf = async (id) => (await detail(id)).versions[0].skills[0];
const order = { type: 'object', properties: { orderId: { type: 'string' }, customerId: { type: 'string' } } };

describe('an agent that knows nothing of Signalbox', () => {
  test.each([
    ['0.2', 'JSONRPC', 'origin'],
    ['0.3', 'JSONRPC', 'cardUrl'],
    ['0.3', 'HTTP+JSON', 'url'],
    ['1.0', 'JSONRPC', 'origin'],
    ['1.0', 'HTTP+JSON', 'cardUrl'],
  ])('serves a run on %s over %s, registered by its %s', async (protocol, transport, address) => {
    const agent = await start({ protocol, transport, handler: ({ text }) => `You said: ${text}` });
    expect((await post({ cardUrl: agent[address], ...READS })).status).toBe(200);
    // With no price, the default estimate is charged.
    expect(await run(agent.skill)).toMatchObject({
      status: 'completed',
      answer: 'You said: Hello',
      spentUsd: 0.01,
    });
  });

  test('can be pasted, with its endpoint overridden', async () => {
    const agent = await start({ protocol: '0.3' });
    const card = `\uFEFF${JSON.stringify({ ...agent.card, url: 'http://container:8080' })}\r\n`;
    await post({ card, endpoint: agent.url, ...READS, costUsd: 0 });
    expect(await run(agent.skill)).toMatchObject({ status: 'completed', spentUsd: 0 });
  });
});

describe('terms', () => {
  const claiming = () => ({
    skills: [{ id: crypto.randomUUID(), claims: { ...READS, costUsd: 0.25, timeoutMs: 9000 } }],
  });

  test('a claim to be safe counts only once an owner accepts it', async () => {
    const agent = await start(claiming());
    const { id } = (await post({ cardUrl: agent.cardUrl })).body;
    const skill = await skillOf(id);
    expect(skill).toMatchObject({
      riskTier: 3,
      classified: false,
      idempotent: false,
      costUsd: 0.25,
      timeoutMs: 9000,
    });
    expect((await run(agent.skill)).status).toBe('waiting_review');
    expect(agent.calls).toEqual([]);

    await box.admin.api.agents.updateSkill.mutate({ id, capabilityId: skill.id, acceptClaims: true });
    expect(await skillOf(id)).toMatchObject({ ...READS, classified: true });
    expect((await run(agent.skill)).status).toBe('completed');
  });

  test('a skill’s own settings beat the shared ones, which beat the card', async () => {
    const agent = await start({ skills: [...claiming().skills, { id: 'second' }] });
    const second = {
      riskTier: 3,
      costUsd: null,
      contract: { input: order },
      bindings: { customerId: 'customerId' },
    };
    const { id } = (
      await post({ cardUrl: agent.cardUrl, acceptClaims: true, riskTier: 2, costUsd: 1, skills: { second } })
    ).body;
    expect((await detail(id)).versions[0].skills).toMatchObject([
      { riskTier: 2, idempotent: true, costUsd: 1 },
      { riskTier: 3, costUsd: null, inputSchema: order, bindings: second.bindings },
    ]);
  });
});

test.each([
  ['no card', { cardUrl: undefined }, /either cardUrl or card/],
  ['a misspelt field', { permitedRoles: ['admin'] }, /permitedRoles/],
  ['an address that is none', { cardUrl: 'agent' }, /http or https/],
  ['an unknown skill', { skills: { other: {} } }, /no skill with the id “other”/],
  [
    'a broken contract',
    { skills: { only: { contract: { input: { type: 'nonsense' } } } } },
    /not a usable schema/,
  ],
  ['a binding of nothing', { skills: { only: { bindings: { customer: 'id' } } } }, /no such argument/],
  ['an unknown team', { permittedTeamIds: [crypto.randomUUID()] }, /no such team/],
])('%s is refused, and leaves nothing behind', async (name, fields, cause) => {
  const agent = await start({ name, skills: [{ id: 'only' }] });
  const { status, body } = await post({ cardUrl: agent.cardUrl, ...fields });
  expect([Math.floor(status / 100), body.message]).toEqual([4, expect.stringMatching(cause)]);
  expect(await box.platform.db.agent.count({ where: { name } })).toBe(0);
});

test('a card or an endpoint outside the allowed networks is refused by the setting’s name', async () => {
  let reached = false;
  const outside = await serve(() => (reached = true), '127.0.0.2');
  for (const body of [{ cardUrl: outside }, { card: { name: 'Outside', url: outside } }])
    expect((await post(body)).body.message).toContain('SIGNALBOX_ALLOWED_NETWORKS');
  expect(reached).toBe(false);
});

test('a card with NUL, broken Unicode and awkward ids registers, changes and runs', async () => {
  const input = { type: 'object', description: 'a\0b\ud800', properties: {} };
  const output = { type: 'string', pattern: '(\0' };
  const agent = await start({
    name: 'Odd\0 \ud800one',
    skills: [{ id: 'constructor', input, output }, { id: '__proto__' }],
  });
  const { id } = (await post({ cardUrl: agent.cardUrl, ...READS })).body;
  expect([(await detail(id)).name, (await run('constructor')).status]).toEqual(['Odd one', 'completed']);
  agent.card.version = '2';
  await box.admin.api.agents.refresh.mutate({ id });
  expect((await box.admin.api.agents.list.query({ show: 'changed' })).items).toMatchObject([{ id }]);
});

test('a page that is no card is not quoted back', async () => {
  const cardUrl = await serve((_request, response) => response.end('payroll secrets'));
  const { message } = (await post({ cardUrl })).body;
  expect(message).toContain('No agent card was found');
  expect(message).not.toContain('payroll');
});

test('registering again, even at the same moment, gives one agent and keeps its terms', async () => {
  const agent = await start();
  const replies = await Promise.all([1, 2, 3].map(() => post({ cardUrl: agent.cardUrl, ...READS })));
  replies.push(await post({ cardUrl: agent.origin }));
  expect(new Set(replies.map(({ body }) => body.id)).size).toBe(1);
  expect(await skillOf(replies[0].body.id)).toMatchObject(READS);
});

test('versions stand side by side until one is deprecated, and a retired one is never called', async () => {
  const first = await register({ handler: () => 'one' });
  const { id, skill } = first;
  const second = await register({ skill, version: '2.0.0', handler: () => 'two' }, { agentId: id });
  const setStatus = (versionId, status) => box.admin.api.agents.setStatus.mutate({ id, versionId, status });
  const onOffer = async () =>
    ((await registryView(box.platform)).byKey.get(skill) ?? []).map(({ version }) => version);
  expect([second.id, await onOffer()]).toEqual([id, ['1.0.0', '2.0.0']]);

  await setStatus(first.versionId, 'deprecated');
  const { items } = await box.admin.api.agents.history.query({ id, of: 'changes' });
  expect(items[0].statusChange).toEqual({ versionIds: [first.versionId], status: 'deprecated' });
  expect([await onOffer(), (await run(skill)).answer]).toEqual([['2.0.0'], 'two']);
  await setStatus(second.versionId, 'retired');
  expect([await onOffer(), (await run(skill)).answer]).toEqual([['1.0.0'], 'one']);
  await setStatus(undefined, 'retired');
  expect((await run(skill)).reason).toBe('unknown_capability');
  expect((await box.admin.api.agents.list.query({ show: 'retired' })).items).toMatchObject([{ id }]);
});

test('a shared id makes no family until an owner links the skills', async () => {
  const payroll = await register({
    skill: 'help',
    name: 'Payroll',
    description: 'Explains payslips and tax codes.',
  });
  const printers = await register({ skill: 'help', name: 'Printers', description: 'Fixes jammed printers.' });
  const twin = await register({
    skill: 'help',
    name: 'Payroll two',
    description: 'Explains payslips and tax codes.',
  });
  expect((await skillOf(payroll.id)).siblings).toEqual([{ id: twin.id, name: 'Payroll two' }]);

  const capabilityId = (await skillOf(printers.id)).id;
  const link = (linkTo) => box.admin.api.agents.updateSkill.mutate({ id: printers.id, capabilityId, linkTo });
  await link((await skillOf(payroll.id)).id);
  expect((await skillOf(printers.id)).siblings).toHaveLength(2);
  await link(null);
  expect((await skillOf(printers.id)).siblings).toEqual([]);
  const typed = await register({ skills: [{ id: 'typed', input: order }] });
  await expect(link((await skillOf(typed.id)).id)).rejects.toThrow(/contracts differ/);
});

test('inspecting gives advice and near-duplicates that the caller may use, and registers nothing', async () => {
  const description = 'Converts an amount between two currencies at the daily exchange rate.';
  const open = await register({ skills: [{ id: 'fx', name: 'Convert currency' }], description });
  await register(
    { skills: [{ id: 'secret-fx', name: 'Convert currency' }], description },
    { permittedRoles: ['auditor'] },
  );
  const skills = [
    {
      id: 'convert',
      name: 'Currency conversion',
      description: 'Converts an amount between currencies at an exchange rate.',
      examples: ['5 USD in EUR'],
    },
    { id: 'misc', description: 'Handles various requests.' },
  ];
  const agent = await start({ name: 'Only inspected', skills });
  const { notes, existingId } = await (
    await box.person(['owner'])
  ).api.agents.inspect.mutate({ cardUrl: agent.origin });
  expect(notes).toMatchObject([
    { advice: [], similar: [{ agentId: open.id, interchangeable: false, linkable: true }] },
    { advice: [expect.stringContaining('vague'), expect.stringContaining('example')], similar: [] },
  ]);
  expect([existingId, await box.platform.db.agent.count({ where: { name: 'Only inspected' } })]).toEqual([
    null,
    0,
  ]);
});

test('only its team’s owners change an agent, and it does not exist for those outside its audience', async () => {
  const { id: teamId } = await box.platform.db.team.create({ data: { name: 'Elsewhere' } });
  const [stranger, requester, owner] = [
    await box.person(['owner'], { teamId }),
    await box.person(['requester']),
    await box.person(['owner']),
  ];
  const { id, cardUrl } = await register({}, { credential: { kind: 'bearer', token: 'secret' } });
  const home = box.admin.caller.principal.teamId;

  expect((await requester.rest('POST', '/agents', { cardUrl })).status).toBe(403);
  expect((await stranger.rest('POST', '/agents', { cardUrl, teamId: home })).status).toBe(403);
  expect((await stranger.rest('POST', '/agents', { cardUrl, agentId: id })).status).toBe(403);
  expect((await stranger.rest('PATCH', `/agents/${id}`, { dataDomains: ['x'] })).status).toBe(403);
  expect(await stranger.api.agents.get.query({ id })).toMatchObject({
    ...{ mayManage: false, credentials: [], dataDomains: [] },
    versions: [{ card: null, instances: [{ endpoint: null }] }],
  });

  await owner.api.agents.update.mutate({ id, permittedTeamIds: [home], ownerId: owner.id });
  for (const path of [`/agents/${id}`, `/agents/${id}/history`])
    expect((await stranger.rest('GET', path)).status).toBe(404);
  expect((await stranger.api.agents.list.query({})).items.map((item) => item.id)).not.toContain(id);
  await expect(owner.api.agents.update.mutate({ id, ownerId: stranger.id })).rejects.toThrow(/owner role/);
});

test('the view keeps what has not changed, and sees a row changed behind its back', async () => {
  const [kept, changed] = [await register(), await register()];
  const fresh = () => registryView(box.platform, Infinity);
  const before = await fresh();
  await box.platform.db.capability.updateMany({ where: { agentId: changed.id }, data: { tier: 2 } });
  await expect.poll(async () => (await fresh()).byKey.get(changed.skill)[0].tier).toBe(2);
  const after = await fresh();
  expect(after.byKey.get(kept.skill)[0]).toBe(before.byKey.get(kept.skill)[0]);
  box.platform.bus.publish('registry');
  expect(await fresh()).toBe(after);
});
