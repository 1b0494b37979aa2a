import type { JsonObject } from '../../domain/json';
import type { UpstreamKind } from '../../domain/model-route';
import { anthropicStreamReader, completionFromAnthropic } from './anthropic-reply';
import { toAnthropic } from './anthropic-request';
import { chunkSchema, completionSchema, type ChatRequest, type Chunk, type Completion } from './openai';

/** How one kind of upstream is spoken to. Its readers throw at what they cannot read. */
export interface Dialect {
  headers(key: string | null): Record<string, string>;
  chatPath: string;
  modelsPath: string;
  chatBody(request: ChatRequest, model: string, maxTokens: number): JsonObject;
  readCompletion(body: unknown): Completion;
  streamReader(): (event: unknown) => Chunk[];
}

function openAi(capField: 'max_tokens' | 'max_completion_tokens'): Dialect {
  return {
    headers: (key): Record<string, string> => (key ? { authorization: `Bearer ${key}` } : {}),
    chatPath: '/chat/completions',
    modelsPath: '/models',
    chatBody: ({ max_tokens, max_completion_tokens, stream_options, ...request }, model, maxTokens) => ({
      ...request,
      model,
      [capField]: maxTokens,
      stream_options: request.stream ? { ...stream_options, include_usage: true } : undefined,
    }),
    readCompletion: (body) => completionSchema.parse(body),
    streamReader: () => (event) => [chunkSchema.parse(event)],
  };
}

export const DIALECTS: Record<UpstreamKind, Dialect> = {
  // OpenAI's reasoning models refuse the older name, and many other servers know no other.
  openai: openAi('max_completion_tokens'),
  compatible: openAi('max_tokens'),
  azure: { ...openAi('max_completion_tokens'), headers: (key) => ({ 'api-key': key ?? '' }) },
  anthropic: {
    headers: (key) => ({ 'x-api-key': key ?? '', 'anthropic-version': '2023-06-01' }),
    chatPath: '/messages',
    modelsPath: '/models?limit=1000',
    chatBody: toAnthropic,
    readCompletion: completionFromAnthropic,
    streamReader: anthropicStreamReader,
  },
};
