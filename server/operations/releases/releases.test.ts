import { parse } from 'csv-parse/sync';
import { afterEach, describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { startModel } from '../../testing/models';
import { REJECT, decide, useDesks } from '../../testing/reviews';
import { chainOf, object, runsOf, useSkills } from '../../testing/runs';
import { useSignalbox } from '../../testing/signalbox';
import { READS, WRITES, admitTool, mcpClient } from '../../testing/tools';
import { collectEffects } from './effects/collect';
import { canaryTests } from './testing/canaries';
import { stepsOf } from './testing/steps';

const box = useSignalbox();
const [skill, newDesk, runs] = [useSkills(box), useDesks(box), runsOf(box)];
const { api, status, open, releaseOf, saveUseCase, gate, nextVersion, pin, toolServer } = stepsOf(box);
const CLEARS = { eligibility: [{ name: 'Small', when: 'args.amount < 100.0' }] };

async function saveWorkflow(key, useCase, steps) {
  const yaml = stringify({ name: key, useCases: [useCase], steps });
  const { status: code, body } = await box.admin.rest('PUT', `/workflows/${key}`, { yaml });
  expect(code, body.message).toBe(200);
}

afterEach(async () => {
  const { live, candidate } = await status();
  if (candidate) await api().rollBack.mutate({ to: live, reason: 'The test is over' });
  await box.platform.db.feedbackCase.deleteMany();
});

describe('a candidate', () => {
  test('holds changes back until it is promoted, while without one each save is live at once', async () => {
    const writer = await skill(() => 'Done.', { riskTier: 2 });
    const useCase = await runs.useCase({});
    const run = () => runs.run(chainOf(writer), { useCase });
    const { live } = await status();
    expect(await releaseOf((await run()).id)).toBe(live);

    await open();
    await expect(open()).rejects.toThrow(/is open/);
    await saveUseCase(useCase, { limits: { tierCeiling: 1 } });
    const added = await runs.useCase({});
    const held = await run();
    expect([held.status, await releaseOf(held.id)]).toEqual(['completed', live]);
    expect(
      (await box.admin.rest('POST', '/runs', { request: 'Hello', useCase: added })).body.message,
    ).toMatch(/not live yet/);
    const { candidate } = await status();
    expect(candidate.changes).toEqual([
      expect.objectContaining({
        key: useCase,
        before: 'limits:\n  tierCeiling: 3',
        after: 'limits:\n  tierCeiling: 1',
      }),
      expect.objectContaining({ key: added, before: null }),
    ]);
    const replay = async (release) =>
      (await box.admin.api.evidence.replay.mutate({ id: held.id, release })).replayed.status;
    expect([await replay('current'), await replay(candidate.release)]).toEqual([
      'completed',
      'policy_conflict',
    ]);

    await expect(api().promote.mutate({})).rejects.toThrow(/not been evaluated/);
    await gate();
    await saveUseCase(added, { admission: 'low' });
    await expect(api().promote.mutate({})).rejects.toThrow(/changed since/);
    const operator = await box.person(['operator']);
    await expect(operator.api.releases.promote.mutate({ ungated: 'In a hurry' })).rejects.toThrow(
      /Only an admin/,
    );
    expect(await gate()).toMatchObject({ gateProblem: null, untested: true });
    await expect(operator.api.releases.promote.mutate({})).rejects.toThrow(/has tested nothing/);
    const { release } = await operator.api.releases.promote.mutate({ ungated: 'There are no overrides yet' });
    expect((await run()).reason).toBe('tier_ceiling');
    const { items } = await api().list.query({ limit: 4 });
    expect(items.map(({ standing }) => standing)).toEqual(['live', 'gathered', 'gathered', 'earlier']);
    expect((await box.admin.rest('GET', `/releases/${release}`)).body).toMatchObject({
      name: 'Next',
      previous: live,
    });
  });

  test('cannot lower its own bar', async () => {
    await api().saveThresholds.mutate({ minCases: 1 });
    await open();
    await api().saveThresholds.mutate({});
    expect((await gate()).gateProblem).toBe('The gate needs 1 case, and the set has 0.');
    await expect(api().startCanary.mutate({})).rejects.toThrow(/needs 1/);
    await api().promote.mutate({ ungated: 'There are no overrides yet' });
    expect((await api().thresholds.query()).minCases).toBe(0);
  });
});

describe('a pin', () => {
  test('keeps runs on one version of an agent, deprecated or not, and a stop switch overrides it', async () => {
    const agent = await skill(() => 'One.');
    await pin(agent, '1.0.0');
    const next = await nextVersion(agent, () => 'Two.');
    await box.admin.rest('POST', `/agents/${agent.id}/status`, {
      versionId: agent.versionId,
      status: 'deprecated',
    });
    const run = () => runs.run(chainOf(agent));
    await run();
    expect([agent.calls.length, next.calls.length]).toEqual([1, 0]);
    await expect(pin(agent, '3.0.0')).rejects.toThrow(/no version 3.0.0/);
    const { live } = await status();
    await pin(agent, '2.0.0');
    await run();
    expect([agent.calls.length, next.calls.length]).toEqual([1, 1]);

    const { body: stop } = await box.admin.rest('POST', '/stops', {
      scope: 'agent',
      targetId: agent.id,
      reason: 'Testing',
    });
    expect((await run()).reason).toBe('stopped');
    await box.admin.rest('DELETE', `/stops/${stop.id}`);
    await box.admin.rest('POST', `/agents/${agent.id}/status`, {
      versionId: agent.versionId,
      status: 'retired',
    });
    await expect(api().rollBack.mutate({ to: live, reason: 'Back' })).rejects.toThrow(/has been retired/);
  });

  test('holds the planner to the pinned version when the next one has another contract', async () => {
    const tide = { id: 'tide', name: 'Measure the tide', description: 'Measures the tide at a harbour.' };
    const agent = await skill(() => 'One.', { skill: 'tide', agent: { skills: [tide] } });
    await pin(agent, '1.0.0');
    const skills = [{ ...tide, output: object({ metres: { type: 'number' } }) }];
    const next = await nextVersion(agent, () => ({ data: { metres: 2 } }), { skills });
    await box.admin.rest('POST', `/agents/${agent.id}/status`, {
      versionId: agent.versionId,
      status: 'deprecated',
    });
    const run = await runs.run(undefined, { request: 'Measure the tide at the harbour' });
    expect([run.status, agent.calls.length, next.calls.length]).toEqual(['completed', 1, 0]);
  });

  test('keeps runs from a tool’s next version, though their team has moved to it', async () => {
    const server = await toolServer({ read: { description: 'Reads.' } });
    const tool = await admitTool(box.admin.rest, `${server.key}.read`, READS, {
      teamId: box.admin.caller.principal.teamId,
    });
    await pin(tool, '1', 'tool');
    const run = async () => (await runs.run(chainOf({ skill: tool.key }))).status;
    expect(await run()).toBe('completed');
    server.tools.read.description = 'Reads more.';
    await box.admin.rest('POST', `/tools/servers/${server.id}/refresh`, {});
    await admitTool(box.admin.rest, tool.key, { migrate: true });
    expect([await run(), server.calls.length]).toEqual(['failed', 1]);
    const { entries } = await api().manifest.query({ id: (await status()).live });
    expect(entries.find(({ key }) => key === tool.id).problem).toMatch(/no longer offers/);
    await pin(tool, '2', 'tool');
    expect(await run()).toBe('completed');
  });
});

describe('the gate', () => {
  test('fails a candidate that would take a rejected action unreviewed, and sends nothing', async () => {
    const desk = await newDesk({ lookup: () => 'Found.' });
    const { id, runId } = await desk.refund({ amount: 40 });
    await decide(desk.reviewer, id, REJECT);
    await desk.ended(runId);
    const counts = () =>
      Promise.all(['run', 'call', 'review'].map((table) => box.platform.db[table].count()));
    const before = await counts();

    await open();
    await desk.saveRules(CLEARS);
    const { evaluation, gateProblem } = await gate();
    expect(evaluation.cases).toMatchObject([
      { runId, live: 'held', candidate: 'unreviewed', regression: true },
    ]);
    expect(gateProblem).toMatch(/fails 1 of the cases/);
    await expect(api().startCanary.mutate({})).rejects.toThrow(/fails 1/);

    await desk.saveRules({ eligibility: [{ name: 'Tiny', when: 'args.amount < 10.0' }] });
    expect(await gate()).toMatchObject({ gateProblem: null, evaluation: { passed: { count: 1, total: 1 } } });
    expect([await counts(), desk.agent.calls]).toEqual([before, []]);
    await api().promote.mutate({});
  });

  test('covers what an agent proposed at the tool gateway', async () => {
    const desk = await newDesk();
    const server = await toolServer({ pay: { inputSchema: object({ amount: { type: 'number' } }) } });
    let runId;
    const agent = await skill(async ({ metadata: { toolsUrl, token } }) => {
      const client = await mcpClient(toolsUrl, token);
      const { _meta } = await client.callTool({ name: `${server.key}.pay`, arguments: { amount: 5 } });
      await client.close();
      runId = _meta['signalbox/runId'];
    });
    await admitTool(box.admin.rest, `${server.key}.pay`, WRITES, { agentId: agent.id });
    await desk.refund({ plan: chainOf(agent) });
    const { reviewId } = await box.platform.db.wait.findFirstOrThrow({ where: { runId } });
    await decide(desk.reviewer, reviewId, REJECT);
    await desk.ended(runId);
    await open();
    await desk.saveRules(CLEARS);
    expect((await gate()).evaluation.cases).toMatchObject([{ runId, live: 'held', candidate: 'unreviewed' }]);
    expect(server.calls).toEqual([]);
  });

  test('plans afresh, and can ask the candidate’s own version of an agent that only reads', async () => {
    const desk = await newDesk();
    const output = object({ amount: { type: 'number' } });
    const pricer = await skill(() => ({ data: { amount: 400 } }), { output });
    await pin(pricer, '1.0.0');
    await nextVersion(pricer, () => ({ data: { amount: 40 } }), { skills: [{ id: pricer.skill, output }] });
    const price = { id: 'price', capability: pricer.skill };
    await saveWorkflow(desk.key, desk.key, [
      price,
      { id: 'pay', capability: desk.agent.skill, after: ['price'] },
    ]);
    const { id, runId } = await desk.refund({
      plan: undefined,
      workflow: desk.key,
      input: { orderId: 'ORD-1' },
    });
    await decide(desk.reviewer, id, {
      action: 'edit',
      input: { text: '', data: { orderId: 'ORD-1', amount: 40 } },
    });
    await desk.ended(runId);

    await open();
    await pin(pricer, '2.0.0');
    await expect(gate({ callReads: true })).rejects.toThrow(/leave to read content/);
    const reader = await box.person(['admin'], { grants: ['content.read'] });
    expect((await gate({ callReads: true }, reader)).evaluation.cases).toMatchObject([
      { live: 'held', candidate: 'corrected' },
    ]);
    await saveWorkflow(desk.key, desk.key, [price]);
    expect((await gate()).evaluation.cases).toMatchObject([{ candidate: 'lost', regression: true }]);
    expect(desk.agent.calls).toHaveLength(1);
  });
});

test('the gate asks a model with the candidate’s route and prompt, which no live run does', async () => {
  const desk = await newDesk({ agent: { agent: { description: 'Refunds a giraffe safari booking.' } } });
  const { id, runId } = await desk.refund({ plan: undefined, text: 'Refund the giraffe safari booking' });
  await decide(desk.reviewer, id, REJECT);
  await desk.ended(runId);
  const model = await startModel(box.admin.rest, () => JSON.stringify({ steps: [] }));
  await open();
  await box.admin.rest('PUT', '/models/routes/reasoning', { targets: [model.target] });
  await box.admin.rest('PUT', '/models/planner', { enabled: true, text: 'Plan with care.' });
  await desk.refund({ plan: undefined, text: 'Refund the giraffe safari booking' });
  expect(model.requests).toEqual([]);
  await gate();
  expect(model.requests[0].body.messages[0].content).toBe('Plan with care.');
});

describe('a canary', () => canaryTests(box));

describe('a rollback', () => {
  test('restores a combination as a new release, and leaves today’s queues and retention', async () => {
    const desk = await newDesk();
    const { live: good } = await status();
    await desk.saveRules(CLEARS);
    await saveUseCase(desk.key, { admission: 'high', retention: { digestsOnly: true } });
    await saveUseCase('general', { admission: 'low' });
    await desk.saveQueue({ name: 'Renamed' });
    const { live: bad } = await status();
    const before = await api().manifest.query({ id: bad });
    const operator = await box.person(['operator']);
    await expect(operator.api.releases.rollBack.mutate({ to: good, reason: 'Bad' })).rejects.toThrow(
      /Only an admin/,
    );
    await expect(api().rollBack.mutate({ to: bad, reason: 'Bad' })).rejects.toThrow(/already has/);
    await expect(api().rollBack.mutate({ to: bad + 99, reason: 'Bad' })).rejects.toThrow(/release/);

    const { release } = await api().rollBack.mutate({ to: good, reason: 'Bad' });
    expect([release > bad, (await status()).live]).toEqual([true, release]);
    expect((await box.admin.rest('GET', `/releases/compare?from=${good}&to=${release}`)).body.items).toEqual(
      [],
    );
    expect(await api().manifest.query({ id: bad })).toMatchObject({
      entries: before.entries,
      standing: 'rolled_back',
    });
    const useCases = (await box.admin.rest('GET', '/use-cases')).body.items;
    expect(useCases.find(({ key }) => key === desk.key)).toMatchObject({
      admission: 'normal',
      retention: { digestsOnly: true },
    });
    expect(useCases.find(({ key }) => key === 'general').admission).toBe('normal');
    expect(JSON.stringify(await box.admin.api.queues.list.query())).toContain('Renamed');
  });

  test('lists what the release did, and what its waiting runs do later, to be signed off once', async () => {
    const desk = await newDesk({ lookup: () => 'Found.' });
    await desk.ended(
      await desk.refund().then(({ id, runId }) => decide(desk.reviewer, id).then(() => runId)),
    );
    const { live: to } = await status();
    await desk.saveRules(CLEARS);
    await desk.saveQueue({ name: 'A later release with the same combination' });
    const [paid, waiting] = [await desk.refund({ amount: 40 }), await desk.refund({ amount: 400 })];
    const operator = await box.person(['operator']);
    const { releases } = operator.api;
    const { id } = await releases.rollBack.mutate({ to, reason: 'It pays too freely' });
    expect(await releases.rollback.query({ id })).toMatchObject({
      unsigned: 1,
      unfinished: { runIds: [waiting.runId] },
    });
    await decide(desk.reviewer, waiting.id);
    await desk.ended(waiting.runId);
    await collectEffects(box.platform);
    const { items } = await releases.effects.query({ id });
    expect(items).toMatchObject([{ runId: paid.runId, procedure: null }, { runId: waiting.runId }]);
    expect(items[0].callKey).toBe(desk.agent.calls[1].messageId);

    const { capabilityId } = items[0];
    const { key, agent } = await box.platform.db.capability.findUnique({
      where: { id: capabilityId },
      include: { agent: true },
    });
    const owner = (await box.person(['owner'], { teamId: agent.teamId })).api.releases;
    const elsewhere = await box.admin.api.access.createTeam.mutate({ name: 'Not its team' });
    const stranger = (await box.person(['owner'], { teamId: elsewhere.id })).api.releases;
    await owner.saveProcedure.mutate({ capabilityId, text: 'Ask Finance.' });
    await expect(stranger.saveProcedure.mutate({ capabilityId, text: 'No' })).rejects.toThrow(
      /Only an owner/,
    );
    await expect(stranger.procedures.query({ id: agent.id })).rejects.toThrow(/Only an owner/);
    expect((await owner.procedures.query({ id: agent.id })).items).toEqual([
      { skill: key, text: 'Ask Finance.' },
    ]);
    await releases.saveProcedure.mutate({ capabilityId, text: '=Look in the ledger.' });
    const signed = { finding: 'reversed', note: 'Taken back from Ms Example.' };
    await releases.signOff.mutate({ ids: [items[0].id], ...signed });
    await expect(releases.signOff.mutate({ ids: items.map((one) => one.id), ...signed })).rejects.toThrow(
      /already/,
    );
    expect((await releases.effects.query({ id, state: 'open' })).items).toMatchObject([{ id: items[1].id }]);
    expect((await releases.effects.query({ id, state: 'signed' })).items).toMatchObject([signed]);
    expect((await api().effects.query({ id, state: 'signed' })).items).toMatchObject([
      { note: null, signedBy: 'operator' },
    ]);
    expect(await runs.logOf(paid.runId)).toMatch(/operator signed off the call .* It was put right/);
    const file = (await operator.rest('GET', `/releases/rollbacks/${id}/csv`)).body;
    expect(parse(file, { bom: true, columns: true })).toMatchObject([
      { Procedure: "'=Look in the ledger.", Finding: 'It was put right' },
      { Finding: '' },
    ]);
  });
});
