import { z } from 'zod';
import { plainText } from './json';
import { DEFAULT_QUEUE, reviewerSkillsSchema } from './queue';
import { prioritySchema } from './review';

export const MAX_APPROVERS = 3;

const named = { name: plainText(100).min(1), when: plainText(2000).min(1) };
const queueKey = plainText(64).default(DEFAULT_QUEUE);

export const routingRuleSchema = z.object({
  ...named,
  /** Holds a matching call for review whatever its tier, and even when an eligibility rule matches. */
  hold: z.boolean().default(false),
  queue: queueKey,
  skills: reviewerSkillsSchema.default([]),
  priority: prioritySchema.default('normal'),
  approvers: z.int().min(1).max(MAX_APPROVERS).default(1),
  /** The share of matching calls, among those that nobody reviewed, that is checked afterwards. */
  sampleRate: z.number().min(0).max(1).default(0),
});
export type RoutingRule = z.infer<typeof routingRuleSchema>;

/** The review rules of one use case. */
export const reviewRulesSchema = z.object({
  /** The first rule that matches a call routes it. */
  routing: z.array(routingRuleSchema).max(50).default([]),
  /** Any rule that matches clears a call that would have waited. */
  eligibility: z.array(z.object(named)).max(50).default([]),
  /** A tier 2 call waits when the steps that it rests on were less sure than this. */
  minConfidence: z.number().min(0).max(1).default(0.6),
  /** For referrals, and for calls that no rule routes. */
  defaultQueue: queueKey,
});
export type ReviewRules = z.infer<typeof reviewRulesSchema>;

/** What a rule's CEL expression can read: the type, and the meaning. */
export const RULE_VARIABLES = {
  tier: ['int', 'The risk tier: 1, 2 or 3.'],
  skill: ['string', 'The skill id.'],
  agent: ['string', 'The agent’s name.'],
  args: ['map', 'The call’s arguments. Test for one with has(args.name).'],
  confidence: ['double', 'The lowest confidence of the steps before. When unknown, < and > are both false.'],
  requester: ['map', 'kind, roles, teamId and attributes.'],
} as const;
