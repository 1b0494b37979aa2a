import { z } from 'zod';
import { MAX_STEPS } from './envelope';
import { eventRefSchema } from './event';
import { jsonObjectSchema } from './json';
import { fileSchema, sourceSchema, stepResultSchema } from './result';

export const MAX_REQUEST_LENGTH = 20_000;

const stepIdSchema = z
  .string()
  .regex(/^[\w.:-]{1,64}$/, 'must be 1 to 64 letters, digits, "_", ".", ":" or "-"');

/** Where one argument comes from. */
export const wireSchema = z.discriminatedUnion(
  'from',
  [
    z.object({ from: z.literal('value'), value: z.unknown() }),
    /** A path into the request's structured input. */
    z.object({ from: z.literal('input'), path: z.string() }),
    /** A path into an earlier step's structured output. */
    z.object({ from: z.literal('step'), step: stepIdSchema, path: z.string() }),
    /** The text of earlier steps, joined. When none gave a result, that of the `otherwise` steps. */
    z.object({
      from: z.literal('text'),
      steps: z.array(stepIdSchema),
      otherwise: z.array(stepIdSchema).optional(),
    }),
  ],
  {
    error:
      'must say where it comes from, such as { from: value, value: 5 } or { from: step, step: ID, path: FIELD }',
  },
);
export type Wire = z.infer<typeof wireSchema>;

/**
 * `degrade` tries every recovery and then goes on without the step. `propagate` retries and then ends the
 * run with the step's reason. `proceed` makes one attempt, and the steps after it go on with what they have.
 */
export const failurePolicySchema = z.enum(['degrade', 'propagate', 'proceed']);

export const constraintsSchema = z.object({
  minSuccessRate: z.number().min(0).max(1).optional(),
  /** Of an agent's mean latency. */
  maxLatencyMs: z.number().positive().optional(),
  /** Names or ids. Only these agents may serve the step, and they are tried in this order. */
  fallbackOrder: z.array(z.string().max(200)).min(1).max(20).optional(),
});

/** A step as a person declares it. */
export const workflowStepSchema = z.object({
  id: stepIdSchema,
  capability: z.string().min(1).max(200),
  after: z.array(stepIdSchema).max(MAX_STEPS).default([]),
  /** By default, the text of the request. */
  instruction: z.string().max(MAX_REQUEST_LENGTH).optional(),
  /** An argument with no wire is taken by name from the steps before, then from the request's input. */
  inputs: z.record(z.string(), wireSchema).default({}),
  /** A checking step judges earlier work, so its verdict is never the answer. */
  checks: z.boolean().default(false),
  /** By default `propagate` in a declared plan, and `degrade` in any other. */
  onFailure: failurePolicySchema.optional(),
  /** By default 3, or 1 under `proceed`. */
  maxAttempts: z.int().min(1).max(5).optional(),
  /** Shortens the skill's time-out for this step. */
  timeoutMs: z.int().positive().optional(),
  constraints: constraintsSchema.optional(),
});
export const workflowSchema = z.object({ steps: z.array(workflowStepSchema).min(1).max(MAX_STEPS) });
export type Workflow = z.infer<typeof workflowSchema>;

export const planStepSchema = workflowStepSchema.extend({
  instruction: z.string(),
  /** Which of the skills that share the id is meant. */
  family: z.string(),
  /** How well the skill matched the request, from 0 to 1. Absent when a person named it. */
  match: z.number().optional(),
  /** Arguments that only the requester may supply, required or not. */
  asks: z.array(z.string()).optional(),
});
export type PlanStep = z.infer<typeof planStepSchema>;

export const planOriginSchema = z.object({ key: z.string(), version: z.int().optional() });

export const planSchema = z.object({
  source: z.enum(['workflow', 'cache', 'model', 'builtin']),
  /** The stored workflow or the template that it came from. It goes in the run's events, so it holds no content. */
  origin: planOriginSchema.optional(),
  steps: z.array(planStepSchema),
  /** Parts of the request that no skill covers, in the requester's words. */
  uncovered: z.array(z.string()).default([]),
});
export type Plan = z.infer<typeof planSchema>;

/** A skill that was considered for a request and not used. */
export const nearMissSchema = z.object({
  capabilityId: z.string(),
  agentId: z.string(),
  agentName: z.string(),
  skillName: z.string(),
  /** Set for a tool, whose agent is its server and has no page in the catalog. */
  isTool: z.boolean().optional(),
  score: z.number(),
  /** A sentence for the requester. It must not quote the request. */
  why: z.string(),
});
export type NearMiss = z.infer<typeof nearMissSchema>;

/** A request, from any channel, in the one shape that planning reads. */
export const requestSchema = z.object({
  text: z.string(),
  input: jsonObjectSchema.default({}),
  files: z.array(fileSchema).optional(),
  /** The requester's own name for the case. */
  caseKey: z.string().optional(),
  /** For a follow-up: what was asked and answered before. */
  summary: z.string().optional(),
  /** For a follow-up: the ids that the case is about. They fill arguments that nothing else does. */
  carried: jsonObjectSchema.optional(),
  workflow: workflowSchema.optional(),
  /** The stored workflow that the requester named. */
  workflowKey: z.string().optional(),
  /** The plan that the requester was shown and chose to run. */
  previewed: planSchema.optional(),
  /** For a rerun from a step: the earlier run's plan, and the results that stand. */
  rerun: z
    .object({
      plan: planSchema,
      kept: z.array(
        z.object({
          stepId: z.string(),
          capabilityId: z.string().optional(),
          agentId: z.string().optional(),
          result: stepResultSchema.optional(),
          cause: eventRefSchema,
        }),
      ),
    })
    .optional(),
  /** For a tool call that an agent proposes: what the run that it works for had read by then. */
  sources: z.array(sourceSchema).optional(),
  /** Set by an owner's trial: only this agent may serve the run. */
  agentId: z.string().optional(),
});
export type RunRequest = z.infer<typeof requestSchema>;
