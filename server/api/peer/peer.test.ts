import { randomUUID } from 'node:crypto';
import { SendMessageRequest, Task } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { registerTestAgent } from '../../testing/agents';
import { useSignalbox } from '../../testing/signalbox';

const box = useSignalbox();
let agent;
beforeAll(async () => {
  agent = await registerTestAgent(box.admin.rest, {
    name: 'Weather',
    skills: [
      { id: 'forecast', name: 'Weather forecast', description: 'Gives the weather forecast for a city.' },
    ],
    handler: ({ continues, text }) =>
      continues ? `Sunny in ${text}` : { state: 'input-required', text: 'Which city?' },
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

test('a call needs a key', async () => {
  expect((await legacy('message/send', legacyMessage('Hello'), {})).status).toBe(401);
});
