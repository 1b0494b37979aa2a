import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { NodeStreamableHTTPServerTransport, toNodeHandler } from '@modelcontextprotocol/node';
import { Server, createMcpHandler } from '@modelcontextprotocol/server';

export const said = (text, more = {}) => ({ content: [{ type: 'text', text }], ...more });
export const textOf = ({ content }) => content.map(({ text }) => text).join('\n');
export const statusOf = ({ _meta }) => _meta['signalbox/reason'] ?? _meta['signalbox/status'];

/**
 * A real MCP server on loopback. `tools` maps a name to its definition and a `run`, and may be changed at any
 * time. With `sessions` it is an older server, whose sessions `forget()` drops as a restart would.
 */
export async function startToolServer(tools, { sessions = false, token = undefined } = {}) {
  const calls = [];
  function serverOf() {
    const server = new Server({ name: 'test', version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', () => ({
      tools: Object.entries(tools).map(([name, { run, ...definition }]) => ({
        name,
        inputSchema: { type: 'object' },
        ...definition,
      })),
    }));
    server.setRequestHandler('tools/call', async ({ params: { name, arguments: args, _meta } }) => {
      calls.push({ name, args, meta: _meta });
      return (await tools[name].run?.(args)) ?? said(`Did ${name}.`);
    });
    return server;
  }
  const open = new Map();
  async function withSessions(request, response) {
    const id = request.headers['mcp-session-id'];
    if (id && !open.has(id)) return void response.writeHead(404).end();
    const transport =
      open.get(id) ??
      new NodeStreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (made) => void open.set(made, transport),
      });
    if (!id) await serverOf().connect(transport);
    await transport.handleRequest(request, response);
  }
  const handle = sessions ? withSessions : toNodeHandler(createMcpHandler(serverOf));
  const http = createServer((request, response) =>
    token && request.headers.authorization !== `Bearer ${token}`
      ? response.writeHead(401).end()
      : handle(request, response),
  );
  await once(http.listen(0, '127.0.0.1'), 'listening');
  return {
    tools,
    calls,
    url: `http://127.0.0.1:${http.address().port}/mcp`,
    forget: () => open.clear(),
    hangUp: () => http.closeAllConnections(),
    stop() {
      http.closeAllConnections();
      http.close();
    },
  };
}

/** The official client. `mode` is 'auto' for the current protocol revision and 'legacy' for the one before. */
export async function mcpClient(url, secret, mode = 'auto') {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  const requestInit = { headers: secret ? { authorization: `Bearer ${secret}` } : {} };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  return client;
}

export const READS = { riskTier: 1, idempotent: true, costUsd: 0 };
export const WRITES = { riskTier: 3, costUsd: 0, reconciliation: 'Look in the ledger.' };

/** Accepts a held tool through `rest`, and entitles `holder` (an agentId or a teamId) to it. */
export async function admitTool(rest, key, terms, holder = undefined) {
  const ok = async (...request) => {
    const { status, body } = await rest(...request);
    if (status !== 200) throw new Error(body.message);
    return body;
  };
  const { id, heldDigest } = (await ok('GET', '/tools')).items.find((tool) => tool.key === key);
  if (heldDigest) await ok('POST', `/tools/${id}/accept`, { digest: heldDigest, ...terms });
  const entitlement = holder && (await ok('POST', '/tools/entitlements', { tool: key, ...holder }));
  return { id, key, entitlementId: entitlement?.id };
}
