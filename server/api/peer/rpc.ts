import { SSE_HEADERS, formatSSEErrorEvent, formatSSEEvent } from '@a2a-js/sdk';
import { LegacyJsonRpcTransportHandler } from '@a2a-js/sdk/compat/v0_3/server';
import { ContentTypeNotSupportedError } from '@a2a-js/sdk/errors';
import {
  JsonRpcTransportHandler,
  ServerCallContext,
  validateVersion,
  type A2ARequestHandler,
} from '@a2a-js/sdk/server';
import type { Request, Response } from 'express';
import { MAX_BODY_NESTING, isDeeperThan, isJsonObject, parseJson } from '../../domain/json';

const NOT_JSON = { code: -32700, message: 'The body is not valid JSON.' };
const NOT_A_CALL = { code: -32600, message: 'The body must be one JSON-RPC call.' };
const TOO_DEEP = { code: -32600, message: `The body nests more than ${MAX_BODY_NESTING} deep.` };

/**
 * Carries one JSON-RPC call to the SDK's decoder for its version. The SDK's own Express handler is not used, since
 * it prints a stack trace for each mistake of a caller's, such as an unknown task.
 */
export async function answerRpc(
  handler: A2ARequestHandler,
  request: Request,
  response: Response,
): Promise<void> {
  const call = parseJson(String(request.body));
  const id = isJsonObject(call) && ['string', 'number'].includes(typeof call.id) ? call.id : null;
  const requestedVersion = request.get('a2a-version') || '0.3';
  const legacy = requestedVersion === '0.3';
  function fail(error: object): void {
    const reply = { jsonrpc: '2.0', id, error };
    if (response.headersSent) response.end(formatSSEErrorEvent(reply));
    else response.json(reply);
  }

  try {
    if (request.get('content-type') && request.is('application/json') === false)
      throw new ContentTypeNotSupportedError('The Content-Type must be application/json.');
    if (!isJsonObject(call)) return fail(call === undefined ? NOT_JSON : NOT_A_CALL);
    if (isDeeperThan(call, MAX_BODY_NESTING)) return fail(TOO_DEEP);
    validateVersion(requestedVersion, await handler.getAgentCard(), 'JSONRPC');
    const decoder = new (legacy ? LegacyJsonRpcTransportHandler : JsonRpcTransportHandler)(handler);
    const reply = await decoder.handle(call, new ServerCallContext({ requestedVersion }));
    if (!(Symbol.asyncIterator in reply)) return void response.json(reply);
    // A 0.3 client that resubscribes reads only a stream, even to learn of an error.
    if (call.method === 'tasks/resubscribe') response.writeHead(200, SSE_HEADERS);
    for await (const event of reply) {
      if (!response.headersSent) response.writeHead(200, SSE_HEADERS);
      response.write(formatSSEEvent(event));
    }
    response.end();
  } catch (error) {
    fail(
      legacy
        ? LegacyJsonRpcTransportHandler.mapToLegacyJSONRPCError(error)
        : JsonRpcTransportHandler.mapToJSONRPCError(error),
    );
  }
}
