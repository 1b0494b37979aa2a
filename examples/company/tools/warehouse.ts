import { toNodeHandler } from '@modelcontextprotocol/node';
import { McpServer, createMcpHandler, type CallToolResult } from '@modelcontextprotocol/server';
import type { RequestHandler } from 'express';
import { z } from 'zod';
import { DEVICES } from '../data/products';

const product = z.enum(DEVICES.map(({ name }) => name)).meta({ title: 'Product' });
const quantity = z.int().min(1).meta({ title: 'Quantity' });
const said = (text: string, isError = false): CallToolResult => ({
  isError,
  content: [{ type: 'text', text }],
});

export interface Warehouse {
  /** False serves `reserve_stock` as it was before its last change, so that there is a change to hold. */
  upToDate: boolean;
  handler: RequestHandler;
}

/** The warehouse's MCP server. Its stock starts afresh with the demo. */
export function openWarehouse(): Warehouse {
  const stock = new Map(DEVICES.map(({ name }, index) => [name, 40 + 85 * index]));

  function take(name: string, count: number, done: string): CallToolResult {
    const left = (stock.get(name) ?? 0) - count;
    if (left < 0) return said(`Only ${stock.get(name)} of ${name} are available.`, true);
    stock.set(name, left);
    return said(`${done} ${count} of ${name}. ${left} are available.`);
  }

  function serverOf(): McpServer {
    const server = new McpServer({ name: 'warehouse', version: '1.0.0' });
    server.registerTool(
      'stock_level',
      {
        title: 'Stock level',
        description: 'Says how many units of a device the warehouse has available.',
        inputSchema: z.object({ product }),
        outputSchema: z.object({ available: z.int() }),
        annotations: { readOnlyHint: true },
      },
      ({ product: name }) => ({
        ...said(`${stock.get(name)} of ${name} are available.`),
        structuredContent: { available: stock.get(name) },
      }),
    );
    const orderId = z.string().meta({ title: 'Order' });
    server.registerTool(
      'reserve_stock',
      {
        title: 'Reserve stock',
        description: `Sets units of a device aside${warehouse.upToDate ? ' for one order' : ''}.`,
        inputSchema: z.object({ product, quantity, ...(warehouse.upToDate && { orderId }) }),
        annotations: { destructiveHint: false, openWorldHint: false },
      },
      (args) => take(args.product, args.quantity, 'Reserved'),
    );
    server.registerTool(
      'write_off_stock',
      {
        title: 'Write off stock',
        description: 'Removes damaged or lost units from the books.',
        inputSchema: z.object({ product, quantity, reason: z.string().meta({ title: 'Reason' }) }),
      },
      (args) => take(args.product, args.quantity, 'Wrote off'),
    );
    server.registerTool(
      'low_stock',
      {
        title: 'Devices low in stock',
        description: 'Lists the devices of which fewer than a given number are available.',
        inputSchema: z.object({ below: z.int().min(1).meta({ title: 'Fewer than' }) }),
        annotations: { readOnlyHint: true },
      },
      ({ below }) =>
        said(
          [...stock].flatMap(([name, count]) => (count < below ? `${name}: ${count}` : [])).join('\n') ||
            'None.',
        ),
    );
    return server;
  }

  const serve = toNodeHandler(createMcpHandler(serverOf));
  const warehouse: Warehouse = { upToDate: true, handler: (request, response) => serve(request, response) };
  return warehouse;
}
