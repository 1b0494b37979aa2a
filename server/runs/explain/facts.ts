import { z } from 'zod';
import { candidateSchema } from '../../domain/choice';
import { wideningSchema } from '../../domain/envelope';
import type { EventBody } from '../../domain/event';
import { planOriginSchema } from '../../domain/plan';
import { reasonSchema } from '../../domain/run-status';
import { cacheFactsSchema } from '../../planning/cache/facts';

/** Every field that explaining reads from the data of a run's events. Each type of event has some. */
const factsSchema = z
  .object({
    stepId: z.string(),
    capabilityId: z.string(),
    instanceId: z.string(),
    attempt: z.int(),
    candidates: z.array(candidateSchema),
    rule: z.string().nullable(),
    clearedBy: z.string().nullable(),
    reviewId: z.string().nullable(),
    tier: z.int(),
    widening: wideningSchema,
    outcome: z.string(),
    status: z.string(),
    reason: reasonSchema.nullable(),
    code: z.string(),
    edited: z.boolean(),
    approverIds: z.array(z.string()),
    latencyMs: z.number(),
    reservedMicros: z.number(),
    costMicros: z.number(),
    costBasis: z.string(),
    overcharged: z.boolean(),
    spentMicros: z.number(),
    activeMs: z.number(),
    leftMicros: z.number(),
    envelope: z.object({
      costLimitMicros: z.number(),
      deferredUntil: z.number().optional(),
      canaryId: z.string().optional(),
    }),
    parentId: z.string(),
    waits: z.boolean(),
    childId: z.string(),
    hedge: z.boolean(),
    waitMs: z.number(),
    why: z.string(),
    cause: reasonSchema,
    standInId: z.string(),
    model: z.string(),
    route: z.string(),
    routeVersion: z.int(),
    template: z.string(),
    basis: z.string(),
    meteredMicros: z.number(),
    tokens: z.number(),
    cappedAt: z.number(),
    fallback: z.boolean(),
    downgraded: z.boolean(),
    escalated: z.boolean(),
    fault: z.string().nullable(),
    budgetId: z.string(),
    guardrails: z.object({
      redacted: z.record(z.string(), z.number()),
      masked: z.record(z.string(), z.number()),
      injection: z.array(z.string()),
    }),
    source: z.string(),
    planOrigin: planOriginSchema,
    planningMicros: z.number(),
    repaired: z.boolean(),
    cache: cacheFactsSchema,
    steps: z.array(z.object({ name: z.string() })),
  })
  .partial();

export type RunEvent = Omit<EventBody, 'data'> & {
  data: z.infer<typeof factsSchema>;
  /** How a call differs from its step's call before. See `withRepeatsMarked`. */
  again?: 'reply' | 'same_instance' | 'other_instance' | 'other_agent';
};

export function withFacts(event: EventBody): RunEvent {
  return { ...event, data: factsSchema.parse(event.data) };
}
