import { z } from 'zod';
import { configurationKeySchema } from './configuration-key';
import { plainText } from './json';
import { workflowSchema } from './plan';

export const MAX_WORKFLOW_BYTES = 100_000;

/** A workflow as its author writes it, with what says when it applies. */
export const workflowFileSchema = workflowSchema.extend({
  name: plainText(100).min(1),
  description: plainText(1000).default(''),
  /** The use cases whose runs may use it. With none it is a draft, which no run can use. */
  useCases: z.array(configurationKeySchema).max(100).default([]),
  /** Requests that it is meant for. With none, it runs only when a request names it. */
  examples: z.array(plainText(500).min(1)).max(50).default([]),
});
export type WorkflowFile = z.infer<typeof workflowFileSchema>;

export const storedWorkflowSchema = workflowFileSchema.extend({
  /** Set when a lead made it: it then serves that team's requests and no others. */
  teamId: z.string().nullable().default(null),
  /** The YAML that it was saved from, which keeps its author's comments and layout. */
  yaml: z.string().max(MAX_WORKFLOW_BYTES).optional(),
});
export type StoredWorkflow = z.infer<typeof storedWorkflowSchema>;
