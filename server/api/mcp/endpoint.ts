import type { IncomingMessage, ServerResponse } from 'node:http';
import { getHTTPStatusCodeFromError } from '@trpc/server/http';
import { MCP_PATH } from '../../domain/tool';
import { GatewayError } from '../../models/errors';
import type { Platform } from '../../platform/platform';
import { toApiError } from '../errors';
import { readJson } from '../gateway/read-json';
import { sendJson } from '../gateway/reply';
import { whileUnchanged } from '../recheck';
import { identify } from './identify';

const PARSE_ERROR = -32700;
const SERVER_ERROR = -32000;

function sendError(response: ServerResponse, status: number, code: number, message: string): void {
  if (response.headersSent) return void response.destroy();
  if (status === 401) response.setHeader('www-authenticate', 'Bearer');
  sendJson(response, status, JSON.stringify({ jsonrpc: '2.0', id: null, error: { code, message } }));
}

async function serve(
  platform: Platform,
  request: IncomingMessage,
  response: ServerResponse,
  query: string,
): Promise<void> {
  const caller = await identify(platform, request.headers.authorization);
  if (request.method !== 'POST') {
    response.setHeader('allow', 'POST');
    return sendError(response, 405, SERVER_ERROR, 'This endpoint keeps no session and no stream. Use POST.');
  }
  const hangUp = new AbortController();
  response.once('close', () => response.writableEnded || hangUp.abort());
  if (!caller.step) whileUnchanged(caller, response, () => identify(platform, request.headers.authorization));
  const body = await readJson(request);
  // The SDK is loaded by the first call, so that an installation with no MCP callers does not pay for it.
  const { serveSession } = await import('./server');
  await serveSession(
    { caller, hungUp: hangUp.signal, plainNames: new URLSearchParams(query).get('names') === 'plain' },
    request,
    response,
    body,
  );
}

/** Serves the MCP endpoint and returns true, or returns false for a request that is not its own. */
export function serveMcp(platform: Platform, request: IncomingMessage, response: ServerResponse): boolean {
  if (!request.url?.startsWith(MCP_PATH)) return false;
  const [path, query = ''] = request.url.split('?');
  if (path !== MCP_PATH && path !== `${MCP_PATH}/`) return false;
  serve(platform, request, response, query).catch((err: unknown) => {
    if (err instanceof GatewayError)
      return sendError(response, err.code === 'too_large' ? 413 : 400, PARSE_ERROR, err.message);
    const error = toApiError(err);
    if (error.code === 'INTERNAL_SERVER_ERROR') platform.log.error({ err }, 'An MCP call failed');
    sendError(response, getHTTPStatusCodeFromError(error), SERVER_ERROR, error.message);
  });
  return true;
}
