import { z } from 'zod';
import type { JsonObject } from '../../domain/json';
import type { Chunk, Completion, Output } from './openai';

const tokens = z.int().nullish();
const usageSchema = z.object({
  input_tokens: tokens,
  output_tokens: tokens,
  cache_read_input_tokens: tokens,
  cache_creation_input_tokens: tokens,
});
type Usage = z.infer<typeof usageSchema>;

const blockSchema = z
  .object({ type: z.string(), text: z.string(), id: z.string(), name: z.string(), input: z.unknown() })
  .partial();
const messageSchema = z.object({
  id: z.string(),
  model: z.string(),
  content: z.array(blockSchema),
  stop_reason: z.string().nullish(),
  usage: usageSchema.optional(),
});
const eventSchema = z
  .object({
    type: z.string(),
    message: messageSchema,
    content_block: blockSchema,
    delta: z
      .object({ text: z.string(), partial_json: z.string(), stop_reason: z.string().nullable() })
      .partial(),
    usage: usageSchema,
  })
  .partial();

const FINISH_REASONS: Record<string, string> = {
  max_tokens: 'length',
  model_context_window_exceeded: 'length',
  tool_use: 'tool_calls',
  refusal: 'content_filter',
};
const finishOf = (reason: string | null | undefined): string => FINISH_REASONS[reason ?? ''] ?? 'stop';

/** Anthropic counts cached tokens beside the input, and OpenAI within it. A later figure replaces an earlier. */
function usageOf(...reports: (Usage | undefined)[]): JsonObject {
  const latest = (name: keyof Usage): number => reports.findLast((report) => report?.[name])?.[name] ?? 0;
  const [read, written] = [latest('cache_read_input_tokens'), latest('cache_creation_input_tokens')];
  const [prompt, output] = [latest('input_tokens') + read + written, latest('output_tokens')];
  return {
    prompt_tokens: prompt,
    completion_tokens: output,
    total_tokens: prompt + output,
    prompt_tokens_details: { cached_tokens: read, cache_write_tokens: written },
  };
}

const headOf = (message: { id: string; model: string } | undefined, object: string): JsonObject => ({
  id: message?.id,
  model: message?.model,
  object,
  created: Math.floor(Date.now() / 1000),
});

export function completionFromAnthropic(body: unknown): Completion {
  const reply = messageSchema.parse(body);
  const calls = reply.content
    .filter(({ type }) => type === 'tool_use')
    .map(({ id, name, input }) => ({
      id,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    }));
  const text = reply.content.map((block) => block.text ?? '').join('');
  const message =
    calls.length > 0
      ? { role: 'assistant', content: text || null, tool_calls: calls }
      : { role: 'assistant', content: text };
  return {
    ...headOf(reply, 'chat.completion'),
    choices: [{ index: 0, message, finish_reason: finishOf(reply.stop_reason) }],
    usage: usageOf(reply.usage),
  };
}

/** Turns the events of one stream into chunks. */
export function anthropicStreamReader(): (event: unknown) => Chunk[] {
  let message: z.infer<typeof messageSchema> | undefined;
  let calls = 0;
  /** The tool call that is being written, and whether it has had any arguments. */
  let open: { index: number; empty: boolean } | undefined;
  const chunk = (delta: Output, finish_reason: string | null = null): Chunk => ({
    ...headOf(message, 'chat.completion.chunk'),
    choices: [{ index: 0, delta, finish_reason }],
  });
  const argumentsChunk = (index: number, text: string): Chunk =>
    chunk({ tool_calls: [{ index, function: { arguments: text } }] });

  return (data) => {
    const { type, content_block: block, delta, usage, ...event } = eventSchema.parse(data);
    if (type === 'message_start') {
      message = event.message;
      return [chunk({ role: 'assistant', content: '' })];
    }
    if (block?.type === 'tool_use') {
      open = { index: calls++, empty: true };
      const call = { id: block.id, type: 'function', function: { name: block.name, arguments: '' } };
      return [chunk({ tool_calls: [{ index: open.index, ...call }] })];
    }
    if (delta?.text) return [chunk({ content: delta.text })];
    if (open && delta?.partial_json) {
      open.empty = false;
      return [argumentsChunk(open.index, delta.partial_json)];
    }
    if (open && type === 'content_block_stop') {
      const { index, empty } = open;
      open = undefined;
      return empty ? [argumentsChunk(index, '{}')] : [];
    }
    if (type !== 'message_delta') return [];
    const last = chunk({}, finishOf(delta?.stop_reason));
    return [last, { ...last, choices: [], usage: usage && usageOf(message?.usage, usage) }];
  };
}
