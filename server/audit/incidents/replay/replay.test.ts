import { expect, onTestFinished, test } from 'vitest';
import { startModel } from '../../../testing/models';
import { restClient } from '../../../testing/rest';
import { REFUND, REJECT, decide, useDesks } from '../../../testing/reviews';
import { ENDED, chainOf, useSkills } from '../../../testing/runs';
import { useSignalbox } from '../../../testing/signalbox';
import { READS, WRITES, admitTool, mcpClient, said, startToolServer } from '../../../testing/tools';
import { indexRuns } from '../../index-runs';

const box = useSignalbox();
const newDesk = useDesks(box);
const skill = useSkills(box);
const SOURCE = { id: 'policy/refunds' };
const investigator = (roles = ['auditor']) => box.person(roles, { grants: ['content.read'] });
const replay = async (asked, as = undefined) =>
  (as ?? (await investigator())).api.evidence.replay.mutate(asked);

/** A lookup decides the amount, a writer words it, and the refund follows both. */
async function refundRun({ choice = undefined, rules = {} } = {}) {
  const desk = await newDesk({ rules });
  const lookup = await skill(
    () => ({ text: 'Up to $40.', data: { amount: 40 }, report: { sources: [SOURCE] } }),
    { output: { type: 'object', properties: REFUND.properties } },
  );
  const writer = await skill(({ text }) => `Note: ${text.split('\n')[2]}`);
  const steps = chainOf(lookup, writer, desk.agent).steps.with(2, {
    id: 's3',
    capability: desk.agent.skill,
    after: ['s1', 's2'],
  });
  const { id, runId } = await desk.refund({ plan: { steps } });
  if (id) await decide(desk.reviewer, id, choice);
  await desk.ended(runId);
  const calls = () => [lookup, writer, desk.agent].map((agent) => agent.calls.length);
  return { desk, id: runId, lookup, calls };
}

const EDIT = {
  action: 'edit',
  code: 'against_policy',
  input: { text: 'Less', data: { orderId: 'ORD-1', amount: 5 } },
};

test.each([
  ['approved', undefined],
  ['edited', EDIT],
  ['rejected', REJECT],
])('a run that was %s replays along the same path, and nothing is sent or stored', async (_, choice) => {
  const { id, calls, desk } = await refundRun({ choice });
  // Neither of these was so at the time.
  await box.admin.api.access.changePerson.mutate({ id: desk.reviewer.id, disabled: true });
  await box.platform.db.agentVersion.updateMany({
    where: { agentId: desk.agent.id },
    data: { status: 'retired' },
  });
  const stored = () =>
    Promise.all(['payload', 'call', 'review', 'run'].map((table) => box.platform.db[table].count()));
  const before = [calls(), await stored()];
  const { original, replayed, partsAt } = await replay({ id });
  expect([partsAt, replayed]).toEqual([null, original]);
  expect([calls(), await stored()]).toEqual(before);
});

test('it replays under the contracts, bindings and attributes that were live', async () => {
  const desk = await newDesk();
  const { db } = box.platform;
  const { id: capabilityId } = await db.capability.findFirst({ where: { agentId: desk.agent.id } });
  async function change(terms) {
    const reply = await box.admin.rest('PATCH', `/agents/${desk.agent.id}/skills/${capabilityId}`, terms);
    expect(reply.status, reply.body.message).toBe(200);
  }
  await change({ bindings: { orderId: 'order' } });
  const as = await desk.person('requester', { attributes: { order: 'ORD-9' } });
  const { id: reviewId, runId: id } = await desk.refund({ as, orderId: 'ORD-9' });
  await decide(desk.reviewer, reviewId);
  await box.settled(id, { status: ENDED });

  const input = { type: 'object', properties: { iban: { type: 'string' } }, required: ['iban'] };
  await change({ bindings: {}, contract: { input, output: input } });
  await box.admin.api.access.changePerson.mutate({ id: as.id, attributes: { order: 'ORD-10' } });
  expect(await replay({ id })).toMatchObject({ partsAt: null, replayed: { status: 'completed' } });
  expect((await replay({ id, replace: [{ stepId: 's1', text: '', data: { paid: 1 } }] })).partsAt).toBe('s1');
  expect((await box.admin.api.evidence.run.query({ id })).actions).toMatchObject([{ inputSchema: REFUND }]);
});

test('what an agent reads through a tool is found, traced and replaced, and its tool action rests on it', async () => {
  const sourceId = 'LEDGER-7';
  const _meta = { 'signalbox/sources': [{ id: sourceId }] };
  const server = await startToolServer({ balance: { run: () => said('12', { _meta }) }, pay: {} });
  onTestFinished(server.stop);
  const { id: serverId } = await box.admin.api.tools.connect.mutate({
    key: 'ledger',
    name: 'Ledger',
    url: server.url,
  });
  const agent = await skill(async ({ metadata }) => {
    const client = await mcpClient(metadata.toolsUrl, metadata.token);
    for (const name of ['ledger.balance', 'ledger.pay']) await client.callTool({ name, arguments: {} });
    return 'Asked for the payment.';
  });
  await admitTool(box.admin.rest, 'ledger.balance', READS, { agentId: agent.id });
  await admitTool(box.admin.rest, 'ledger.pay', WRITES, { agentId: agent.id });
  const desk = await newDesk();
  const { runId: id } = await desk.refund({ plan: chainOf(agent) });
  await decide(desk.reviewer, (await desk.listed())[0].id);
  const { search, trace, run } = box.admin.api.evidence;
  const found = async (filter) => (await search.query(filter)).items.map((item) => item.id);
  await expect.poll(() => found({ capability: 'ledger.pay', status: 'completed' })).toHaveLength(1);

  const [payId] = await found({ capability: 'ledger.pay' });
  for (const filter of [{ source: sourceId }, { capability: 'ledger.balance' }])
    expect(await found(filter)).toEqual([id]);
  expect(await found({ agentId: serverId })).toEqual([payId, id]);
  for (const one of [id, payId]) {
    expect((await trace.query({ id: one })).nodes).toContainEqual(expect.objectContaining({ sourceId }));
    expect((await replay({ id: one })).partsAt).toBeNull();
  }
  expect((await run.query({ id: payId })).actions).toMatchObject([
    { authority: 'Approved by reviewer', sources: [{ id: sourceId }] },
  ]);
  expect((await replay({ id, replace: [{ sourceId, text: 'Otherwise.' }] })).partsAt).toBe('s1');
  expect(server.calls).toHaveLength(2);

  // Read again from the start with every page full, as a backlog is.
  const { db } = box.platform;
  const tags = () => db.runTag.findMany({ where: { runId: { in: [id, payId] } }, orderBy: { tag: 'asc' } });
  const before = await tags();
  await db.$transaction([db.runTag.deleteMany(), db.eventCursor.delete({ where: { name: 'audit-index' } })]);
  await indexRuns(box.platform, 10);
  expect(await tags()).toEqual(before);
});

test('a plan that a model made replays without the model', async () => {
  const agent = await skill(() => 'Fine.');
  const steps = [{ id: 'a', skill: agent.skill, instruction: 'Do it' }];
  const model = await startModel(box.admin.rest, () => JSON.stringify({ steps }));
  await box.admin.rest('PUT', '/models/routes/reasoning', { targets: [model.target] });
  const { id } = await box.admin.api.runs.start.mutate({
    request: `First ${agent.skill}, then think it over and report`,
  });
  expect(await box.settled(id)).toMatchObject({ status: 'completed', planSource: 'model' });
  const asked = model.requests.length;
  const { original, replayed, partsAt } = await replay({ id });
  expect([partsAt, replayed, model.requests.length]).toEqual([null, original, asked]);
});

test('the walk back from a child run leads through its parent to the request, and the child replays', async () => {
  const lookup = await skill(() => ({ text: 'Up to $40.', report: { sources: [SOURCE] } }));
  const helper = await skill(() => 'Helped.');
  let childId;
  const boss = await skill(
    async (call) => {
      const rest = restClient(box.url, { authorization: `Bearer ${call.metadata.token}` });
      childId = (await rest('POST', '/runs', { request: 'Help', plan: chainOf(helper) })).body.id;
      await rest('GET', `/runs/${childId}?waitSeconds=30`);
      return 'Done.';
    },
    { delegates: true },
  );
  const { id } = await box.admin.api.runs.start.mutate({ request: 'Go', plan: chainOf(lookup, boss) });
  await box.settled(id);
  const { nodes } = await box.admin.api.evidence.trace.query({ id: childId });
  const earlier = nodes.filter(({ runId }) => runId === id).map(({ kind }) => kind);
  expect(earlier).toEqual(['request', 'plan', 'handoff', 'policy', 'call']);
  expect(nodes).toContainEqual(expect.objectContaining({ sourceId: SOURCE.id }));
  expect((await replay({ id: childId })).partsAt).toBeNull();
});

test('retries, a question and a cancellation replay as they happened', async () => {
  let failures = 1;
  const flaky = await skill(() => (failures-- > 0 ? { state: 'failed', text: 'Busy.' } : 'Fine.'));
  const asking = await skill(({ continues }) =>
    continues ? 'Thanks.' : { state: 'input_required', text: 'Which?' },
  );
  const { agent } = await newDesk();
  const input = { orderId: 'ORD-1', amount: 1 };
  const { id } = await box.admin.api.runs.start.mutate({
    request: 'Go',
    input,
    plan: chainOf(flaky, asking, agent),
  });
  await box.settled(id, { status: /waiting_input/ });
  await box.admin.api.runs.reply.mutate({ id, text: 'That one.' });
  await box.settled(id, { status: /waiting_review/ });
  await box.admin.api.runs.cancel.mutate({ id });
  await box.settled(id, { status: ENDED });
  expect(await replay({ id })).toMatchObject({ partsAt: null, replayed: { status: 'cancelled' } });
});

test('with a source replaced, later inputs are marked, and the approval does not carry over', async () => {
  const { id, calls } = await refundRun();
  const replace = [{ sourceId: SOURCE.id, text: 'Up to $10.', data: { amount: 10 } }];
  expect(await replay({ id, replace })).toMatchObject({
    partsAt: 's1',
    replayed: { status: 'waiting_review' },
    steps: [
      { differs: ['output'], origin: 'replaced' },
      { differs: ['input'], origin: 'recorded' },
      {
        differs: ['input', 'gate', 'status'],
        replayed: { gate: 'Held for a person', input: { data: { amount: 10 } } },
      },
    ],
  });
  expect(calls()).toEqual([1, 1, 1]);
});

test('on request it calls tier 1 steps whose input changed, and never an action, even one that a rule clears', async () => {
  const { id, calls } = await refundRun({
    rules: { eligibility: [{ name: 'Small', when: 'args.amount <= 50' }] },
  });
  const asked = {
    id,
    callAgain: true,
    replace: [{ stepId: 's1', text: 'Up to $10.', data: { amount: 10 } }],
  };
  await expect(replay(asked)).rejects.toThrow('does not allow');
  expect((await replay(asked, await investigator(['admin']))).steps).toMatchObject([
    { origin: 'replaced' },
    { origin: 'called_again', replayed: { output: { text: 'Note: Up to $10.' } } },
    { origin: 'recorded', differs: ['input'], replayed: { gate: 'Cleared by “Small”' } },
  ]);
  expect(calls()).toEqual([1, 2, 1]);
});

test('under another policy it parts at the step that the gate now treats otherwise', async () => {
  const { id, desk } = await refundRun({
    rules: { eligibility: [{ name: 'Small', when: 'args.amount <= 50' }] },
  });
  await desk.saveRules({ eligibility: [{ name: 'Small', when: 'args.amount <= 5' }] });
  expect((await replay({ id })).partsAt).toBeNull();
  const stricter = await replay({ id, release: 'current' });
  expect(stricter.partsAt).toBe('s3');
  expect(stricter.steps[2]).toMatchObject({
    original: { gate: 'Cleared by “Small”' },
    replayed: { gate: 'Held for a person' },
  });

  await box.admin.api.policy.saveUseCase.mutate({ key: desk.key, name: 'x', limits: { tierCeiling: 1 } });
  expect((await replay({ id, release: 'current' })).replayed.status).toBe('policy_conflict');
});

test('it is refused without leave to read, for a replacement that fits nothing, and after erasure', async () => {
  const { id } = await refundRun();
  await expect(replay({ id }, await box.person(['auditor']))).rejects.toThrow('leave to read');
  await expect(replay({ id, replace: [{ sourceId: 'other', text: '' }] })).rejects.toThrow('no such source');
  await expect(replay({ id, replace: [{ stepId: 's1', text: '', data: { amount: 'x' } }] })).rejects.toThrow(
    'could not have given',
  );
  await box.admin.api.evidence.erase.mutate({ caseId: (await box.admin.api.runs.get.query({ id })).caseId });
  await expect(replay({ id })).rejects.toThrow('erased');
});
