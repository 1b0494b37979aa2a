import { isJsonObject, parseJson, readPath, type JsonObject } from '../../domain/json';
import { GatewayError } from '../errors';
import type { ChatRequest, Message, Part } from './openai';

const unsupported = (what: string): GatewayError =>
  new GatewayError('invalid_request', `Anthropic’s models cannot take ${what}.`);

function blockOf({ type, text, image_url: image, cache_control }: Part): JsonObject[] {
  if (type === 'text') return text ? [{ type, text, cache_control }] : [];
  if (!image) throw unsupported('this kind of content part');
  const [head, mediaType] = /^data:([\w/+.-]+);base64,/.exec(image.url) ?? [];
  const source = head
    ? { type: 'base64', media_type: mediaType, data: image.url.slice(head.length) }
    : { type: 'url', url: image.url };
  return [{ type: 'image', source }];
}

function blocksOf({ content }: Message): JsonObject[] {
  return (typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? [])).flatMap(blockOf);
}

function turnOf(message: Message): { role: string; content: JsonObject[] } {
  if (message.role === 'tool') {
    const result = { type: 'tool_result', tool_use_id: message.tool_call_id, content: blocksOf(message) };
    return { role: 'user', content: [result] };
  }
  const uses = (message.tool_calls ?? []).map(({ id, function: called }) => {
    const input = parseJson(called?.arguments ?? '');
    return { type: 'tool_use', id, name: called?.name, input: isJsonObject(input) ? input : {} };
  });
  return {
    role: message.role === 'assistant' ? 'assistant' : 'user',
    content: [...blocksOf(message), ...uses],
  };
}

function toolChoiceOf({ tool_choice: choice, parallel_tool_calls: parallel }: ChatRequest): JsonObject {
  if (choice === 'none') return { type: 'none' };
  const name = readPath(choice, 'function.name');
  const type = name ? 'tool' : choice === 'required' ? 'any' : 'auto';
  return { type, name, disable_parallel_tool_use: parallel === false || undefined };
}

/** A chat request in the form of Anthropic's Messages API, which has no sampling settings. */
export function toAnthropic(request: ChatRequest, model: string, maxTokens: number): JsonObject {
  const { messages, tools, response_format: format, stop, n, stream } = request;
  if (n && n > 1) throw unsupported('n above 1');
  const isSystem = ({ role }: Message): boolean => role === 'system' || role === 'developer';
  const system = messages.filter(isSystem).flatMap(blocksOf);
  const schema = format?.json_schema?.schema;
  if (format?.type === 'json_object')
    system.push({ type: 'text', text: 'Reply with one JSON object and nothing else.' });

  // The results of parallel tool calls must arrive in one turn.
  const turns: ReturnType<typeof turnOf>[] = [];
  for (const turn of messages.filter((message) => !isSystem(message)).map(turnOf)) {
    const last = turns.at(-1);
    if (last?.role === turn.role) last.content.push(...turn.content);
    else if (turn.content.length > 0) turns.push(turn);
  }
  return {
    model,
    max_tokens: maxTokens,
    messages: turns,
    stream: stream ?? undefined,
    system: system.length > 0 ? system : undefined,
    stop_sequences: stop ? [stop].flat() : undefined,
    output_config: schema && { format: { type: 'json_schema', schema } },
    ...(tools?.length && {
      tool_choice: toolChoiceOf(request),
      tools: tools.map(({ function: tool }) => {
        if (!tool) throw unsupported('tools other than functions');
        const { name, description, parameters, strict } = tool;
        const input_schema = { type: 'object', ...parameters };
        return { name, description: description ?? undefined, input_schema, strict: strict ?? undefined };
      }),
    }),
  };
}
