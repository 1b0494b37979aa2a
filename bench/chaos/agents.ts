import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { responderCard } from '../support/responder-card';

const callSchema = z.object({
  id: z.unknown(),
  params: z.object({
    message: z.object({ messageId: z.string(), parts: z.array(z.object({ text: z.string() })) }),
  }),
});

/** A call as the agent saw it. `request` is the first line of its text, which names the run. */
export interface SideEffect {
  agent: string;
  request: string;
  messageId: string;
  at: number;
}

/** Agents that take a while and count what they are sent. None of them recognises a repeated call. */
export async function startCountingAgents(
  delayMs: () => number,
): Promise<{ origin: string; effects: SideEffect[]; stop(): void }> {
  const effects: SideEffect[] = [];
  async function answer(request: IncomingMessage): Promise<object> {
    const agent = request.url?.split('/')[1] ?? '';
    if (request.method === 'GET') return responderCard(agent, origin);
    const { id, params } = callSchema.parse(await json(request));
    const { messageId, parts } = params.message;
    effects.push({ agent, messageId, request: parts[0]?.text.split('\n')[0] ?? '', at: Date.now() });
    await sleep(delayMs());
    return {
      jsonrpc: '2.0',
      id,
      result: { message: { messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ text: 'done' }] } },
    };
  }
  const server = createServer((request, response) => {
    answer(request).then(
      (body) => response.setHeader('content-type', 'application/json').end(JSON.stringify(body)),
      () => response.destroy(),
    );
  });
  server.keepAliveTimeout = 600_000;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, effects, stop: () => server.close().closeAllConnections() };
}
