import { expect, onTestFinished, test } from 'vitest';
import { sendMessage } from '../a2a/client';
import { registerTestAgent } from '../testing/agents';
import { useSignalbox } from '../testing/signalbox';
import { authorizeEndpoint } from './credentials';
import { pickInstance } from './pick-instance';
import { registryView } from './view';

const box = useSignalbox();

test('usable', async () => {
  const agent = await registerTestAgent(
    box.admin.rest,
    { skills: [{ id: 'echo', input: { type: 'object', properties: { a: {} } } }] },
    { credential: { kind: 'bearer', token: 'x' } },
  );
  onTestFinished(agent.stop);
  const registry = await registryView(box.platform);
  const endpoint = await authorizeEndpoint(
    box.platform,
    pickInstance(registry, registry.byKey.get('echo')[0], []),
  );
  const reply = await sendMessage(
    box.platform,
    endpoint,
    { messageId: 'm', skillId: 'echo', text: 'Hi', data: { a: 1 }, blocking: true },
    AbortSignal.timeout(9000),
  );
  expect(reply.text).toBe('Hi');
  expect(agent.calls[0].headers.authorization).toBe('Bearer x');
  expect((await box.admin.rest('GET', '/openapi.json')).status).toBe(200);
});
