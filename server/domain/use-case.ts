import { z } from 'zod';
import { limitsSchema } from './envelope';
import { guardrailsSchema } from './guardrails';
import { retentionSchema } from './evidence/retention';
import { plainText } from './json';
import { priorityModeSchema, scheduleSchema } from './priority-mode';
import { knowledgePolicySchema, memoryPolicySchema } from './knowledge';

export { priorityModeSchema, type PriorityMode } from './priority-mode';

export const DEFAULT_USE_CASE = 'general';

export const ADMISSION_PRIORITIES = ['low', 'normal', 'high'] as const;

export const useCaseSchema = z.object({
  name: plainText(100).min(1),
  priorityMode: priorityModeSchema.default('smart_fast'),
  /** The hours in which another mode is in force. */
  schedule: scheduleSchema.nullable().default(null),
  /** In a mode that lets work wait, runs start together this often. With 0 they start as they come. */
  batchMinutes: z.int().min(0).max(1440).default(0),
  /** Which runs are taken first when there are more than the workers can hold. */
  admission: z.enum(ADMISSION_PRIORITIES).default('normal'),
  limits: limitsSchema.prefault({}),
  guardrails: guardrailsSchema.prefault({}),
  retention: retentionSchema.prefault({}),
  knowledge: knowledgePolicySchema.prefault({}),
  /** Long-term memory is off unless this is set. */
  memory: memoryPolicySchema.nullable().default(null),
});
export type UseCase = z.infer<typeof useCaseSchema>;
