import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { SIGNALBOX_EXTENSION } from '../../server/a2a/extension';
import { listTools } from '../../server/tools/read';
import { install, restOf } from '../support/installation';
import { responderCard } from '../support/responder-card';

export const ECHO = 'echo.echo';
export const READ = 'files.read_text_file';

/** An agent that never answers, so that its step stays open. It hands over the token that it is sent. */
async function startIdleAgent(): Promise<{ cardUrl: string; token: Promise<string> }> {
  let give = (_token: string): void => {};
  const token = new Promise<string>((resolve) => (give = resolve));
  const server = createServer((request, response) => {
    if (request.method === 'GET') return void response.end(JSON.stringify(responderCard('idle', origin)));
    void json(request).then((body) => {
      const { params } = body as { params: { message: { metadata: Record<string, { token: string }> } } };
      give(params.message.metadata[SIGNALBOX_EXTENSION]?.token ?? '');
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { cardUrl: `${origin}/idle/.well-known/agent-card.json`, token };
}

/** Signalbox in a process of its own, with an agent in mid-step. It prints its address, its key and the step's token. */
export async function host(upstream: string, toolsFile: string): Promise<void> {
  const installation = await install({ SIGNALBOX_TOOLS_FILE: toolsFile });
  const rest = restOf(installation);
  const agent = await startIdleAgent();
  const terms = { riskTier: 1, idempotent: true, costUsd: 0 };
  const { id: agentId } = await rest('POST', '/agents', {
    cardUrl: agent.cardUrl,
    timeoutMs: 600_000,
    ...terms,
  });
  await rest('POST', '/tools/servers', { key: 'echo', url: upstream });
  for (const { id, key, heldDigest } of await listTools(installation.admin)) {
    if (key !== ECHO && key !== READ) continue;
    await rest('POST', `/tools/${id}/accept`, { digest: heldDigest, ...terms });
    await rest('POST', '/tools/entitlements', { tool: key, agentId });
  }
  const { id } = await rest('POST', '/runs', {
    request: 'Wait',
    plan: { steps: [{ id: 'wait', capability: 'idle' }] },
  });
  console.log(installation.url, installation.key, await agent.token, id);
  await once(process, 'SIGTERM');
  await rest('POST', `/runs/${id}/cancel`, {});
  await installation.remove();
  process.exit();
}
