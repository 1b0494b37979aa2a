import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json, text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { Server, createMcpHandler } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { SIGNALBOX_EXTENSION } from '../../server/a2a/extension';
import { refundSchema, type Refund } from '../review/shop';
import { responderCard } from '../support/responder-card';

export const ADDRESS = 'ann@example.com';
export const GARBLED = 'garbled';

/** What reached the far side of each boundary. Nothing here takes Signalbox's word for it. */
export interface Seen {
  tools: (Refund & { name: string; at: number })[];
  /** `sourced` when the agent was told that the work rests on a source. */
  drafts: { sourced: boolean; at: number }[];
  prompts: { body: string; throttled: boolean; at: number }[];
}

export interface Fixtures {
  seen: Seen;
  /** May be changed at any time. */
  faults: { toolMs: number; throttleEvery: number };
  urls: Record<'card' | 'tools' | 'model', string>;
  close(): void;
}

const callSchema = z.object({
  id: z.unknown(),
  params: z.object({
    message: z.object({
      parts: z.array(z.object({ data: refundSchema.optional() })),
      metadata: z.object({
        [SIGNALBOX_EXTENSION]: z.object({
          token: z.string(),
          gatewayUrl: z.string(),
          sources: z.unknown().optional(),
        }),
      }),
    }),
  }),
});

/** It asks a model about the customer, and makes do without an answer. */
async function draft(request: IncomingMessage, seen: Seen): Promise<object> {
  const { id, params } = callSchema.parse(await json(request));
  const order = refundSchema.parse(params.message.parts.find((part) => part.data)?.data);
  const { token, gatewayUrl, sources } = params.message.metadata[SIGNALBOX_EXTENSION];
  seen.drafts.push({ sourced: sources !== undefined, at: Date.now() });
  await fetch(`${gatewayUrl}/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: JSON.stringify({ model: 'writing', messages: [{ role: 'user', content: `Write to ${ADDRESS}.` }] }),
  }).then((reply) => reply.text(), String);
  const data = { letter: order.orderId.startsWith(GARBLED) ? 404 : 'Dear customer' };
  return {
    jsonrpc: '2.0',
    id,
    result: { message: { messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ data }] } },
  };
}

function ledger({ seen, faults }: Pick<Fixtures, 'seen' | 'faults'>): Server {
  const server = new Server({ name: 'ledger', version: '1' }, { capabilities: { tools: {} } });
  const properties = { orderId: { type: 'string' }, amount: { type: 'number' } };
  const inputSchema = { type: 'object' as const, properties, required: Object.keys(properties) };
  server.setRequestHandler('tools/list', () => ({
    tools: ['balance', 'pay', 'purge'].map((name) => ({ name, inputSchema })),
  }));
  server.setRequestHandler('tools/call', async ({ params }) => {
    seen.tools.push({ name: params.name, at: Date.now(), ...refundSchema.parse(params.arguments) });
    await setTimeout(faults.toolMs);
    return { content: [{ type: 'text', text: 'Done.' }] };
  });
  return server;
}

/** An agent, an MCP server and a model provider, on loopback. */
export async function startFixtures(): Promise<Fixtures> {
  const seen: Seen = { tools: [], drafts: [], prompts: [] };
  const faults = { toolMs: 0, throttleEvery: Infinity };
  const mcp = toNodeHandler(createMcpHandler(() => ledger({ seen, faults })));

  async function answer(request: IncomingMessage): Promise<[number, object]> {
    if (request.url === '/card') return [200, responderCard('draft', origin)];
    if (request.url === '/draft') return [200, await draft(request, seen)];
    if (request.method === 'GET') return [200, { data: [] }];
    const throttled = (seen.prompts.length + 1) % faults.throttleEvery === 0;
    const prompt = { body: '', throttled, at: Date.now() };
    seen.prompts.push(prompt);
    prompt.body = await text(request);
    const choices = [{ index: 0, message: { role: 'assistant', content: 'Hello.' }, finish_reason: 'stop' }];
    return throttled ? [429, {}] : [200, { choices, usage: { prompt_tokens: 20, completion_tokens: 10 } }];
  }
  const listener: RequestListener = (request, response) => {
    if (request.url === '/mcp') return void mcp(request, response);
    answer(request).then(
      ([status, body]) =>
        response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body)),
      () => response.writeHead(500).end(),
    );
  };
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const urls = { card: `${origin}/card`, tools: `${origin}/mcp`, model: `${origin}/v1` };
  return { seen, faults, urls, close: () => server.close().closeAllConnections() };
}
