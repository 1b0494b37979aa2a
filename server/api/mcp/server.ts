import { toNodeHandler } from '@modelcontextprotocol/node';
import {
  ProtocolError,
  ProtocolErrorCode,
  Server,
  createMcpHandler,
  type CallToolRequest,
  type CallToolResult,
  type Tool,
} from '@modelcontextprotocol/server';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { z } from 'zod';
import { entitledTools, type ToolCaller } from '../../calls/tool-caller';
import { Refusal } from '../../domain/errors';
import { readPath } from '../../domain/json';
import { MCP_PATH } from '../../domain/tool';
import { registryAt } from '../../registry/pinned';
import { checkIdempotencyKey } from '../../runs/start/request';
import { askTool } from '../../runs/tools/ask';
import { toApiError } from '../errors';
import { sendJson } from '../gateway/reply';
import { ownToolsFor, type OwnTool } from './own-tools';
import { SERVER_INFO, completed, plainCallIn } from './plain-call';
import { errorResult, resultOf, toolOf } from './results';

const INSTRUCTIONS =
  'These tools are governed by Signalbox. A call that needs a person’s approval answers “Pending” and has not ' +
  'happened yet: say so, and call again later with the same arguments for its result.';

export interface Session {
  caller: ToolCaller;
  /** Some models allow no dot or slash in a tool's name. */
  plainNames: boolean;
  hungUp: AbortSignal;
}

const nameOf = ({ plainNames }: Session, key: string): string =>
  plainNames ? key.replace(/[./]/g, '__') : key;

/** An agent has only what it is entitled to. */
const ownTools = ({ caller }: Session): OwnTool[] => (caller.payer.agentId ? [] : ownToolsFor(caller));

async function list(session: Session): Promise<Tool[]> {
  const entitled = entitledTools(
    session.caller,
    await registryAt(session.caller.platform, session.caller.release),
  );
  return [
    ...[...entitled.values()].map((capability) => toolOf(nameOf(session, capability.key), capability)),
    ...ownTools(session).map(({ name, title, description, input, readOnly }): Tool => ({
      title,
      description,
      name: nameOf(session, name),
      inputSchema: { ...(z.toJSONSchema(input, { io: 'input' }) as object), type: 'object' },
      annotations: { readOnlyHint: readOnly },
    })),
  ].sort((one, other) => one.name.localeCompare(other.name));
}

/** Null for a tool that does not exist for the caller. */
async function call(
  session: Session,
  { name, arguments: args = {}, _meta }: CallToolRequest['params'],
): Promise<CallToolResult | null> {
  const { caller, hungUp } = session;
  const own = ownTools(session).find((tool) => nameOf(session, tool.name) === name);
  if (own) {
    const data = await own.call({ platform: caller.platform, principal: caller.principal }, args, hungUp);
    return { content: [{ type: 'text', text: JSON.stringify(data) }], structuredContent: data };
  }
  const entitled = entitledTools(caller, await registryAt(caller.platform, caller.release));
  const capability =
    entitled.get(name) ?? [...entitled.values()].find(({ key }) => nameOf(session, key) === name);
  const given = _meta?.['signalbox/idempotencyKey'];
  const idempotencyKey = given === undefined || typeof given === 'string' ? given : '';
  checkIdempotencyKey(idempotencyKey);
  const answered = await askTool(caller, { key: capability?.key ?? name, args, idempotencyKey, hungUp });
  return answered && resultOf(answered, capability?.outputSchema?.type === 'object');
}

function hidden({ caller }: Session, err: unknown): never {
  caller.platform.log.error({ err }, 'An MCP call failed');
  throw new ProtocolError(ProtocolErrorCode.InternalError, toApiError(err).message);
}

/** Throws nothing but a ProtocolError. */
async function answer(session: Session, params: CallToolRequest['params']): Promise<CallToolResult> {
  const result = await call(session, params).catch((error: unknown) =>
    error instanceof Refusal ? errorResult(error.message) : hidden(session, error),
  );
  if (!result)
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool: ${params.name.slice(0, 200)}`);
  return result;
}

function serverFor(session: Session): Server {
  const server = new Server(SERVER_INFO, { capabilities: { tools: {} }, instructions: INSTRUCTIONS });
  server.setRequestHandler('tools/list', async () => ({
    tools: await list(session).catch((err: unknown) => hidden(session, err)),
  }));
  server.setRequestHandler('tools/call', ({ params }) => answer(session, params));
  return server;
}

/** Serves one request of any protocol revision. Nothing is kept between requests, so any process can take the next. */
export async function serveSession(
  session: Session,
  request: IncomingMessage,
  response: ServerResponse,
  body: unknown,
): Promise<void> {
  const plain = plainCallIn(request.headers, body);
  if (plain) {
    const outcome = await answer(session, plain.params).then(
      (result) => ({ result: completed(result) }),
      ({ code, message }: ProtocolError) => ({ error: { code, message } }),
    );
    return sendJson(response, 200, JSON.stringify({ jsonrpc: '2.0', id: plain.id, ...outcome }));
  }
  const handler = createMcpHandler(() => serverFor(session), { logger: {} });
  if (readPath(body, 'method') !== 'tools/call') return toNodeHandler(handler)(request, response, body);
  // A call has one answer, so it is spared the adapter's streams and its second copy of the body.
  const headers = request.headers as Record<string, string>;
  const reply = await handler.fetch(new Request(`http://localhost${MCP_PATH}`, { method: 'POST', headers }), {
    parsedBody: body,
  });
  sendJson(response, reply.status, await reply.text(), Object.fromEntries(reply.headers));
}
