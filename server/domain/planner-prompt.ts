import { z } from 'zod';
import { plainText } from './json';

export const MAX_PROMPT_LENGTH = 10_000;

export const plannerPromptSchema = z.object({
  /** When false, no request is sent to a model for planning, whatever providers are configured. */
  enabled: z.boolean(),
  /** The system message. The request and the skills follow it as one JSON document. */
  text: plainText(MAX_PROMPT_LENGTH).min(1),
});
export type PlannerPrompt = z.infer<typeof plannerPromptSchema>;
