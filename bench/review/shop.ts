import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { SIGNALBOX_EXTENSION } from '../../server/a2a/extension';

export const refundSchema = z.object({ orderId: z.string(), amount: z.number() });
export type Refund = z.infer<typeof refundSchema>;

const callSchema = z.object({
  id: z.unknown(),
  params: z.object({
    message: z.object({
      parts: z.array(z.object({ data: refundSchema.optional() })),
      metadata: z.object({ [SIGNALBOX_EXTENSION]: z.object({ skillId: z.string() }) }),
    }),
  }),
});

export interface Shop {
  cardUrl: string;
  /** Every refund that reached the agent. */
  paid: Refund[];
  close(): void;
}

/** One A2A agent on loopback that looks up orders and refunds them. */
export async function openShop(): Promise<Shop> {
  const paid: Refund[] = [];
  const server = createServer((request, response) => {
    void answer(request).then((body) =>
      response.setHeader('content-type', 'application/json').end(JSON.stringify(body)),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  async function answer(request: IncomingMessage): Promise<object> {
    if (request.method === 'GET') {
      return {
        name: 'Shop',
        description: 'Orders and refunds',
        version: '1.0.0',
        capabilities: {},
        supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
        skills: ['lookup', 'refund'].map((id) => ({ id, name: id, description: `Order ${id}`, tags: [] })),
      };
    }
    const { id, params } = callSchema.parse(await json(request));
    const order = refundSchema.parse(params.message.parts.find((part) => part.data)?.data);
    if (params.message.metadata[SIGNALBOX_EXTENSION].skillId === 'refund') paid.push(order);
    const message = {
      messageId: randomUUID(),
      role: 'ROLE_AGENT',
      parts: [{ text: `${order.orderId} cost $${order.amount}.` }],
      metadata: {
        [SIGNALBOX_EXTENSION]: { sources: [{ id: 'terms', title: 'Terms of sale', date: '2020-01-01' }] },
      },
    };
    return { jsonrpc: '2.0', id, result: { message } };
  }
  return { cardUrl: `${url}/card`, paid, close: () => server.close().closeAllConnections() };
}
