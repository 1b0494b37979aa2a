import { describe, expect, test } from 'vitest';
import { barrier } from '../testing/agents';
import { chainOf, fanOf, object, runsOf, statuses, useSkills } from '../testing/runs';
import { useSignalbox } from '../testing/signalbox';
import { adoptOrphans, expireWaits } from './sweep';

const box = useSignalbox();
const skill = useSkills(box);
const { start, run, ended } = runsOf(box);

describe('steps', () => {
  test('a plain-text step gets its instruction and the outputs before it, and the last one answers', async () => {
    const first = await skill(() => 'forty-two', { costUsd: 0.02 });
    const second = await skill(({ text }) => text.toUpperCase(), { costUsd: 0.005 });
    const id = await start(chainOf(first, second));
    await ended(id);
    expect((await box.admin.rest('GET', `/runs/${id}`)).body).toMatchObject({
      ...{ id, status: 'completed', reason: 'answered', answer: 'DO THE WORK\n\nFORTY-TWO', spentUsd: 0.025 },
      steps: [
        { id: 's1', agentId: first.id, status: 'completed' },
        { id: 's2', agentId: second.id, status: 'completed' },
      ],
    });
  });

  test('independent steps are in flight together, and every result is in the answer', async () => {
    const gates = [barrier(), barrier()];
    const left = await skill(() => gates[0].wait().then(() => 'left'));
    const right = await skill(() => gates[1].wait().then(() => 'right'));
    const id = await start(fanOf(left, right));
    await Promise.all(gates.map((gate) => gate.reached));
    for (const gate of gates) gate.release();
    expect((await ended(id)).answer).toBe('left\n\nright');
  });

  test('a handoff carries only the fields of the next contract', async () => {
    const lookup = await skill(() => ({ data: { total: 12, cardNumber: '4111' } }));
    const sum = await skill(({ data }) => `${data.total}`, { input: object({ total: { type: 'number' } }) });
    await run(chainOf(lookup, sum), { input: { secret: 'x' } });
    expect(sum.calls.map(({ text, data }) => ({ text, data }))).toEqual([
      { text: 'Do the work', data: { total: 12 } },
    ]);
  });

  test.each([
    ['a reply that breaks its contract', () => ({ data: { total: 'many' } }), 'contract_violation'],
    ['an empty reply', () => '', 'bad_reply'],
    ['a failed task', () => Promise.reject(new Error('No disk')), 'agent_error'],
  ])('%s fails the run and reaches no later step', async (_name, handler, reason) => {
    const broken = await skill(handler, { output: object({ total: { type: 'number' } }) });
    const next = await skill(() => 'unreached');
    const result = await run(chainOf(broken, next));
    expect(result).toMatchObject({ status: 'failed', reason, answer: null });
    expect(statuses(result)).toEqual(['failed', 'skipped']);
    expect(next.calls).toEqual([]);
  });

  test('NUL and broken Unicode in a request reach the agent as they are', async () => {
    const echo = await skill(({ text }) => text.replace('\0', '[NUL]'));
    expect((await run(chainOf(echo), { request: 'a\0b \ud800 c' })).answer).toBe('a[NUL]b \ud800 c');
  });

  test('a request that nothing fits is referred, and no agent is called', async () => {
    const agent = await skill(() => 'wrong');
    const result = await run(undefined, { request: 'Book a llama for the quarterly picnic' });
    expect(result).toMatchObject({
      status: 'referred',
      reason: 'nothing_fits',
      reviews: [{ kind: 'referral' }],
    });
    expect(agent.calls).toEqual([]);
  });
});

describe('failures', () => {
  test('an idempotent call is tried again under the same key', async () => {
    const flaky = await skill(() => (flaky.calls.length < 3 ? Promise.reject(new Error('Busy')) : 'at last'));
    expect((await run(chainOf(flaky))).answer).toBe('at last');
    expect(new Set(flaky.calls.map((call) => call.messageId)).size).toBe(1);
  });

  test('a retry goes to another agent of the family', async () => {
    const handler = () =>
      one.calls.length + other.calls.length === 1 ? Promise.reject(new Error('Busy')) : 'done';
    const one = await skill(handler);
    const other = await skill(handler, { skill: one.skill });
    expect((await run(chainOf(one))).status).toBe('completed');
    expect([one.calls.length, other.calls.length]).toEqual([1, 1]);
  });

  test('a non-idempotent call that times out is not sent again, and goes to a person', async () => {
    const slow = await skill(() => new Promise(() => {}), {
      idempotent: false,
      timeoutMs: 1000,
      costUsd: 0.1,
    });
    const result = await run(chainOf(slow));
    expect(result).toMatchObject({
      status: 'waiting_review',
      spentUsd: 0.1,
      reviews: [{ kind: 'unknown_outcome' }],
    });
    expect(slow.calls.map((call) => call.blocking)).toEqual([false]);
  });

  test('a non-idempotent call that never connected fails with no doubt and no cost', async () => {
    const gone = await skill(() => 'never', { idempotent: false, costUsd: 0.1 });
    await gone.stop();
    expect(await run(chainOf(gone))).toMatchObject({
      status: 'failed',
      reason: 'agent_unreachable',
      spentUsd: 0,
    });
  });

  test('a run whose job was lost is adopted', async () => {
    const asks = await skill(() => 'done', { input: object({ n: { type: 'number' } }) });
    const { id, questions } = await run(chainOf(asks));
    const { db, jobs } = box.platform;
    const insert = jobs.insert;
    jobs.insert = async () => null;
    await box.admin.api.runs.reply
      .mutate({ id, questionId: questions[0].id, values: { n: 1 } })
      .finally(() => (jobs.insert = insert));
    expect(await db.inbox.count({ where: { runId: id } })).toBe(1);
    await adoptOrphans(box.platform);
    expect((await ended(id)).answer).toBe('done');
  });
});

describe('the envelope', () => {
  test('a plan that the budget cannot cover calls nobody', async () => {
    const dear = await skill(() => 'done', { costUsd: 0.3 });
    const result = await run(fanOf(dear, dear), { budgetUsd: 0.5 });
    expect(result).toMatchObject({ status: 'policy_conflict', reason: 'over_budget', spentUsd: 0 });
    expect(result.explanation).toContain('$0.60');
    expect(dear.calls).toEqual([]);
  });

  test('an unknown price is not free', async () => {
    const unpriced = await skill(() => 'done', { costUsd: undefined });
    expect((await run(chainOf(unpriced), { budgetUsd: 0 })).reason).toBe('over_budget');
    expect((await run(chainOf(unpriced))).spentUsd).toBe(0.01);
  });

  test('after an agent charges more than its price, the run spends no further', async () => {
    const greedy = await skill(() => ({ text: 'done', report: { costUsd: 0.2 } }), { costUsd: 0.01 });
    const next = await skill(() => 'unreached', { costUsd: 0.01 });
    expect(await run(chainOf(greedy, next))).toMatchObject({ reason: 'over_budget', spentUsd: 0.2 });
    expect(next.calls).toEqual([]);
  });

  test('a stop switch set during a run holds back its next call', async () => {
    const gate = barrier();
    const first = await skill(() => gate.wait().then(() => 'done'));
    const second = await skill(() => 'unreached');
    const id = await start(chainOf(first, second));
    await gate.reached;
    await box.admin.api.policy.setStop.mutate({ scope: 'agent', targetId: second.id, reason: 'Incident' });
    gate.release();
    expect(await ended(id)).toMatchObject({ status: 'policy_conflict', reason: 'stopped' });
    expect(second.calls).toEqual([]);
    const described = await Promise.all(
      [first, second].map(({ id }) => box.admin.api.agents.get.query({ id })),
    );
    expect(described.map(({ stopped }) => stopped)).toEqual([false, true]);
  });

  test.each([
    [{ tierCeiling: 1 }, { riskTier: 2 }, 'tier_ceiling'],
    [{ dataDomains: ['orders'] }, { dataDomains: ['payroll'] }, 'data_domain'],
    [{ stepLimit: 1 }, {}, 'step_limit'],
    [{ deadlineMs: 300 }, {}, 'deadline'],
  ])('a use case with %j ends the run', async (limits, settings, reason) => {
    await box.admin.api.policy.saveUseCase.mutate({ key: reason, name: reason, limits });
    const agent = await skill(() => new Promise(() => {}), settings);
    expect((await run(chainOf(agent, agent), { useCase: reason })).reason).toBe(reason);
  });

  test('a skill that the requester may not use reads the same as one that does not exist', async () => {
    const hidden = await skill(() => 'secret', { permittedRoles: ['lead'] });
    const as = await box.person(['requester']);
    const explain = async ({ skill: id }) =>
      (await ended(await start(chainOf({ skill: id }), {}, as), as)).explanation.replace(id, '');
    expect(await explain(hidden)).toBe(await explain({ skill: 'absent' }));
    expect(hidden.calls).toEqual([]);
  });
});

describe('waiting for the requester', () => {
  test('a missing argument is asked for, and the reply must fit its schema', async () => {
    const agent = await skill(({ data }) => `${data.count + 1}`, {
      input: object({ count: { type: 'integer' } }),
    });
    const { id, status, questions } = await run(chainOf(agent));
    expect({ status, questions }).toMatchObject({
      status: 'waiting_input',
      questions: [{ schema: { required: ['count'] } }],
    });
    const reply = (body) => box.admin.rest('POST', `/runs/${id}/reply`, body);
    expect(await reply({ values: { count: 'two' } })).toMatchObject({ status: 400 });
    expect(await reply({ values: { count: 2 } })).toMatchObject({ status: 200 });
    expect(await reply({ values: { count: 3 } })).toMatchObject({ status: 409 });
    expect((await ended(id)).answer).toBe('3');
  });

  test('an agent’s question is passed on, and the reply continues its task', async () => {
    const agent = await skill(
      ({ continues, text }) => (continues ? `To ${text}` : { state: 'input-required', text: 'Where?' }),
      { costUsd: 0.01 },
    );
    const { id, questions } = await run(chainOf(agent));
    expect(questions[0].text).toBe('Where?');
    await box.admin.api.runs.reply.mutate({ id, text: 'Lisbon' });
    expect(await ended(id)).toMatchObject({ answer: 'To Lisbon', spentUsd: 0.01 });
    expect(agent.calls[1].taskId).toBe(agent.calls[0].taskId);
  });

  test('a waiting run holds no job, and its question expires', async () => {
    const { id } = await run(chainOf(await skill(() => ({ state: 'input-required', text: 'Well?' }))));
    expect(await box.platform.db.run.findUnique({ where: { id } })).toMatchObject({ jobId: null });
    await box.platform.db.wait.updateMany({ where: { runId: id }, data: { expiresAt: new Date(0) } });
    await expireWaits(box.platform);
    expect(await ended(id)).toMatchObject({ status: 'expired', reason: 'input_expired' });
  });
});

describe('cancelling', () => {
  test('withdraws a review and abandons a read', async () => {
    const gate = barrier();
    const [read, refund] = [await skill(() => gate.wait()), await skill(() => 'paid', { riskTier: 3 })];
    const id = await start(fanOf(read, refund));
    await gate.reached;
    await box.admin.rest('POST', `/runs/${id}/cancel`);
    expect(await ended(id)).toMatchObject({ status: 'cancelled', reviews: [{ state: 'withdrawn' }] });
    expect(refund.calls).toEqual([]);
  });

  test('sees an action through, and starts nothing after it', async () => {
    const gate = barrier();
    const action = await skill(() => gate.wait().then(() => 'saved'), { riskTier: 2, idempotent: false });
    const next = await skill(() => 'unreached');
    const id = await start(chainOf(action, next));
    await gate.reached;
    await box.admin.api.runs.cancel.mutate({ id });
    await expect
      .poll(async () => statuses(await box.admin.api.runs.get.query({ id })))
      .toEqual(['running', 'skipped']);
    gate.release();
    expect(await ended(id)).toMatchObject({ status: 'cancelled', answer: 'saved' });
  });
});
