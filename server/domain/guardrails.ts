import { z } from 'zod';
import { plainText } from './json';

/** What the gateway does to the model calls of one use case. */
export const guardrailsSchema = z.strictObject({
  redactPersonal: z.boolean().default(true),
  redactSecrets: z.boolean().default(true),
  injection: z.enum(['off', 'flag', 'block']).default('flag'),
  /** The output filters. What the caller itself sent, and was redacted, is always given back. */
  maskPersonal: z.boolean().default(false),
  maskSecrets: z.boolean().default(true),
  maskTerms: z.array(plainText(100).min(1)).max(200).default([]),
  /** Stores each prompt and reply, as the model saw and wrote them. */
  keepContent: z.boolean().default(false),
});
export type Guardrails = z.infer<typeof guardrailsSchema>;
