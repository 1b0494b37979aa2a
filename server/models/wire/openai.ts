import { z } from 'zod';
import { jsonObjectSchema } from '../../domain/json';

// Every object is loose, so that fields which Signalbox does not know pass through it.

const text = z.string().nullish();
const count = z.int().min(0).max(1e9);

/** These would be billed beyond what a call reserves. */
const unbounded = z.null('is not supported, because its cost cannot be reserved').optional();

const toolCallSchema = z.looseObject({
  index: z.int().nullish(),
  id: text,
  function: z.looseObject({ name: text, arguments: text }).optional(),
});

const partSchema = z.looseObject({
  type: z.string(),
  text: z.string().optional(),
  image_url: z.looseObject({ url: z.string() }).optional(),
});
export type Part = z.infer<typeof partSchema>;

const messageSchema = z.looseObject({
  role: z.string(),
  content: z.union([z.string(), z.array(partSchema)]).nullish(),
  tool_calls: z.array(toolCallSchema).nullish(),
});
export type Message = z.infer<typeof messageSchema>;

const toolSchema = z.looseObject({
  function: z
    .looseObject({ name: z.string(), description: text, parameters: jsonObjectSchema.nullish() })
    .optional(),
});

export const chatRequestSchema = z.looseObject({
  model: z.string(),
  messages: z.array(messageSchema).min(1),
  stream: z.boolean().nullish(),
  stream_options: z.looseObject({ include_usage: z.boolean().nullish() }).nullish(),
  max_tokens: z.int().positive().nullish(),
  max_completion_tokens: z.int().positive().nullish(),
  n: z.int().min(1).max(16).nullish(),
  tools: z.array(toolSchema).nullish(),
  response_format: z
    .looseObject({
      type: z.string(),
      json_schema: z.looseObject({ schema: jsonObjectSchema.optional() }).optional(),
    })
    .nullish(),
  service_tier: z.enum(['auto', 'default', 'flex']).nullish(),
  audio: unbounded,
  web_search_options: unbounded,
  prediction: unbounded,
  models: unbounded,
  best_of: unbounded,
  n_predict: unbounded,
  n_cmpl: unbounded,
});
export type ChatRequest = z.infer<typeof chatRequestSchema>;

const tokenIds = z.array(z.int()).min(1);
export const embeddingRequestSchema = z.looseObject({
  model: z.string(),
  input: z.union([z.string(), z.array(z.string()).min(1), tokenIds, z.array(tokenIds)]),
});
export type EmbeddingRequest = z.infer<typeof embeddingRequestSchema>;

const outputSchema = z.looseObject({
  content: z.union([z.string(), z.array(z.unknown())]).nullish(),
  tool_calls: z.array(toolCallSchema).nullish(),
});
/** A whole message from a model, or a piece of one. */
export type Output = z.infer<typeof outputSchema>;

/** The fields of an output that hold the model's words. */
export const TEXT_FIELDS = ['content', 'refusal', 'reasoning_content', 'reasoning'] as const;

const choice = { index: z.int().default(0), finish_reason: text };
export const completionSchema = z.looseObject({
  choices: z.array(z.looseObject({ ...choice, message: outputSchema })).min(1),
});
export type Completion = z.infer<typeof completionSchema>;

export const chunkSchema = z.looseObject({
  choices: z.array(z.looseObject({ ...choice, delta: outputSchema.default({}) })).default([]),
});
export type Chunk = z.infer<typeof chunkSchema>;

/** Tokens by how they are priced. No token is in two of these. */
export interface Usage {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

export const promptTokensOf = ({ input, cacheRead, cacheWrite }: Usage): number =>
  input + cacheRead + cacheWrite;

const usageSchema = z.object({
  prompt_tokens: count.min(1),
  completion_tokens: count.nullish(),
  total_tokens: count.nullish(),
  prompt_tokens_details: z
    .object({ cached_tokens: count.nullish(), cache_write_tokens: count.nullish() })
    .nullish(),
});

/** Null when the server gave none, or gave zeros in its place. */
export function usageOf(reported: unknown): Usage | null {
  const usage = usageSchema.safeParse(reported).data;
  if (!usage) return null;
  const { prompt_tokens: prompt, prompt_tokens_details: details } = usage;
  const cacheRead = Math.min(prompt, details?.cached_tokens ?? 0);
  const cacheWrite = Math.min(prompt - cacheRead, details?.cache_write_tokens ?? 0);
  // Some servers count reasoning in the total alone.
  const output = Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - prompt);
  return { input: prompt - cacheRead - cacheWrite, cacheRead, cacheWrite, output };
}
