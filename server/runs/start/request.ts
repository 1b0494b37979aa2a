import { z } from 'zod';
import { endUserSchema } from '../../access/end-users';
import { configurationKeySchema } from '../../domain/configuration-key';
import { MAX_STEPS } from '../../domain/envelope';
import { Refusal } from '../../domain/errors';
import { MAX_NESTING, isDeeperThan, jsonObjectSchema } from '../../domain/json';
import { usdSchema } from '../../domain/money';
import {
  MAX_REQUEST_LENGTH,
  constraintsSchema,
  workflowStepSchema,
  type RunRequest,
} from '../../domain/plan';
import { fileSchema } from '../../domain/result';
import { orderSteps } from '../../domain/order';

const givenFileSchema = fileSchema
  .extend({ base64: z.base64().optional(), url: z.url({ protocol: /^https?$/ }).optional() })
  .refine(
    ({ base64, url }) => (base64 === undefined) !== (url === undefined),
    'must have either base64 or url',
  );

// Strict, because a misspelt `constraints` or `after` would otherwise be dropped without a word.
const inlineStepSchema = z.strictObject({
  ...workflowStepSchema.shape,
  constraints: constraintsSchema.strict().optional(),
});
const inlineSchema = z.object({ steps: z.array(inlineStepSchema).min(1).max(MAX_STEPS) });

export const newRunSchema = z.strictObject({
  request: z
    .string()
    .trim()
    .min(1, 'must not be empty')
    .max(MAX_REQUEST_LENGTH)
    .describe('What is wanted, in plain words'),
  input: jsonObjectSchema.optional().describe('Values for the steps’ arguments, by name'),
  files: z.array(givenFileSchema).max(20).optional().describe('Given to the steps that come first'),
  useCase: z.string().max(64).optional().describe('The key of a use case. By default the caller’s first'),
  budgetUsd: usdSchema.optional().describe('Spend at most this. It can only lower the use case’s limit'),
  plan: inlineSchema.optional().describe('The steps to take, in place of planning'),
  workflow: configurationKeySchema.optional().describe('The key of a stored workflow'),
  follows: z.uuid().optional().describe('An earlier run of the caller’s, whose case this request continues'),
  caseKey: z
    .string()
    .min(1)
    .max(255)
    .optional()
    .describe(
      'Your own name for the case, such as a ticket number. Your runs with the same one share a case',
    ),
  agentId: z
    .uuid()
    .optional()
    .describe('Tries one agent: no other may serve the run, and it stays out of adoption figures'),
  onBehalfOf: endUserSchema
    .optional()
    .describe('For a trusted application: its end user, who becomes the run’s principal'),
  preview: z
    .string()
    .optional()
    .describe('The token of a preview of this request, whose plan is then the one that runs'),
});
export type NewRun = z.infer<typeof newRunSchema>;

export function requestOf(asked: NewRun): RunRequest {
  const { request, input = {}, files, plan, workflow, agentId, caseKey } = asked;
  if (plan && workflow) throw new Refusal('invalid', 'Give `plan` or `workflow`, not both.');
  if (isDeeperThan({ input, plan }, MAX_NESTING))
    throw new Refusal('invalid', `The input is nested more than ${MAX_NESTING} levels deep.`);
  const order = plan && orderSteps(plan.steps);
  if (typeof order === 'string') throw new Refusal('invalid', order);
  return { text: request, input, files, workflow: plan, workflowKey: workflow, agentId, caseKey };
}

export function checkIdempotencyKey(key: string | undefined): void {
  if (key !== undefined && !/^[ -~]{1,255}$/.test(key)) {
    throw new Refusal('invalid', 'Idempotency-Key must be 1 to 255 printable ASCII characters.');
  }
}
