import { randomUUID } from 'node:crypto';
import { SendMessageRequest, StreamResponse, Task } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { afterAll, beforeAll, expect, test } from 'vitest';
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
  expect((await legacy('message/send', sent)).error.code).toBe(-32005);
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
