import { z } from 'zod';
import { alertRuleSchema } from './alert-rule';
import { boundaryKeySchema, runbookUrlSchema } from './boundary';
import { budgetTermsSchema } from './budget';
import { configurationKeySchema } from './configuration-key';
import { plainText, type JsonObject } from './json';
import { routeKeySchema, routeSchema } from './model-route';
import { DEFAULT_QUEUE, queueSchema } from './queue';
import { thresholdsSchema } from './release';
import { reviewRulesSchema } from './review-rules';
import { useCaseSchema } from './use-case';
import { workflowFileSchema } from './workflow';

// Each section has the schema of its form, with a name wherever that has an id.

export const CONFIG_FORMAT = 1;

const name = plainText(400).min(1);
const team = name.describe('A team’s name');
const agent = name.describe('An agent’s name, or TEAM/NAME when several have it');
const upstream = name.describe('The name of a model provider, which holds its own address and key');

const { teamIds, escalation, ...queueRest } = queueSchema.shape;
const queue = z.object({
  ...queueRest,
  teams: z.array(team).max(200).default([]),
  escalation: z
    .array(
      z.object({
        afterMinutes: escalation.unwrap().element.shape.afterMinutes,
        people: z.array(name.describe('An e-mail address')).min(1).max(20),
      }),
    )
    .max(10)
    .default([]),
});

const { targets, cascade } = routeSchema.shape;
const route = routeSchema.extend({
  targets: z
    .array(z.object({ upstream, ...targets.element.omit({ upstreamId: true }).shape }))
    .min(1)
    .max(10),
  cascade: z
    .object({ upstream, ...cascade.unwrap().unwrap().omit({ upstreamId: true }).shape })
    .nullable()
    .default(null),
});

const workflow = workflowFileSchema.extend({
  team: team.describe('The one team whose requests it serves. Left out, it serves every team').optional(),
});

const holders = z.object({ teams: z.array(team).default([]), agents: z.array(agent).default([]) });

const budget = z.object({
  team: team.optional(),
  useCase: configurationKeySchema.optional(),
  agent: agent.optional(),
  ...budgetTermsSchema.shape,
});

const { metric, enabled, threshold, windowMinutes, minCount } = alertRuleSchema.shape;
const alertRule = z.object({
  metric,
  for: name.describe('Makes it an exception for one agent, tool, route, use case or queue').optional(),
  enabled,
  threshold: threshold.optional(),
  windowMinutes: windowMinutes.unwrap().optional(),
  minCount: minCount.unwrap().optional(),
});

const owner = name.describe('An e-mail address').optional();
const boundary = z.object({
  runtimeOwner: owner,
  decisionOwner: owner,
  evidenceOwner: owner,
  runbookUrl: runbookUrlSchema.optional(),
  queue: z
    .union([configurationKeySchema, z.literal(false)], 'must be the key of a queue, or false')
    .default(DEFAULT_QUEUE)
    .describe('The queue whose webhooks get its notices, or false for none'),
});

const pin = z.object({ agent: agent.optional(), tool: name.optional(), version: plainText(200).min(1) });

export const configFileSchema = z.object({
  format: z
    .literal(CONFIG_FORMAT, `must be ${CONFIG_FORMAT}; a later format needs a newer Signalbox`)
    .optional(),
  useCases: z.record(configurationKeySchema, useCaseSchema).optional(),
  queues: z.record(configurationKeySchema, queue).optional(),
  reviewRules: z.record(configurationKeySchema, reviewRulesSchema).describe('By use case').optional(),
  routes: z.record(routeKeySchema, route).optional(),
  entitlements: z.record(plainText(200), holders).describe('By tool: everyone who may call it').optional(),
  workflows: z.record(configurationKeySchema, workflow).optional(),
  budgets: z.array(budget).describe('Each names one team, useCase or agent').optional(),
  pins: z.array(pin).describe('Each names one agent or tool').optional(),
  thresholds: thresholdsSchema.describe('Of the gate and the canary').optional(),
  boundaries: z.partialRecord(boundaryKeySchema, boundary).optional(),
  alertRules: z.array(alertRule).describe('A figure that is left out is the metric’s default').optional(),
});
export type ConfigFile = z.infer<typeof configFileSchema>;

export const sectionNameSchema = configFileSchema.keyof().exclude(['format']);
export type SectionName = z.infer<typeof sectionNameSchema>;

/** The published schema. The reader refuses a key that it does not know, so this does too. */
export function configJsonSchema(): JsonObject {
  const schema = z.toJSONSchema(configFileSchema, {
    io: 'input',
    target: 'draft-7',
    override({ jsonSchema }) {
      if (jsonSchema.properties) jsonSchema.additionalProperties ??= false;
    },
  });
  return { title: 'Signalbox configuration', ...schema, patternProperties: { '^x-': {} } };
}
