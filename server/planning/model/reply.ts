import { z } from 'zod';
import { MAX_STEPS } from '../../domain/envelope';
import { jsonObjectSchema } from '../../domain/json';

const inputSchema = z.object({
  name: z.string(),
  from: z.enum(['request', 'input', 'step', 'text']),
  value: z.unknown().optional(),
  step: z.string().nullish(),
  field: z.string().nullish(),
});

const stepSchema = z.object({
  id: z.string().regex(/^[\w.:-]{1,64}$/),
  skill: z.string(),
  instruction: z.string(),
  after: z.array(z.string()).default([]),
  inputs: z.array(inputSchema).default([]),
  checks: z.boolean().default(false),
});

/** A plan as a model gives it. It has no place for a limit, an agent or an approval. */
export const replySchema = z.object({
  steps: z.array(stepSchema).max(MAX_STEPS),
  uncovered: z.array(z.string()).default([]),
});
export type Reply = z.infer<typeof replySchema>;
export type ReplyStep = z.infer<typeof stepSchema>;
export type ReplyInput = z.infer<typeof inputSchema>;

// Some servers refuse a schema that names its dialect.
const { $schema: _dialect, ...format } = z.toJSONSchema(replySchema, { io: 'input' });
export const REPLY_FORMAT = jsonObjectSchema.parse(format);
