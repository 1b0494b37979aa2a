import type { IncomingHttpHeaders } from 'node:http';
import {
  SERVER_INFO_META_KEY,
  classifyInboundRequest,
  type CallToolRequest,
  type CallToolResult,
  type RequestId,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { VERSION } from '../../platform/version';

export const SERVER_INFO = { name: 'signalbox', version: VERSION };
const REVISION = '2026-07-28';

const callSchema = z.object({
  id: z.union([z.string(), z.int()]),
  method: z.literal('tools/call'),
  params: z.strictObject({
    name: z.string().regex(/^[\w./-]+$/),
    arguments: z.record(z.string(), z.unknown()).optional(),
    _meta: z.record(z.string(), z.unknown()),
  }),
});

/**
 * A well-formed call in the current revision, which needs no server and transport made for it.
 * Null is anything else, which is the SDK's to serve or to refuse.
 */
export function plainCallIn(
  headers: IncomingHttpHeaders,
  body: unknown,
): { id: RequestId; params: CallToolRequest['params'] } | null {
  const call = callSchema.safeParse(body).data;
  if (
    !call ||
    headers['content-type'] !== 'application/json' ||
    headers['mcp-protocol-version'] !== REVISION ||
    headers['mcp-method'] !== call.method ||
    headers['mcp-name'] !== call.params.name
  )
    return null;
  const { kind } = classifyInboundRequest({
    body,
    httpMethod: 'POST',
    protocolVersionHeader: REVISION,
    mcpMethodHeader: call.method,
    mcpNameHeader: call.params.name,
  });
  return kind === 'modern' ? call : null;
}

/** What the revision adds to every result. */
export const completed = (result: CallToolResult): object => ({
  ...result,
  _meta: { ...result._meta, [SERVER_INFO_META_KEY]: SERVER_INFO },
  resultType: 'complete',
});
