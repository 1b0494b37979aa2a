import { z } from 'zod';

/** One agent that could serve a step, and each part of its score, from 0 to 1. */
export const candidateSchema = z.object({
  capabilityId: z.string(),
  agentId: z.string(),
  version: z.string(),
  score: z.number(),
  match: z.number(),
  reputation: z.number(),
  /** How many calls the reputation rests on. */
  samples: z.number(),
  budgetFit: z.number(),
  /** Why it stands where it does, when the score does not say: "newcomer's share", "on trial". */
  note: z.string().optional(),
});
export type Candidate = z.infer<typeof candidateSchema>;
