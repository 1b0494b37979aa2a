import { randomUUID } from 'node:crypto';
import { SendMessageRequest, StreamResponse, Task } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { mcpClient } from '../../testing/tools';
import { TEST_KEY } from '../../testing/rest';
import { registerTestAgent } from '../../testing/agents';
import { useSignalbox } from '../../testing/signalbox';

const box = useSignalbox();
let agent, files;
beforeAll(async () => {
  agent = await registerTestAgent(box.admin.rest, {
    name: 'Weather',
    skills: [
      { id: 'forecast', name: 'Weather forecast', description: 'Gives the weather forecast for a city.' },
    ],
    handler({ continues, text, files: given }) {
      files = given;
      if (text === 'Bergen')
        return {
          text: 'Rain',
          data: { millimetres: 12 },
          files: [
            { name: 'radar.txt', mediaType: 'text/plain', base64: btoa('clouds') },
            { name: 'map.png', mediaType: 'image/png', url: 'https://maps.invalid/bergen.png' },
          ],
        };
      return continues ? `Sunny in ${text}` : { state: 'input-required', text: 'Which city?' };
    },
  });
});
afterAll(() => agent.stop());

async function legacy(method, params, headers = box.admin.headers) {
  const card = await (await fetch(`${box.url}/.well-known/agent-card.json`)).json();
  const response = await fetch(card.url, {
    method: 'POST',
    headers: { ...headers, 'content-type': 'application/json' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
  });
  return { status: response.status, ...(await response.json()) };
}
const legacyMessage = (text) => ({
  message: { kind: 'message', messageId: randomUUID(), role: 'user', parts: [{ kind: 'text', text }] },
  configuration: { blocking: true },
});

test('the official 1.0 client reads the card, starts a run and answers its question', async () => {
  const client = await new ClientFactory().createFromUrl(box.url);
  const send = async (text, taskId = undefined) => {
    const message = { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text }], taskId };
    const task = await client.sendMessage(SendMessageRequest.fromJSON({ message }), {
      serviceParameters: box.admin.headers,
    });
    return Task.toJSON(task);
  };
  const asking = await send('What is the weather forecast?');
  expect(asking.status).toMatchObject({
    state: 'TASK_STATE_INPUT_REQUIRED',
    message: { parts: [{ text: 'Which city?' }] },
  });
  expect(await send('Oslo', asking.id)).toMatchObject({
    status: { state: 'TASK_STATE_COMPLETED' },
    artifacts: [{ parts: [{ text: 'Sunny in Oslo' }] }],
  });
});

test('a 0.3 client starts, reads and cancels a run, which is nobody else’s', async () => {
  const { result } = await legacy('message/send', legacyMessage('What is the weather forecast?'));
  expect(result).toMatchObject({ kind: 'task', status: { state: 'input-required' } });
  const { id } = result;
  const stranger = await box.person(['requester']);
  expect((await legacy('tasks/get', { id }, stranger.headers)).error.code).toBe(-32001);
  expect((await legacy('tasks/cancel', { id })).result.status.state).toBe('canceled');
  expect((await legacy('tasks/cancel', { id })).error.code).toBe(-32002);
});

test('a 1.0 stream carries the explain log, closes at a question, and goes on with the reply', async () => {
  const client = await new ClientFactory().createFromUrl(box.url);
  const stream = async (text, taskId = undefined) => {
    const message = { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text }], taskId };
    const events = [];
    const options = { serviceParameters: box.admin.headers };
    for await (const event of client.sendMessageStream(SendMessageRequest.fromJSON({ message }), options))
      events.push(StreamResponse.toJSON(event));
    return events;
  };
  const asking = await stream('What is the weather forecast?');
  const said = asking.slice(1).map(({ statusUpdate }) => statusUpdate.status.message.parts[0].text);
  expect(said.slice(0, -1).join()).toContain('Weather');
  expect(said.at(-1)).toBe('Which city?');
  expect(asking.at(-1).statusUpdate.status.state).toBe('TASK_STATE_INPUT_REQUIRED');
  expect((await stream('Oslo', asking[0].task.id)).slice(-2)).toMatchObject([
    { artifactUpdate: { artifact: { parts: [{ text: 'Sunny in Oslo' }] } } },
    { statusUpdate: { status: { state: 'TASK_STATE_COMPLETED' } } },
  ]);
});

test('a 0.3 client resubscribes, and is told of the end', async () => {
  const { id } = (await legacy('message/send', legacyMessage('What is the weather forecast?'))).result;
  const response = await fetch(`${box.url}/api/a2a`, {
    method: 'POST',
    headers: { ...box.admin.headers, 'content-type': 'application/json' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tasks/resubscribe', params: { id } }),
  });
  await legacy('tasks/cancel', { id });
  const events = [...(await response.text()).matchAll(/^data: (.*)/gm)].map(
    ([, data]) => JSON.parse(data).result,
  );
  expect(events[0]).toMatchObject({ kind: 'task', id, status: { state: 'input-required' } });
  expect(events.at(-1)).toMatchObject({ kind: 'status-update', final: true, status: { state: 'canceled' } });
});

test('a message in a known context continues its case, once however often it is sent', async () => {
  const { headers } = await box.person(['requester']);
  const { contextId } = (await legacy('message/send', legacyMessage('Knit a scarf'), headers)).result;
  const next = legacyMessage('Bake a cake');
  next.message.contextId = contextId;
  const { result } = await legacy('message/send', next, headers);
  expect(result.contextId).toBe(contextId);
  expect((await legacy('message/send', next, headers)).result.id).toBe(result.id);
  const listed = await legacy('ListTasks', { pageSize: 1 }, { ...headers, 'a2a-version': '1.0' });
  expect(listed.result).toMatchObject({ tasks: [{ id: result.id }], totalSize: 2 });
});

test('a file reaches the agent, and a reused message id with other content is a new task', async () => {
  const sent = legacyMessage('What is the weather forecast?');
  const { id } = (await legacy('message/send', sent)).result;
  const file = { name: 'map.txt', mimeType: 'text/plain', bytes: btoa('fjords') };
  sent.message.parts.push({ kind: 'file', file });
  expect((await legacy('message/send', sent)).result.id).not.toBe(id);
  expect(files).toMatchObject([{ name: 'map.txt', base64: file.bytes }]);
  sent.message.parts.shift();
  expect((await legacy('message/send', sent)).result).toMatchObject({
    kind: 'message',
    parts: [{ text: expect.stringContaining('Nothing was started') }],
  });
});

test('an answer has its words, data and files as parts', async () => {
  const { id } = (await legacy('message/send', legacyMessage('What is the weather forecast?'))).result;
  const reply = legacyMessage('Bergen');
  reply.message.taskId = id;
  expect((await legacy('message/send', reply)).result.artifacts[0].parts).toMatchObject([
    { kind: 'text', text: 'Rain' },
    { kind: 'data', data: { millimetres: 12 } },
    { kind: 'file', file: { name: 'radar.txt', mimeType: 'text/plain', bytes: btoa('clouds') } },
    { kind: 'file', file: { name: 'map.png', uri: 'https://maps.invalid/bergen.png' } },
  ]);
  expect((await box.admin.rest('GET', `/runs/${id}`)).body.results).toMatchObject([
    { data: { millimetres: 12 } },
  ]);
});

test('a context that the client names is kept, is one case, and is not another caller’s', async () => {
  const [one, other] = [await box.person(['requester']), await box.person(['requester'])];
  async function send({ headers }, contextId, text) {
    const { message, configuration } = legacyMessage(text);
    const params = { message: { ...message, contextId }, configuration };
    const { result } = await legacy('message/send', params, headers);
    expect(result.contextId).toBe(contextId);
    const { caseId } = await box.platform.db.run.findUnique({ where: { id: result.id } });
    return { id: result.id, caseId, again: () => legacy('message/send', params, headers) };
  }
  const waiting = await send(one, 'ticket 7', 'What is the weather forecast?');
  const second = await send(one, 'ticket 7', 'Knit a scarf');
  expect(second.caseId).toBe(waiting.caseId);
  expect((await waiting.again()).result.id).toBe(waiting.id);
  expect((await send(other, 'ticket 7', 'Knit a scarf')).caseId).not.toBe(waiting.caseId);
  expect((await send(other, waiting.caseId, 'Knit a scarf')).caseId).not.toBe(waiting.caseId);
  const listed = await legacy(
    'ListTasks',
    { contextId: 'ticket 7' },
    { ...one.headers, 'a2a-version': '1.0' },
  );
  expect(listed.result.tasks).toMatchObject([{ id: second.id, contextId: 'ticket 7' }, { id: waiting.id }]);
});

test('words alone answer a question that needs one field', async () => {
  const tides = await registerTestAgent(box.admin.rest, {
    name: 'Tides',
    skills: [
      {
        id: 'tides',
        name: 'Tide table',
        description: 'Gives the tide table of a harbour.',
        input: { type: 'object', properties: { harbour: { type: 'string' } }, required: ['harbour'] },
      },
    ],
    handler: ({ data }) => `High water at ${data.harbour}`,
  });
  onTestFinished(() => tides.stop());
  const { result } = await legacy('message/send', legacyMessage('Give the tide table'));
  expect(result.status.message.parts[1].data).toMatchObject({ required: ['harbour'] });
  const reply = legacyMessage('Narvik');
  reply.message.taskId = result.id;
  expect((await legacy('message/send', reply)).result.artifacts[0].parts[0].text).toBe(
    'High water at Narvik',
  );
});

test('a 1.0 client gets a card with none of the fields of 0.3', async () => {
  const card = async (base, headers = {}) =>
    (await fetch(`${box.url}${base}/.well-known/agent-card.json`, { headers })).json();
  const pure = await card('', { 'a2a-version': '1.0' });
  expect(pure).not.toHaveProperty('url');
  expect(await card('/api/a2a/1.0')).toEqual(pure);
  expect(await card('')).toMatchObject({ ...pure, url: `${box.url}/api/a2a` });
});

test('a caller’s mistakes get JSON-RPC errors, and nothing is printed', async () => {
  const printed = vi.spyOn(console, 'error');
  const speaking = (version) => ({ ...box.admin.headers, 'a2a-version': version });
  expect((await legacy('GetTask', { id: 'none' }, speaking('9.0'))).error.code).toBe(-32009);
  expect((await legacy('SubscribeToTask', { id: 'none' }, speaking('1.0'))).error.code).toBe(-32001);
  const headers = { ...box.admin.headers, 'content-type': 'application/json' };
  const broken = await fetch(`${box.url}/api/a2a`, { method: 'POST', headers, body: '{' });
  expect((await broken.json()).error.code).toBe(-32700);
  expect(printed).not.toHaveBeenCalled();
  printed.mockRestore();
});

test('an assistant finds an agent, starts a run and answers it over MCP', async () => {
  const client = await mcpClient(`${box.url}/mcp`, TEST_KEY);
  const call = async (name, args) =>
    (await client.callTool({ name: `signalbox.${name}`, arguments: args })).structuredContent;
  const request = 'What is the weather forecast?';
  expect((await call('search_agents', { query: request })).items).toMatchObject([{ skillId: 'forecast' }]);
  const { id, questions } = await call('start_run', { request, idempotencyKey: 'once' });
  expect(questions).toMatchObject([{ text: 'Which city?' }]);
  expect((await call('start_run', { request, idempotencyKey: 'once' })).id).toBe(id);
  await call('reply_to_run', { id, text: 'Rome' });
  await expect.poll(async () => (await call('get_run', { id, waitSeconds: 5 })).answer).toBe('Sunny in Rome');
  await client.close();
});

test('a call needs a key', async () => {
  expect((await legacy('message/send', legacyMessage('Hello'), {})).status).toBe(401);
});
