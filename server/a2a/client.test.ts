import { afterAll, describe, expect, test, vi } from 'vitest';
import { barrier, startAgent } from '../testing/agents';
import { bareOutboundPlatform, serve } from '../testing/loopback';
import { cancelTask, getTask, sendMessage } from './client';
import { SIGNALBOX_EXTENSION } from './extension';

// The SDK logs each push that it sends.
for (const level of ['info', 'warn', 'error']) vi.spyOn(console, level).mockImplementation(() => {});

const platform = bareOutboundPlatform();
const message = { messageId: 'm-1', skillId: 'echo', text: 'Hello', data: null, blocking: true };
const signal = () => AbortSignal.timeout(30_000);
const endpointAt = (url, more = {}) => ({ url, transport: 'JSONRPC', protocolVersion: '1.0', ...more });

const WIRES = [
  ['0.2', 'JSONRPC'],
  ['0.3', 'JSONRPC'],
  ['0.3', 'HTTP+JSON'],
  ['1.0', 'JSONRPC'],
  ['1.0', 'HTTP+JSON'],
];

describe.each(WIRES)('A2A %s over %s', async (protocol, transport) => {
  const agent = await startAgent({ protocol, transport, streaming: true, push: true });
  afterAll(() => agent.stop());
  const endpoint = endpointAt(agent.url, {
    transport,
    protocolVersion: protocol,
    streaming: true,
    push: true,
  });
  const send = (more = {}) => sendMessage(platform, endpoint, { ...message, ...more }, signal());

  test('carries text, data and the skill out, and a bare message with its report back', async () => {
    const report = {
      costUsd: 0.02,
      status: 'partial',
      confidence: 0.5,
      sources: [{ id: 'kb-1', date: '2026-01-02' }],
    };
    agent.handler = () => ({ text: 'Hi', data: { data: { total: 3 } }, report });
    expect(await send({ data: { order: 7 } })).toMatchObject({
      state: 'completed',
      text: 'Hi',
      data: { data: { total: 3 } },
      report,
    });
    expect(agent.calls.at(-1)).toMatchObject({ ...message, data: { order: 7 } });
  });

  test('follows a task that is under way', async () => {
    const held = barrier();
    agent.handler = () => ({
      working: held.wait().then(() => ({ text: 'Finished', report: { costUsd: 1 } })),
    });
    const { state, taskId } = await send({ blocking: false });
    expect(state).toBe('working');
    held.release();
    await expect
      .poll(() => getTask(platform, endpoint, taskId, signal()))
      .toMatchObject({ state: 'completed', text: 'Finished', report: { costUsd: 1 } });
  });

  test('continues a task that asked for input', async () => {
    agent.handler = (call) =>
      call.continues ? `Order ${call.text}` : { state: 'input-required', text: 'Which?' };
    const { taskId, contextId, ...asked } = await send();
    expect(asked).toMatchObject({ state: 'input_required', text: 'Which?' });
    expect(await send({ messageId: 'm-2', taskId, contextId, text: '7' })).toMatchObject({
      state: 'completed',
      text: 'Order 7',
    });
  });

  test('streams progress when asked', async () => {
    const seen = barrier();
    const working = async (progress) => {
      progress('Halfway');
      await seen.wait();
      return { text: 'Finished', data: { total: 1 } };
    };
    agent.handler = () => ({ working });
    const updates = [];
    const onProgress = (update) => updates.push(update) === 2 && seen.release();
    const { taskId, ...reply } = await send({ onProgress });
    expect(updates).toMatchObject(['', 'Halfway'].map((text) => ({ state: 'working', taskId, text })));
    expect(reply).toMatchObject({ state: 'completed', text: 'Finished', data: { total: 1 } });
  });

  test('cancels a task, and has the agent push its updates', async () => {
    const tokens = [];
    const url = await serve((request, response) => {
      tokens.push(request.headers['x-a2a-notification-token']);
      response.end();
    });
    agent.handler = () => ({ working: barrier().wait() });
    const { taskId } = await send({ blocking: false, push: { url, token: 'secret' } });
    expect((await cancelTask(platform, endpoint, taskId, signal())).state).toBe('canceled');
    expect(agent.cancels).toEqual([taskId]);
    await expect.poll(() => tokens.slice(0, 2)).toEqual(['secret', 'secret']);
  });

  test('carries files both ways, and metadata out', async () => {
    const files = [
      { mediaType: 'text/csv', base64: btoa('a,b') },
      { mediaType: 'application/pdf', url: 'https://files.example/a.pdf' },
    ];
    agent.handler = (call) => ({ files: call.files });
    const reply = await send({
      files: files.map((file) => ({ ...file, name: 'a' })),
      metadata: { summary: 'So far' },
    });
    expect(reply.files).toMatchObject(files);
    expect(agent.calls.at(-1).metadata).toEqual({ summary: 'So far', skillId: 'echo' });
  });

  test('reads a failed task, and refuses an unknown one', async () => {
    agent.handler = () => Promise.reject(new Error('Out of paper'));
    expect(await send()).toMatchObject({ state: 'failed', text: 'Out of paper' });
    await expect(getTask(platform, endpoint, 'none', signal())).rejects.toMatchObject({
      code: 'agent_error',
    });
  });
});

const sendTo = async (handler, more = {}) =>
  sendMessage(platform, endpointAt(await serve(handler), more), message, signal());
const json =
  (body, status = 200, headers = {}) =>
  (_request, response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
const events = (list) => list.map((result) => `data: ${JSON.stringify({ result })}\r\n\r\n`).join('');
const SSE = { 'content-type': 'text/event-stream; charset=utf-8' };

describe('servers that stray', () => {
  test('a 1.0 card with replies in 0.3 shapes', async () => {
    const result = {
      kind: 'task',
      id: 't',
      status: { state: 'completed' },
      artifacts: [{ parts: [{ kind: 'text', text: 'Yes' }] }],
    };
    expect(await sendTo(json({ result }))).toMatchObject({ state: 'completed', text: 'Yes' });
  });

  test('a 1.0 card on a server that knows only the 0.3 methods, which is remembered', async () => {
    const methods = [];
    const url = await serve((request, response, body) => {
      const { method } = JSON.parse(body);
      methods.push(method);
      const reply =
        method === 'message/send' ? { result: { parts: [{ text: 'Old' }] } } : { error: { code: -32601 } };
      json(reply)(request, response);
    });
    for (let count = 0; count < 2; count++)
      expect((await sendMessage(platform, endpointAt(url), message, signal())).text).toBe('Old');
    expect(methods).toEqual(['SendMessage', 'message/send', 'message/send']);
  });

  const chunk = (text, append) => ({ taskId: 't', append, artifact: { artifactId: 'a', parts: [{ text }] } });
  const metadata = { [SIGNALBOX_EXTENSION]: { costUsd: 2 } };
  test.each([
    [
      '0.3',
      [
        { kind: 'task', id: 't', status: { state: 'submitted' } },
        { kind: 'artifact-update', ...chunk('Hel', false) },
        { kind: 'artifact-update', ...chunk('lo', true) },
        { kind: 'status-update', taskId: 't', status: { state: 'completed' }, metadata },
      ],
    ],
    [
      '1.0',
      [
        { task: { id: 't', status: { state: 'TASK_STATE_WORKING' } } },
        { artifactUpdate: chunk('Hel', false) },
        { artifactUpdate: chunk('lo', true) },
        { statusUpdate: { taskId: 't', status: { state: 'TASK_STATE_COMPLETED' }, metadata } },
      ],
    ],
  ])('an event stream in %s shapes that is never closed', async (_shape, list) => {
    const reply = await sendTo((_request, response) => response.writeHead(200, SSE).write(events(list)));
    expect(reply).toMatchObject({ state: 'completed', taskId: 't', text: 'Hello', report: { costUsd: 2 } });
  });

  test('a card that promises streaming on a server that refuses it', async () => {
    const url = await serve((request, response, body) =>
      json(
        body.includes('Streaming') ? { error: { code: -32004 } } : { result: { parts: [{ text: 'Plain' }] } },
      )(request, response),
    );
    const outgoing = { ...message, onProgress() {} };
    expect((await sendMessage(platform, endpointAt(url, { streaming: true }), outgoing, signal())).text).toBe(
      'Plain',
    );
  });

  test('a continued task whose stream opens with its old state', async () => {
    const list = [
      { id: 't', status: { state: 'input-required' } },
      { taskId: 't', status: { state: 'completed' } },
    ];
    const url = await serve((_request, response) => response.writeHead(200, SSE).write(events(list)));
    expect((await sendMessage(platform, endpointAt(url), { ...message, taskId: 't' }, signal())).state).toBe(
      'completed',
    );
  });

  test('an endless stream is cut at the limit', async () => {
    const more = events([
      { id: 't', status: { state: 'working' }, metadata: { padding: 'x'.repeat(50_000) } },
    ]);
    const endless = (response) => response.write(more, (error) => error ?? endless(response));
    await expect(sendTo((_request, response) => endless(response.writeHead(200, SSE)))).rejects.toMatchObject(
      { code: 'bad_reply' },
    );
  });

  test('a stream that breaks leaves a task to ask after', async () => {
    const reply = await sendTo((_request, response) =>
      response
        .writeHead(200, SSE)
        .write(events([{ id: 't', status: { state: 'working' } }]), () => response.destroy()),
    );
    expect(reply).toMatchObject({ state: 'working', taskId: 't' });
  });

  test('an unreadable report does not lose the answer', async () => {
    const said = { costUsd: -1, confidence: 0.9, sources: [{ id: 'a' }, 7] };
    const reply = await sendTo(
      json({ result: { parts: [{ text: 'Ok' }], metadata: { [SIGNALBOX_EXTENSION]: said } } }),
    );
    expect(reply.report).toEqual({ confidence: 0.9, sources: [{ id: 'a' }] });
  });
});

describe('failures', () => {
  test.each([
    ['a 429', json({}, 429, { 'retry-after': '7' }), { code: 'agent_throttled', retryAfterMs: 7000 }],
    ['a 401', json({}, 401), { code: 'auth_required' }],
    ['a 500', json({}, 500), { code: 'agent_error' }],
    [
      'an RPC error',
      json({ error: { code: -32603, message: 'Boom' } }),
      { code: 'agent_error', message: /Boom/ },
    ],
    ['refused parameters', json({ error: { code: -32602 } }), { code: 'invalid_arguments' }],
    ['an empty result', json({ result: {} }), { code: 'bad_reply' }],
    [
      'data nested without end',
      (_request, response) => response.end(`{"parts":[{"data":${'['.repeat(9000)}${']'.repeat(9000)}}]}`),
      { code: 'bad_reply' },
    ],
    ['a web page', (_request, response) => response.end('<html>'), { code: 'bad_reply' }],
    [
      'an empty stream',
      (_request, response) => response.writeHead(200, SSE).end(': hi\n\n'),
      { code: 'bad_reply' },
    ],
    ['a reply over the limit', (_request, response) => response.end('x'.repeat(5e6)), { code: 'bad_reply' }],
    ['a dropped connection', (_request, response) => response.destroy(), { code: 'agent_unreachable' }],
  ])('%s counts as sent', async (_name, handler, { message: text = /./, ...expected }) => {
    await expect(sendTo(handler)).rejects.toMatchObject({
      ...expected,
      message: expect.stringMatching(text),
      sent: true,
    });
  });

  test('a closed port counts as not sent', async () => {
    const agent = await startAgent();
    await agent.stop();
    await expect(sendMessage(platform, endpointAt(agent.url), message, signal())).rejects.toMatchObject({
      code: 'agent_unreachable',
      sent: false,
    });
  });

  test('an abort is a time-out', async () => {
    const controller = new AbortController();
    const url = await serve(() => controller.abort());
    await expect(sendMessage(platform, endpointAt(url), message, controller.signal)).rejects.toMatchObject({
      code: 'agent_timeout',
      sent: true,
    });
  });
});
