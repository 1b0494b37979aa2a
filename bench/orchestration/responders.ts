import { randomUUID } from 'node:crypto';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { responderCard } from '../support/responder-card';

/** Serves minimal A2A 1.0 agents that answer after `delayMs`, and prints their origin. /NAME/card is an agent's card. */
export function serveResponders(delayMs = 0): void {
  const origin = (): string => `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  async function answer(request: IncomingMessage): Promise<object> {
    const name = request.url?.split('/')[1] ?? '';
    if (request.method === 'GET') return responderCard(name, origin());
    const { id } = (await json(request)) as { id: unknown };
    if (delayMs > 0) await sleep(delayMs);
    const message = { messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ text: `${name} is done` }] };
    return { jsonrpc: '2.0', id, result: { message } };
  }
  const server = createServer((request, response) => {
    void answer(request).then((body) =>
      response.setHeader('content-type', 'application/json').end(JSON.stringify(body)),
    );
  });
  server.keepAliveTimeout = 120_000;
  server.listen(0, '127.0.0.1', () => console.log(origin()));
}
