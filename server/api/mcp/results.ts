import type { CallToolResult, Tool } from '@modelcontextprotocol/server';
import type { Capability } from '../../domain/capability';
import type { Answered } from '../../runs/tools/ask';
import { SOURCES_META, blocksOf } from '../../tools/wire/content';

const STATUS_META = 'signalbox/status';

const PENDING = {
  review: 'Pending: a person has to approve this call, and it has not been carried out yet.',
  outcome: 'Pending: the call was sent and no answer came. A person is finding out whether it took effect.',
  tool: 'Pending: the call is still under way.',
};
const ASK_AGAIN = 'Call again with the same arguments to get the result. That will not do it a second time.';

/** A tool as its holder sees it: the pinned definition, with hints that say what its owner decided. */
export function toolOf(name: string, capability: Capability): Tool {
  const { tier, idempotent, version, description, inputSchema, outputSchema } = capability;
  return {
    name,
    description,
    title: capability.name,
    inputSchema: { ...inputSchema, type: 'object' },
    outputSchema: outputSchema?.type === 'object' ? { ...outputSchema, type: 'object' } : undefined,
    annotations: { readOnlyHint: tier === 1, destructiveHint: tier === 3, idempotentHint: idempotent },
    _meta: { 'signalbox/tier': tier, 'signalbox/version': version },
  };
}

export const errorResult = (text: string, _meta?: CallToolResult['_meta']): CallToolResult => ({
  isError: true,
  content: [{ type: 'text', text }],
  _meta,
});

/** A pending call is marked as an error, so that neither a client nor a model takes it for done. */
export function resultOf(answered: Answered, hasOutputSchema: boolean): CallToolResult {
  const meta = { [STATUS_META]: answered.is, 'signalbox/runId': answered.runId };
  if (answered.is === 'pending')
    return errorResult(
      `${PENDING[answered.awaits]} ${answered.repeatable ? ASK_AGAIN : 'Do not call it again for this.'}`,
      meta,
    );
  if (answered.is !== 'done')
    return errorResult(answered.message, { 'signalbox/reason': answered.reason, ...meta });
  const { result, blocks = blocksOf(result), note } = answered;
  return {
    content: note ? [...blocks, { type: 'text', text: note }] : blocks,
    structuredContent: result.data ?? undefined,
    // A client throws away a success that lacks the data which was promised, as one that a person confirmed does.
    isError: (hasOutputSchema && !result.data) || undefined,
    _meta: { [SOURCES_META]: result.sources.length > 0 ? result.sources : undefined, ...meta },
  };
}
