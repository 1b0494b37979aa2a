import { randomUUID } from 'node:crypto';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { TOKEN_PATH } from '../calls/identity/exchange';
import { PUSH_PATH } from '../calls/push';
import { DEEP, hostileInputs, jsonOf } from '../testing/hostile';
import { serve } from '../testing/loopback';
import { useDesks } from '../testing/reviews';
import { chainOf } from '../testing/runs';
import { useSignalbox } from '../testing/signalbox';
import { DOWNLOADS } from './downloads';
import { OWN_TOOLS } from './mcp/own-tools';
import { rateLimit, rateLimiter } from './rate';
import { appRouter } from './router';

/** `HOSTILE_INPUTS=all` sends every one, which takes a few minutes. */
const SENT = process.env.HOSTILE_INPUTS === 'all' ? Infinity : 300;

const box = useSignalbox();
const newDesk = useDesks(box);

const schemaOf = (input) => z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' });
const post = (path, body, headers = box.admin.headers) =>
  fetch(box.url + path, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body,
  });

const answer = async (sent) => {
  const response = await sent;
  return [response.status, await response.json()];
};

test('a body that is too deep, too large or not JSON is refused in words, at each door', async () => {
  const deep = jsonOf({ request: 'Hello', input: DEEP });
  const refusal = (code, words) => expect.objectContaining({ code, message: expect.stringMatching(words) });
  for (const [body, status, code, words] of [
    [deep, 400, 'BAD_REQUEST', /more than 100 levels/],
    [JSON.stringify({ request: 'a'.repeat(2 ** 20) }), 413, 'PAYLOAD_TOO_LARGE', /1 MB/],
    ['{"request": ', 400, 'BAD_REQUEST', /not valid JSON/],
  ])
    expect(await answer(post('/api/v1/runs', body))).toEqual([status, refusal(code, words)]);
  for (const path of ['/api/trpc/runs.start', '/api/a2a', '/mcp', '/v1/chat/completions'])
    expect((await answer(post(path, deep)))[1].error.message, path).toMatch(/more than 100/);
});

test('an address or headers that are too long are refused in words, and so is what is not HTTP', async () => {
  const long = 'a'.repeat(17 * 1024);
  for (const sent of [
    post('/api/v1/runs', '{}', { cookie: long }),
    fetch(`${box.url}/api/v1/runs?q=${long}`),
  ])
    expect(await answer(sent)).toEqual([
      431,
      { code: 'HEADERS_TOO_LARGE', message: expect.stringContaining('16 KB') },
    ]);
  const socket = connect(box.platform.config.port, '127.0.0.1');
  socket.write('Hello\r\n\r\n');
  expect(await text(socket)).toMatch(/^HTTP\/1.1 400 .*"code":"BAD_REQUEST"/s);
});

test.each(['0000-01-01T00:00:00Z', '9999-12-31T23:00:00-05:00', '2026-01-01T00:00:00+23:59'])(
  '%s is no time',
  async (from) => {
    await expect(box.admin.api.evidence.activity.query({ from })).rejects.toThrow(/^from: must/);
    await expect(box.admin.api.runs.list.query({ cursor: `${from}_${randomUUID()}` })).rejects.toThrow(
      /^cursor: must/,
    );
  },
);

test('text that the database refuses is named', async () => {
  const saved = { key: 'odd', name: 'Odd', limits: { dataDomains: ['fine', 'a\0b'] } };
  await expect(box.admin.api.policy.saveUseCase.mutate(saved)).rejects.toThrow(
    'limits.dataDomains.1: must not contain NUL',
  );
});

test.each(['a\0b', 'a\ud800b'])('%j fails none of the other doors, and no run', async (odd) => {
  const logged = vi.spyOn(box.platform.log, 'error');
  onTestFinished(() => logged.mockRestore());
  const headers = {
    ...box.admin.headers,
    'a2a-version': '1.0',
    accept: 'application/json, text/event-stream',
  };
  const rpc = (path, method, params) =>
    post(path, jsonOf({ jsonrpc: '2.0', id: 1, method, params }), headers);
  const message = { messageId: 'm', role: 'ROLE_USER', parts: [{ text: 'Hello' }] };
  const inPath = encodeURIComponent(odd.toWellFormed());
  const replies = [
    ...['messageId', 'contextId', 'taskId'].map((name) =>
      rpc('/api/a2a', 'SendMessage', {
        message: { ...message, messageId: randomUUID(), [name]: odd },
        configuration: { returnImmediately: true },
      }),
    ),
    ...['contextId', 'pageToken', 'statusTimestampAfter'].map((name) =>
      rpc('/api/a2a', 'ListTasks', { [name]: odd }),
    ),
    rpc('/api/a2a', 'ListTasks', { statusTimestampAfter: '0000-01-01T00:00:00Z' }),
    rpc('/api/a2a', 'GetTask', { id: odd }),
    rpc('/mcp', 'tools/call', { name: odd }),
    rpc('/mcp', 'tools/list', { cursor: odd }),
    ...OWN_TOOLS.flatMap(({ name, input }) =>
      hostileInputs(schemaOf(input), { id: randomUUID(), origin: box.url })
        .filter(({ value, field }) => value[field] === odd)
        .map(({ value }) => rpc('/mcp', 'tools/call', { name, arguments: { ...value, waitSeconds: 0 } })),
    ),
    post(
      '/v1/chat/completions',
      jsonOf({ model: odd, user: odd, messages: [{ role: 'user', content: odd }] }),
    ),
    post(`${PUSH_PATH}/${inPath}`, '{}'),
    fetch(`${box.url}/api/v1/workflows/${inPath}`, { headers }),
    fetch(`${box.url}/api/v1/runs/${inPath}/events`, { headers }),
    fetch(box.url + TOKEN_PATH, { method: 'POST', body: new URLSearchParams({ subject_token: odd }) }),
  ];
  for (const response of await Promise.all(replies))
    expect(`${response.status} ${await response.text()}`, response.url).not.toMatch(/^500|went wrong|-32603/);

  const { agent } = await newDesk({ agent: { riskTier: 1 } });
  const [step] = chainOf(agent).steps;
  for (const change of [
    { capability: odd },
    { instruction: odd },
    { constraints: { fallbackOrder: [odd] } },
    { inputs: { [odd]: { from: 'input', path: odd } } },
  ]) {
    const input = { orderId: 'ORD-1', amount: 1 };
    const plan = { steps: [{ ...step, ...change }] };
    const { status, body } = await box.admin.rest('POST', '/runs', {
      request: odd,
      caseKey: odd,
      input,
      plan,
    });
    if (status !== 400) await box.settled(body.id);
  }
  expect(logged.mock.calls).toEqual([]);
});

test('a caller may send five seconds’ worth at once, and then keeps to the rate', () => {
  const admits = rateLimiter(10);
  const admitted = (id, now) => Array.from({ length: 100 }).filter(() => admits(id, now)).length;
  expect([admitted('a', 0), admitted('b', 0), admitted('a', 1000), admitted('a', 60_000)]).toEqual([
    50, 50, 10, 50,
  ]);
});

test('a caller past the rate gets 429 at each door, and others are served', async () => {
  const hasty = await box.person(['admin']);
  // An allowance that was used up far in the future stays used up, however slowly this runs.
  rateLimit(box.platform).admits(hasty.id, 1e12);
  const get = (path) => fetch(box.url + path, { headers: hasty.headers });
  for (const sent of [
    get('/api/v1/runs'),
    get('/api/v1/agents'),
    get('/api/v1/evidence/key'),
    post('/api/a2a', '{}', hasty.headers),
  ]) {
    expect((await sent).headers.get('retry-after')).toBe('1');
    expect(await answer(sent)).toMatchObject([429, { code: 'TOO_MANY_REQUESTS' }]);
  }
  expect((await box.admin.rest('GET', '/runs')).status).toBe(200);
});

test(
  'no field of any procedure or download can be made to fail the server',
  { timeout: 600_000 },
  async () => {
    const origin = await serve((_, response) => response.writeHead(404).end());
    const desk = await newDesk();
    const { runId, id: reviewId } = await desk.refund();
    const spare = await desk.refund();
    const { headers } = await desk.person(['admin', 'lead', 'reviewer', 'auditor']);
    // Real ids and fitting samples take a call past its first checks.
    const idFor = (name) =>
      ({ agents: desk.agent.id, runs: spare.runId, reviews: reviewId, evidence: runId })[
        name.split('.')[0]
      ] ?? desk.teamId;
    const sampleFor = (name) =>
      ({
        'access.createPerson': { email: 'someone@example.com' },
        'access.invite': { email: 'other@example.com' },
        'access.changePerson': { id: desk.lead.id },
        'agents.register': { card: { name: 'Odd', url: origin } },
        'agents.inspect': { card: { name: 'Odd', url: origin } },
        'models.addUpstream': { name: 'Odd', kind: 'compatible', baseUrl: origin },
      })[name];

    const calls = Object.entries(appRouter._def.procedures).flatMap(([name, { _def }]) =>
      _def.inputs.flatMap((input) =>
        hostileInputs(schemaOf(input), { id: idFor(name), origin, sample: sampleFor(name) }).map(
          ({ field, value }) => ({
            what: `${name} ${field} ${JSON.stringify(value).slice(0, 200)}`,
            send: () =>
              _def.type === 'query'
                ? fetch(`${box.url}/api/trpc/${name}?input=${encodeURIComponent(JSON.stringify(value))}`, {
                    headers,
                  })
                : post(`/api/trpc/${name}`, jsonOf(value), headers),
          }),
        ),
      ),
    );
    for (const { path, input } of DOWNLOADS.filter((route) => route.input))
      for (const { field, value } of hostileInputs(schemaOf(input), { id: runId, origin })) {
        const filled = path.replace(/\{(\w+)\}/g, (_, key) =>
          encodeURIComponent(`${value[key]}`.toWellFormed()),
        );
        calls.push({
          what: `${path} ${field} ${JSON.stringify(value).slice(0, 200)}`,
          send: () => fetch(`${box.url}/api/v1${filled}?${new URLSearchParams(value)}`, { headers }),
        });
      }

    const length = Math.min(SENT, calls.length);
    const [chosen] = fc.sample(fc.subarray(calls, { minLength: length, maxLength: length }), {
      seed: 1,
      numRuns: 1,
    });
    const failed = [];
    const statuses = new Set();
    for (const { what, send } of chosen) {
      const response = await send();
      const ended = await response.arrayBuffer().catch(() => null);
      statuses.add(response.status);
      if (response.status === 500 || !ended) failed.push(what);
    }
    expect(failed).toEqual([]);
    expect([...statuses]).toEqual(expect.arrayContaining([200, 400]));
  },
);
