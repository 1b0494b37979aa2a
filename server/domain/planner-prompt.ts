import { z } from 'zod';

export const MAX_PROMPT_LENGTH = 10_000;

export const plannerPromptSchema = z.object({
  /** When false, no request is sent to a model for planning, whatever providers are configured. */
  enabled: z.boolean(),
  /** The system message. The request and the skills follow it as one JSON document. */
  text: z.string().trim().min(1).max(MAX_PROMPT_LENGTH),
});
export type PlannerPrompt = z.infer<typeof plannerPromptSchema>;
