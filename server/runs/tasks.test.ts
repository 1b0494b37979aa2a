import { describe, expect, test } from 'vitest';
import { barrier } from '../testing/agents';
import { restClient } from '../testing/rest';
import { chainOf, runsOf, useSkills } from '../testing/runs';
import { useSignalbox } from '../testing/signalbox';

const box = useSignalbox();
const skill = useSkills(box);
const { start, run, ended, read, logOf, useCase } = runsOf(box);

const rowOf = (id) => box.platform.db.run.findUnique({ where: { id } });
const parked = (id) => expect.poll(() => rowOf(id)).toMatchObject({ status: 'running', jobId: null });

describe('long tasks', () => {
  test('one is polled by a timer, and holds no worker meanwhile', async () => {
    const gate = barrier();
    const agent = await skill(() => ({ working: gate.wait().then(() => 'built') }), { idempotent: false });
    const id = await start(chainOf(agent));
    await parked(id);
    gate.release();
    expect((await ended(id)).answer).toBe('built');
    expect(agent.calls).toHaveLength(1);
  });

  test('a push with the call’s token wakes the run, and one without is refused', async () => {
    const gate = barrier();
    const agent = await skill(() => ({ working: gate.wait().then(() => 'built') }), {
      agent: { push: true },
    });
    const id = await start(chainOf(agent));
    await parked(id);
    const forged = await fetch(agent.calls[0].push.url, {
      method: 'POST',
      headers: { 'x-a2a-notification-token': 'guess' },
    });
    expect(forged.status).toBe(401);
    // With its timer put off, only the push can wake the run.
    await expect
      .poll(async () => {
        const { rowCount } = await box.platform.pool.query(
          `UPDATE pgboss.job SET start_after = now() + interval '1 hour'
           WHERE state = 'created' AND id = (SELECT "timerJobId" FROM "Run" WHERE id = $1 AND "jobId" IS NULL)`,
          [id],
        );
        return rowCount;
      })
      .toBe(1);
    gate.release();
    expect((await ended(id)).answer).toBe('built');
  });

  test('streamed progress shows on the run while the call lasts', async () => {
    const gate = barrier();
    async function working(progress) {
      progress('Half way');
      return gate.wait().then(() => 'built');
    }
    const id = await start(chainOf(await skill(() => ({ working }), { agent: { streaming: true } })));
    await expect.poll(async () => (await read(id)).steps[0]?.progress).toBe('Half way');
    gate.release();
    expect((await ended(id)).answer).toBe('built');
    expect(await logOf(id)).toContain('reported progress. “Half way”');
  });

  test.each([[true], [false]])(
    'cancelling is passed on to the agent (idempotent: %s)',
    async (idempotent) => {
      const agent = await skill(() => ({ working: new Promise(() => {}) }), {
        idempotent,
        agent: { push: true },
      });
      const id = await start(chainOf(agent));
      await parked(id);
      await box.admin.api.runs.cancel.mutate({ id });
      expect((await ended(id)).status).toBe('cancelled');
      await expect.poll(() => agent.cancels).toEqual([agent.calls[0].taskId]);
    },
  );

  test('a request to sign in waits for the requester, and is no failure', async () => {
    const agent = await skill(({ continues }) =>
      continues ? 'in' : { state: 'auth-required', text: 'Visit our portal' },
    );
    const { id, status, questions } = await run(chainOf(agent));
    expect([status, questions[0].text]).toEqual([
      'waiting_input',
      expect.stringContaining('Visit our portal'),
    ]);
    await box.admin.api.runs.reply.mutate({ id, text: 'Done' });
    expect((await ended(id)).answer).toBe('in');
  });

  test('fields that an agent says it lacks are asked for as a form', async () => {
    const input = { type: 'object', properties: { city: { type: 'string' }, days: { type: 'integer' } } };
    const lacking = { state: 'input-required', text: 'How long?', report: { missingInputs: ['days'] } };
    const agent = await skill(({ data }) => (data.days ? `${data.city} ${data.days}` : lacking), { input });
    const { id, questions } = await run(chainOf(agent), { input: { city: 'Oslo' } });
    expect(questions[0].schema.required).toEqual(['days']);
    await box.admin.api.runs.reply.mutate({ id, values: { days: 3 } });
    expect((await ended(id)).answer).toBe('Oslo 3');
  });

  test('files go in, pass between steps and come out as downloads', async () => {
    const file = {
      name: 'päge.html',
      mediaType: 'text/html',
      base64: Buffer.from('<script>').toString('base64'),
    };
    const relay = await skill(({ files }) => ({ files }));
    const result = await run(chainOf(relay, relay), { files: [file] });
    expect(result.files).toMatchObject([{ name: 'päge.html' }]);
    const response = await fetch(box.url + result.files[0].url, { headers: box.admin.headers });
    expect([response.headers.get('content-type'), await response.text()]).toEqual([
      'application/octet-stream',
      '<script>',
    ]);
  });
});

describe('child runs', () => {
  const asAgent = ({ metadata }) => restClient(box.url, { authorization: `Bearer ${metadata.token}` });
  /** An agent that hands its work on, and answers with how that went. */
  const delegator = (planOf, more = {}) =>
    skill(
      async (call) => {
        const { body } = await asAgent(call)('POST', '/runs', { request: 'Help', plan: planOf(), ...more });
        const child = (await asAgent(call)('GET', `/runs/${body.id}?waitSeconds=30`)).body;
        return child.answer ?? child.reason;
      },
      { delegates: true },
    );

  test('one runs in its parent’s case, and is paid from its parent’s budget', async () => {
    const helper = await skill(() => 'helped', { costUsd: 0.1 });
    const parent = await run(chainOf(await delegator(() => chainOf(helper))));
    expect(parent).toMatchObject({ answer: 'helped', spentUsd: 0.1 });
    const { items } = await box.admin.api.runs.list.query({ caseId: parent.caseId });
    expect(await read(items[0].id)).toMatchObject({ parentId: parent.id });
  });

  test('one cannot have more money, a higher tier or more depth than its parent', async () => {
    const dear = await skill(() => 'unreached', { costUsd: 0.6 });
    const greedy = await delegator(() => chainOf(dear), { budgetUsd: 5 });
    expect((await run(chainOf(greedy), { budgetUsd: 0.5 })).answer).toBe('over_budget');

    const risky = await skill(() => 'unreached', { riskTier: 2 });
    const bold = await delegator(() => chainOf(risky));
    expect((await run(chainOf(bold), { useCase: await useCase({ tierCeiling: 1 }) })).answer).toBe(
      'tier_ceiling',
    );
    const middle = await delegator(() => chainOf(bold));
    expect((await run(chainOf(middle), { useCase: await useCase({ depthLimit: 1 }) })).answer).toBe(
      'depth_limit',
    );
    expect([dear.calls, risky.calls]).toEqual([[], []]);
  });

  test('agents cannot call each other in a circle', async () => {
    const one = await delegator(() => chainOf(other));
    const other = await delegator(() => chainOf(one));
    expect((await run(chainOf(one))).answer).toBe('loop');
    expect([one.calls.length, other.calls.length]).toEqual([1, 1]);
  });

  test('a token opens only its own children, only while its call lasts, and they end with it', async () => {
    const stuck = await skill(() => new Promise(() => {}));
    const other = await run(chainOf(await skill(() => 'private')));
    let childId;
    const agent = await skill(
      async (call) => {
        childId = (await asAgent(call)('POST', '/runs', { request: 'Help', plan: chainOf(stuck) })).body.id;
        const replies = [
          await asAgent(call)('GET', `/runs/${other.id}`),
          await asAgent(call)('GET', '/runs'),
        ];
        return replies.map(({ status }) => status).join();
      },
      { delegates: true },
    );
    expect(await run(chainOf(agent))).toMatchObject({ answer: '404,401', spentUsd: 0 });
    expect((await asAgent(agent.calls[0])('POST', '/runs', { request: 'More' })).status).toBe(401);
    expect((await ended(childId)).status).toBe('cancelled');
  });
});
