import { z } from 'zod';

/** What the cache adds to the `plan.made` event of a run whose plan was not declared. */
export const cacheFactsSchema = z.object({
  /** Absent when the run can teach the cache nothing, as a follow-up cannot. */
  offer: z.string().optional(),
  hit: z
    .object({
      templateId: z.string(),
      /** Whether neighbours alone chose it, or the built-in planner came to the same graph. */
      by: z.enum(['neighbours', 'agreement']),
      score: z.number(),
      successes: z.number(),
      meanMicros: z.number(),
      savedMicros: z.number(),
    })
    .optional(),
  /** A hit that was planned afresh instead, to see whether the two agree. */
  check: z.object({ templateId: z.string(), agreed: z.boolean() }).optional(),
  /** Why a template that matched was not served. */
  withheld: z.enum(['unhealthy', 'new_contract', 'new_offer', 'action_not_asked', 'extra_part']).optional(),
});
export type CacheFacts = z.infer<typeof cacheFactsSchema>;
