import type { ContentBlock } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { WireError, type Reply } from '../a2a/wire';
import type { ToolContext } from '../domain/builtin-tool';
import type { Capability } from '../domain/capability';
import { Refusal } from '../domain/errors';
import { changedUpstream } from '../domain/gate';
import { MAX_BODY_NESTING, isDeeperThan, type JsonObject } from '../domain/json';
import type { Platform } from '../platform/platform';
import { outgoingTraceparent } from '../platform/telemetry/trace';
import type { Registry } from '../registry/view';
import { builtinTools } from './builtins';
import { noteListing } from './listing';
import { observeTool } from './observe';
import { toolSettings } from './settings';
import { callUpstream, listUpstream } from './wire/connections';
import { replyOfResult } from './wire/content';

/** `blocks` are the server's own, for a caller that speaks MCP too. */
export type ToolReply = Reply & { blocks?: ContentBlock[] };

/** Stops waiting, for work that others may be waiting on too or that does not listen. */
function within<T>(signal: AbortSignal, sent: boolean, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void =>
      reject(new WireError('agent_timeout', 'The tool did not answer in time.', sent));
    if (signal.aborted) giveUp();
    signal.addEventListener('abort', giveUp);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', giveUp));
  });
}

async function runBuiltin(context: ToolContext<Platform>, key: string, args: JsonObject): Promise<Reply> {
  const tool = builtinTools(context.platform).get(key);
  if (!tool) throw new WireError('agent_unreachable', 'This version of Signalbox lacks the tool.', false);
  const failed = (text: string): Reply => ({ state: 'failed', text, data: null, files: [], report: {} });
  const parsed = tool.input.safeParse(args);
  if (!parsed.success) return failed(z.prettifyError(parsed.error));
  try {
    const { text, data = null, status, sources } = await tool.run(context, parsed.data);
    return { state: 'completed', text, data, files: [], report: { status, sources } };
  } catch (err) {
    if (err instanceof Refusal) return failed(err.message);
    context.platform.log.error({ err, key }, 'A built-in tool failed');
    throw new WireError('agent_error', 'The tool failed. The server log has the cause.', true);
  }
}

/** Lets the listing that a read will go by be fetched while the read is being put on record. */
export function listAhead(platform: Platform, registry: Registry, { agentId }: Capability): void {
  const server = registry.toolServers.get(agentId);
  const { recheckMs } = toolSettings(platform);
  // A failure is reported by `sendTool`, which asks again.
  if (server && server.transport !== 'builtin' && recheckMs > 0)
    listUpstream(platform, server, recheckMs).catch(() => {});
}

async function send(
  context: ToolContext<Platform>,
  registry: Registry,
  capability: Capability,
  args: JsonObject,
): Promise<ToolReply> {
  const { platform, signal, callKey, envelope } = context;
  const { tool, tier, idempotent, timeoutMs } = capability;
  const server = registry.toolServers.get(capability.agentId);
  if (!tool || !server) throw new WireError('agent_unreachable', 'The server was removed.', false);
  if (server.transport === 'builtin') return within(signal, true, runBuiltin(context, capability.key, args));

  // What changes something is checked against a listing made for this call. A read goes by a recent one.
  const maxAgeMs = tier === 1 && idempotent ? toolSettings(platform).recheckMs : 0;
  const listing = await within(signal, false, listUpstream(platform, server, maxAgeMs));
  if (listing.get(tool.name)?.digest !== tool.digest) {
    // The listing may be older than an acceptance, so the one that is noted is made now.
    const fresh = maxAgeMs > 0 ? await within(signal, false, listUpstream(platform, server, 0)) : listing;
    if (fresh.get(tool.name)?.digest !== tool.digest) {
      await noteListing(platform, server.id, fresh);
      throw new WireError('tool_changed', changedUpstream(capability), false);
    }
  }
  // A server that is a command gets no headers.
  const traceparent = outgoingTraceparent();
  const result = await callUpstream(platform, server, {
    args,
    idempotent,
    timeoutMs,
    signal,
    name: tool.name,
    inputSchema: capability.inputSchema ?? {},
    meta: {
      'signalbox/callKey': callKey,
      'signalbox/caseId': envelope.caseId,
      ...(traceparent && { traceparent }),
    },
  });
  if (isDeeperThan(result, MAX_BODY_NESTING))
    throw new WireError('bad_reply', `The result is nested more than ${MAX_BODY_NESTING} levels deep.`, true);
  return { blocks: result.content, ...replyOfResult(result) };
}

/** How a tool is sent a call that has passed the gate and is on record. It throws a WireError for no reply. */
export const sendTool: typeof send = (context, registry, capability, args) =>
  observeTool(context, capability, () => send(context, registry, capability, args));
