import { afterAll, describe, expect, test } from 'vitest';
import { barrier, registerTestAgent, startAgent } from '../testing/agents';
import { serve } from '../testing/loopback';
import { chainOf, fanOf, object, runsOf, statuses, useSkills } from '../testing/runs';
import { useSignalbox } from '../testing/signalbox';

const box = useSignalbox();
const skill = useSkills(box);
const { start, run, ended, read, logOf, useCase } = runsOf(box);
const servers = [];
afterAll(() => Promise.all(servers.map((server) => server.stop())));

const fail = () => Promise.reject(new Error('No disk'));
const hang = () => new Promise(() => {});
const withFirst = ({ steps: [first, ...rest] }, change) => ({ steps: [{ ...first, ...change }, ...rest] });

async function described(id, name, description, handler) {
  servers.push(
    await registerTestAgent(box.admin.rest, {
      name: `${name} agent`,
      skills: [{ id, name, description }],
      handler,
    }),
  );
  return servers.at(-1);
}

describe('recovery', () => {
  test('a lone instance is retried no sooner than its Retry-After', async () => {
    const agent = await skill(() => 'done');
    Object.assign(agent, { failCalls: 429, headers: { 'retry-after': '2' } });
    const id = await start(chainOf(agent));
    await expect.poll(() => logOf(id)).toContain('will be tried again in 2.0 s');
    agent.failCalls = null;
    expect((await ended(id)).answer).toBe('done');
    const [first, second] = await box.platform.db.call.findMany({
      where: { runId: id },
      orderBy: { attempt: 'asc' },
    });
    expect(second.sentAt - first.endedAt).toBeGreaterThanOrEqual(2000);
  });

  test('a planned run re-plans onto another skill that does the same job', async () => {
    const main = await described('tide.table', 'Tide times', 'Gives the tide times for a harbour.', () =>
      spare.calls.length ? 'High tide at noon' : fail(),
    );
    const spare = await described(
      'sea.level',
      'Harbour tide times',
      'Looks up tide times at any harbour.',
      () => (main.calls.length ? 'High tide at noon' : fail()),
    );
    const result = await run(undefined, { request: 'What are the tide times for the harbour?' });
    expect(result).toMatchObject({
      status: 'completed',
      reason: 'answered',
      answer: 'High tide at noon',
      missing: [],
    });
    expect(statuses(result)).toEqual(['failed', 'completed']);
    expect(await logOf(result.id)).toMatch(/tried again.*Re-planned: .* takes the place of/s);
  });

  test('a planned run that nothing can save goes to a person, with the cause', async () => {
    await described('pollen.count', 'Pollen count', 'Gives the pollen count for a town.', fail);
    const result = await run(undefined, { request: 'What is the pollen count in town?' });
    expect(result).toMatchObject({
      status: 'referred',
      reason: 'not_recovered',
      reviews: [{ kind: 'referral' }],
    });
    expect(result.explanation).toContain('No disk');
    expect(await box.admin.api.reviews.get.query({ id: result.reviews[0].id })).toMatchObject({
      referredFor: 'not_recovered',
      failures: [
        {
          skillName: 'Pollen count',
          agentName: expect.stringMatching(/./),
          why: expect.stringContaining('No disk'),
        },
      ],
    });
  });

  test('under `degrade` the finished steps make a partial answer that names what is missing', async () => {
    const [broken, fine] = [await skill(fail), await skill(() => 'half')];
    const result = await run(withFirst(fanOf(broken, fine), { onFailure: 'degrade' }));
    expect(result).toMatchObject({
      reason: 'partial_answer',
      answer: 'half',
      missing: [expect.stringContaining(broken.skill)],
    });
  });

  test('under `proceed` the next step goes on after the time-out, and is told what it lacks', async () => {
    const [slow, next] = [await skill(hang), await skill(({ text }) => text)];
    const result = await run(withFirst(chainOf(slow, next), { onFailure: 'proceed', timeoutMs: 500 }));
    expect(result).toMatchObject({
      reason: 'partial_answer',
      answer: `Do the work\n\nThe step “${slow.skill}” gave no result.`,
    });
    expect(result.steps[0]).toMatchObject({ attempts: 1, reason: 'agent_timeout' });
  });

  test('a fallback order is followed, and an agent that it leaves out is never called', async () => {
    const first = await skill(fail);
    const [second, other] = [
      await skill(() => 'second', { skill: first.skill }),
      await skill(() => 'other', { skill: first.skill }),
    ];
    const constraints = { fallbackOrder: [first.id, second.card.name] };
    const { id, answer } = await run(withFirst(chainOf(first), { constraints }));
    expect(answer).toBe('second');
    expect([first, second, other].map(({ calls }) => calls.length)).toEqual([1, 1, 0]);
    expect(await logOf(id)).toContain('attempt 2, with another agent.\n');
  });

  test('the log says when a retry goes to another instance', async () => {
    const handler = () => (one.calls.length + twin.calls.length === 1 ? fail() : 'done');
    const twin = await startAgent({ handler });
    servers.push(twin);
    const one = await skill(handler, { instances: [twin.url] });
    expect(await logOf((await run(chainOf(one))).id)).toContain('attempt 2, at another instance.');
  });

  test('the log says why a retry was not made, and what went wrong', async () => {
    const plan = withFirst(chainOf(await skill(hang, { costUsd: 0.1 })), { timeoutMs: 300 });
    const late = await run(plan, { budgetUsd: 0.15 });
    expect(late.reason).toBe('agent_timeout');
    expect(await logOf(late.id)).toContain('cannot be tried again: the budget does not cover it.');
    const failed = await run(withFirst(chainOf(await skill(fail)), { maxAttempts: 1 }));
    expect(await logOf(failed.id)).toContain('The agent reported an error. “No disk”');
  });

  test('a skill whose agent is down is not reported as unknown', async () => {
    const plan = chainOf(await skill(fail));
    await expect
      .poll(async () => (await run(plan)).explanation, { timeout: 20_000 })
      .toMatch(/is offered by .*, but the breaker is open/);
  });

  test.each([
    ['hedged where the use case allows it', { hedging: true }, { answer: 'quick', spentUsd: 0.2 }],
    [
      'not hedged past the budget',
      { hedging: true, costLimitMicros: 150_000 },
      { reason: 'agent_timeout', spentUsd: 0.1 },
    ],
  ])('a slow read is %s', async (_name, limits, expected) => {
    const handler = () => (one.calls.length + twin.calls.length === 1 ? hang() : 'quick');
    const twin = await startAgent({ handler });
    servers.push(twin);
    const one = await skill(handler, { instances: [twin.url], costUsd: 0.1, timeoutMs: 3000 });
    const result = await run(chainOf(one), { useCase: await useCase(limits) });
    expect(result).toMatchObject(expected);
    expect((await logOf(result.id)).includes('Another instance answered first')).toBe(
      expected.answer === 'quick',
    );
  });

  const json = { 'content-type': 'application/json' };
  const replyWith = (part) => (response) =>
    response
      .writeHead(200, json)
      .end(JSON.stringify({ result: { message: { role: 'ROLE_AGENT', parts: [part] } } }));
  function endless(response) {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const more = () => response.write(`: ${'x'.repeat(60_000)}\n\n`, (error) => error || more());
    more();
  }
  test.each([
    ['garbage', (response) => response.writeHead(200, json).end('<html>'), /neither JSON/],
    ['a NUL character in its text', replyWith({ text: 'a\0b' }), /holds a NUL/],
    ['a NUL character in its data', replyWith({ data: { rows: [{ name: '\0' }] } }), /holds a NUL/],
    ['a raw NUL byte', (response) => response.writeHead(200, json).end('{"result":"\0"}'), /neither JSON/],
    [
      'a huge body',
      (response) => response.writeHead(200, json).end(`"${'x'.repeat(5_000_000)}"`),
      /over the limit/,
    ],
    ['an endless stream', endless, /over the limit/],
  ])('an agent that returns %s fails only its own step', async (_name, answer, cause) => {
    const endpoint = await serve((request, response) =>
      request.method === 'POST' ? answer(response) : response.end(),
    );
    const [bad, good] = [await skill(hang, { endpoint }), await skill(() => 'fine')];
    const result = await run(fanOf(bad, good));
    expect(result).toMatchObject({
      reason: 'bad_reply',
      answer: 'fine',
      explanation: expect.stringMatching(cause),
    });
    expect(statuses(result)).toEqual(['failed', 'completed']);
  });
});

describe('the supervisor halts a run', () => {
  test('on low confidence', async () => {
    const [unsure, next] = [
      await skill(() => ({ text: 'maybe', report: { confidence: 0.2 } })),
      await skill(() => 'unreached'),
    ];
    const result = await run(chainOf(unsure, next), { useCase: await useCase({ minConfidence: 0.5 }) });
    expect(result).toMatchObject({ status: 'referred', reason: 'low_confidence' });
    expect(next.calls).toEqual([]);
  });

  test('on a spike of errors', async () => {
    const result = await run(fanOf(await skill(fail), await skill(fail)), {
      useCase: await useCase({ errorLimit: 3 }),
    });
    expect(result).toMatchObject({ status: 'failed', reason: 'error_spike' });
  });

  test('on an agent that never stops asking', async () => {
    const id = await start(chainOf(await skill(() => ({ state: 'input-required', text: 'And?' }))));
    const reply = async () =>
      (await box.admin.rest('POST', `/runs/${id}/reply`, { text: 'That is all' })).status;
    for (let turn = 0; turn < 10; turn++) await expect.poll(reply).toBe(200);
    expect(await ended(id)).toMatchObject({ status: 'failed', reason: 'loop' });
  });
});

describe('people steer a run', () => {
  test('a paused run starts no call until it is resumed, and an operator’s pause holds', async () => {
    const gate = barrier();
    const [first, second] = [await skill(() => gate.wait().then(() => 'one')), await skill(() => 'two')];
    const [requester, operator] = [await box.person(['requester']), await box.person(['operator'])];
    const id = await start(chainOf(first, second), {}, requester);
    await gate.reached;
    await operator.api.runs.pause.mutate({ id });
    await expect.poll(async () => (await read(id)).paused).toBe(true);
    gate.release();
    expect(statuses(await box.settled(id))).toEqual(['completed', 'pending']);
    expect((await requester.rest('POST', `/runs/${id}/resume`)).status).toBe(403);
    await operator.api.runs.resume.mutate({ id });
    expect((await ended(id, requester)).answer).toBe('two');
  });

  test('a rerun from a step keeps the results before it, and needs a new approval', async () => {
    const [lookup, pay] = [await skill(() => 'found'), await skill(({ text }) => text, { riskTier: 3 })];
    const first = await run(chainOf(lookup, pay));
    const reviewer = await box.person(['reviewer']);
    await reviewer.api.reviews.claim.mutate({ id: first.reviews[0].id });
    await reviewer.api.reviews.decide.mutate({
      id: first.reviews[0].id,
      revision: 1,
      choice: { action: 'approve' },
    });
    await ended(first.id);

    const again = await box.admin.api.runs.rerun.mutate({ id: first.id, stepId: 's2' });
    expect(await box.admin.api.runs.rerun.mutate({ id: first.id, stepId: 's2' })).toEqual(again);
    expect(await box.settled(again.id)).toMatchObject({ caseId: first.caseId, status: 'waiting_review' });
    expect([lookup.calls.length, pay.calls.length]).toEqual([1, 1]);
    expect((await box.admin.api.runs.explain.query(again)).steps[1].input.text).toBe('Do the work\n\nfound');
  });

  test('a follow-up joins the case with a summary of 200 words at most, and its ids but not its amounts', async () => {
    const wordy = await skill(() => 'word '.repeat(1000));
    const first = await run(chainOf(wordy), { input: { orderId: 'A1', amount: 5 } });
    const input = {
      ...object({ orderId: { type: 'string' }, amount: { type: 'number' } }),
      required: ['orderId'],
    };
    const next = await skill(() => 'done', { input });
    expect(await run(chainOf(next), { request: 'Again', follows: first.id })).toMatchObject({
      caseId: first.caseId,
      answer: 'done',
    });
    expect(next.calls[0].data).toEqual({ orderId: 'A1' });
    expect(next.calls[0].text).toMatch(/^Again\n\nEarlier in this case the requester asked: Do the work/);
    expect(next.calls[0].text.split(/\s+/)).toHaveLength(201);
  });
});
