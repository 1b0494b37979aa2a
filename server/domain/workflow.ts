import { z } from 'zod';
import { configurationKeySchema } from './configuration-key';
import { plainText } from './json';
import { workflowSchema } from './plan';

export const MAX_WORKFLOW_BYTES = 256 * 1024;

/** A workflow that is kept under a key, with what says when it applies. */
export const storedWorkflowSchema = workflowSchema.extend({
  name: plainText(100).min(1),
  description: plainText(1000).default(''),
  /** The use cases whose runs may use it. With none it is a draft, which no run can use. */
  useCases: z.array(configurationKeySchema).max(100).default([]),
  /** Requests that it is meant for. With none, it runs only when a request names it. */
  examples: z.array(plainText(500).min(1)).max(50).default([]),
  /** The YAML that it was saved from, which keeps its author's comments and layout. */
  yaml: z.string().max(MAX_WORKFLOW_BYTES).optional(),
});
export type StoredWorkflow = z.infer<typeof storedWorkflowSchema>;
