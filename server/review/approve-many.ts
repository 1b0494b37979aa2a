import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { Refusal, notFound } from '../domain/errors';
import { decide, verdictSchema } from './decide';
import { existsFor } from './people/eligibility';
import { currentQueues } from './queues/configuration';

export const approveManySchema = z.object({ ids: z.array(z.uuid()).min(1).max(50) });
export const bulkVerdictSchema = verdictSchema.extend({
  /** Why this one was not approved. */
  refused: z.string().nullable(),
});

/** Approves several unedited items below tier 3. One tier 3 item among them refuses the lot. */
export async function approveMany(
  caller: Caller,
  input: z.infer<typeof approveManySchema>,
): Promise<z.infer<typeof bulkVerdictSchema>[]> {
  demand(caller, 'reviews.decide');
  const ids = [...new Set(input.ids)];
  const queues = await currentQueues(caller.platform);
  const reviews = await caller.platform.db.review.findMany({ where: { id: { in: ids } } });
  if (reviews.filter((review) => existsFor(caller.principal, queues, review)).length < ids.length)
    throw notFound('item');
  if (reviews.some(({ tier }) => tier === 3))
    throw new Refusal('invalid', 'Tier 3 actions are approved one at a time.');

  const verdicts = [];
  for (const id of ids) {
    try {
      verdicts.push({
        ...(await decide(caller, { id, revision: 1, choice: { action: 'approve' } })),
        refused: null,
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      verdicts.push({ id, outcome: null, seed: null, refused: error.message });
    }
  }
  return verdicts;
}
