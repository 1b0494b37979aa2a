import { z } from 'zod';

/** Each part runs from 0 to 1. */
export const scorePartsSchema = z.object({
  score: z.number(),
  match: z.number(),
  reputation: z.number(),
  /** How many calls the reputation rests on. */
  samples: z.number(),
  budgetFit: z.number(),
});

/** One agent that could serve a step, and its score. */
export const candidateSchema = z.object({
  capabilityId: z.string(),
  agentId: z.string(),
  version: z.string(),
  ...scorePartsSchema.shape,
  /** Why it stands where it does, when the score does not say: "newcomer's share", "on trial". */
  note: z.string().optional(),
});
export type Candidate = z.infer<typeof candidateSchema>;
