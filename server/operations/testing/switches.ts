import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { barrier } from '../../testing/agents';
import { asking, newTenant, routeTo, sendJson, startModel } from '../../testing/models';
import { restClient } from '../../testing/rest';
import { decide, noticesOf, useDesks } from '../../testing/reviews';
import { chainOf, runsOf, useSkills } from '../../testing/runs';
import { ledger, times } from './fixtures';

export function switchTests(box) {
  const [newDesk, skill, runs] = [useDesks(box), useSkills(box), runsOf(box)];
  const policy = () => box.admin.api.policy;
  const operations = () => box.admin.api.operations;
  const addDocument = (id, text) =>
    box.admin.api.knowledge.import.mutate({ documents: [{ id, name: id, text }] });
  const citing = (id) => () => ({
    text: 'Refunds are free.',
    report: { sources: [{ id, date: '2026-01-01' }] },
  });

  /** Resolves with the function that lifts it. */
  async function set(aim) {
    const { id } = await policy().setStop.mutate({ reason: 'Drill', ...aim });
    return () => policy().liftStop.mutate({ id });
  }

  test('is refused when its target does not exist, when it is incomplete, or when it is set already', async () => {
    const post = async (aim) => (await box.admin.rest('POST', '/stops', { reason: 'Drill', ...aim })).status;
    for (const scope of ['agent', 'capability', 'tool', 'use_case', 'route', 'source'])
      for (const targetId of [randomUUID(), 'nothing'])
        expect(await post({ scope, targetId }), scope).toBe(404);
    expect(await post({ scope: 'divert', targetId: 'general', queueKey: 'nowhere' })).toBe(404);
    expect(await post({ scope: 'divert', targetId: 'general' })).toBe(400);
    expect(await post({ scope: 'use_case', targetId: 'general', model: 'any' })).toBe(400);
    expect(await post({ scope: 'everything', reason: ' ' })).toBe(400);
    expect((await policy().stops.query()).items).toEqual([]);

    const aim = { scope: 'use_case', targetId: await runs.useCase({}) };
    expect((await times(4, () => post(aim))).sort()).toEqual([200, 409, 409, 409]);
  });

  /** Each aims at the last step of a desk's refund, which rests on a source. */
  const SWITCHES = [
    ['everything', 'stopped', () => ({})],
    ['agent', 'stopped', ({ agent }) => ({ targetId: agent.id })],
    ['use_case', 'stopped', ({ key }) => ({ targetId: key })],
    ['divert', 'diverted', ({ key }) => ({ targetId: key, queueKey: key })],
    ['source', 'source_stopped', (_, source) => ({ targetId: source })],
  ];

  test.each(SWITCHES)(
    'on %s holds back a run in flight and an approved action, and keeps a proposal waiting',
    async (scope, reason, aimAt) => {
      const [source, held] = [`doc-${randomUUID()}`, barrier()];
      await addDocument(source, 'Refunds are free.');
      let slow = false;
      const desk = await newDesk({ lookup: async () => (slow && (await held.wait()), citing(source)()) });
      const { requester, reviewer, agent } = desk;
      // A pause keeps the approved action from being sent until the switch is set.
      const approved = await desk.refund();
      await requester.api.runs.pause.mutate({ id: approved.runId });
      await expect.poll(async () => (await runs.read(approved.runId)).paused).toBe(true);
      await decide(reviewer, approved.id);
      const waiting = await desk.refund();
      slow = true;
      const flying = desk.refund();
      await held.reached;

      const aim = { scope, ...aimAt(desk, source) };
      await expect
        .poll(async () => (await policy().previewStop.query(aim)).unfinished)
        .toMatchObject({ runs: scope === 'source' ? 2 : 3, proposals: 1, approved: 1 });
      const lift = await set(aim);
      held.release();
      await requester.api.runs.resume.mutate({ id: approved.runId });
      for (const { runId } of [await flying, approved]) expect((await desk.ended(runId)).reason).toBe(reason);
      await expect(decide(reviewer, waiting.id)).rejects.toThrow(/once an operator lifts the switch/);
      expect(await reviewer.api.reviews.get.query({ id: waiting.id })).toMatchObject({
        state: 'open',
        stopProblem: expect.stringContaining('stop switch'),
      });
      expect(agent.calls).toEqual([]);
      const auditor = await box.person(['auditor'], { grants: ['content.read'] });
      const { original, replayed } = await auditor.api.evidence.replay.mutate({ id: approved.runId });
      expect(replayed.status).toBe(original.status);

      await lift();
      await decide(reviewer, waiting.id);
      expect((await desk.ended(waiting.runId)).status).toBe('completed');
      expect(agent.calls).toHaveLength(1);
    },
  );

  test('on a tool holds back an approved call, and names what has no stand-in', async () => {
    const desk = await newDesk();
    const { calls, pay } = await ledger(box, { teamId: desk.teamId });
    const { id, runId } = await desk.refund({ plan: chainOf({ skill: pay.key }) });
    const aim = { scope: 'tool', targetId: pay.id };
    expect(await policy().previewStop.query(aim)).toMatchObject({
      unfinished: { runs: 1, proposals: 1 },
      notes: expect.arrayContaining([expect.stringMatching(/^Nothing else offers “pay”/i)]),
    });
    await desk.requester.api.runs.pause.mutate({ id: runId });
    await decide(desk.reviewer, id);
    await set(aim);
    await desk.requester.api.runs.resume.mutate({ id: runId });
    expect((await desk.ended(runId)).reason).toBe('stopped');
    expect(calls).toEqual([]);
  });

  test('on an agent also holds back the runs that it starts', async () => {
    const [held, helper] = [barrier(), await skill(() => 'Helped.')];
    async function delegate({ metadata: { token } }) {
      await held.wait();
      const rest = restClient(box.url, { authorization: `Bearer ${token}` });
      const { body } = await rest('POST', '/runs', { request: 'Help', plan: chainOf(helper) });
      return (await runs.ended(body.id)).reason;
    }
    const agent = await skill(delegate, { delegates: true });
    const id = await runs.start(chainOf(agent));
    await held.reached;
    await set({ scope: 'agent', targetId: agent.id });
    held.release();
    expect((await runs.ended(id)).answer).toBe('stopped');
    expect(helper.calls).toEqual([]);
  });

  test('that diverts sends new work to the chosen queue, where no agent can be picked for it', async () => {
    const [desk, people] = [await newDesk(), await newDesk()];
    await people.saveQueue({ teamIds: [people.teamId] });
    await set({ scope: 'divert', targetId: desk.key, queueKey: people.key });
    const { run } = await desk.refund();
    expect(run).toMatchObject({ status: 'referred', reason: 'diverted', steps: [] });
    const [item] = await people.listed();
    await expect(
      decide(people.reviewer, item.id, { action: 'rerun', agentId: desk.agent.id }),
    ).rejects.toThrow(/diverted/);
    expect(
      (await decide(people.reviewer, item.id, { action: 'answer', note: 'Done by hand.' })).outcome,
    ).toBe('answered');
  });

  test('on a source takes it out of searches and withholds an answer that cites it, until it is lifted', async () => {
    await addDocument('lanterns', 'Lanterns burn paraffin.');
    const found = async () =>
      (await box.admin.api.knowledge.search.mutate({ query: 'lanterns paraffin' })).passages;
    const plan = chainOf(await skill(citing('lanterns')));
    const lift = await set({ scope: 'source', targetId: 'lanterns' });
    expect(await found()).toEqual([]);
    const listed = async (standing) =>
      (await box.admin.api.knowledge.list.query({ q: 'lanterns', standing })).items;
    expect([await listed('valid'), await listed('withdrawn')]).toMatchObject([[], [{ stopped: true }]]);
    const run = await runs.run(plan);
    expect(run).toMatchObject({ status: 'referred', reason: 'source_stopped', answer: null });
    await lift();
    expect(await found()).toHaveLength(1);
    expect(await listed('valid')).toMatchObject([{ stopped: false }]);
    expect((await runs.run(plan)).status).toBe('completed');
  });

  test('stops a route even between its models, and pins it to one version', async () => {
    const held = barrier();
    const first = await startModel(box.admin.rest, async (_, response) => {
      await held.wait();
      sendJson(response, {}, 500);
    });
    const second = await startModel(box.admin.rest, () => 'Hello.');
    const route = await routeTo(box.admin.rest, [first, second]);
    const { client } = await newTenant(box);
    const ask = () => client.chat.completions.create(asking(route));
    const refused = expect(ask()).rejects.toMatchObject({ code: 'stopped' });
    await held.reached;
    const lift = await set({ scope: 'route', targetId: route });
    held.release();
    await refused;
    await expect(ask()).rejects.toMatchObject({ code: 'stopped' });
    expect(second.requests).toEqual([]);
    await lift();

    const unpin = await set({
      scope: 'pin',
      targetId: route,
      upstreamId: second.target.upstreamId,
      model: 'mock-0613',
    });
    await ask();
    await unpin();
    expect(first.requests).toHaveLength(1);
    await ask();
    expect(second.requests.map(({ body }) => body.model)).toEqual(['mock-0613', 'mock']);
  });

  test('is on record with its reasons, and its boundary’s owners are told', async () => {
    const [operator, decider, keeper] = [
      await box.person(['operator']),
      await box.person(['lead']),
      await box.person(['auditor']),
    ];
    await operations().saveBoundary.mutate({
      key: 'orchestration',
      decisionOwnerId: decider.id,
      evidenceOwnerId: keeper.id,
    });
    const agent = await skill(() => 'Hello.');
    const { id } = await operator.api.policy.setStop.mutate({
      scope: 'agent',
      targetId: agent.id,
      reason: 'It lies',
    });
    expect(await noticesOf(keeper)).toEqual([]);
    await operator.api.policy.liftStop.mutate({ id, reason: 'It was mended' });
    expect((await policy().liftedStops.query()).items[0]).toMatchObject({
      ...{ id, name: agent.card.name, reason: 'It lies', liftedFor: 'It was mended' },
      ...{ setBy: 'operator', liftedBy: 'operator' },
    });
    const events = await box.platform.db.event.findMany({
      where: { stream: `stop:${id}` },
      orderBy: { seq: 'asc' },
    });
    const sealed = { actor: { id: operator.id }, payloads: { reason: {} } };
    expect(events.map(({ body }) => body)).toMatchObject([
      { type: 'stop.set', ...sealed },
      { type: 'stop.lifted', ...sealed },
    ]);
    expect((await noticesOf(decider)).at(-1).text).toBe(`operator stopped an agent: ${agent.card.name}.`);
    expect(await noticesOf(keeper)).toHaveLength(1);
  });
}
