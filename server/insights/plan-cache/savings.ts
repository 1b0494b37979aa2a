import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { toUsd } from '../../domain/money';
import { can } from '../../domain/roles';
import { resolveRange, type RangeQuery } from '../range';
import { sum } from '../rollups';
import { PLANNING } from './rollup';

export const savingsSchema = z.object({
  /** Runs that ended in the range, and whose plan was not declared. */
  plans: z.number(),
  hits: z.number(),
  /** What models were paid to plan the rest, and to check a sample of hits. */
  planningUsd: z.number(),
  /** For each hit, what its template had been costing to plan afresh. */
  savedUsd: z.number(),
});

export async function cacheSavings(
  caller: Caller,
  query: RangeQuery,
): Promise<z.infer<typeof savingsSchema>> {
  demand(caller, 'costs.read');
  const { platform, principal } = caller;
  const [row] = await sum(platform, PLANNING, {
    spans: [resolveRange(query, Date.now()).span],
    by: [],
    measures: PLANNING.measures,
    where: can(principal, 'runs.read_all') ? {} : { teamId: principal.teamIds },
  });
  const { plans = 0, hits = 0, planningMicros = 0, savedMicros = 0 } = row ?? {};
  return { plans, hits, planningUsd: toUsd(planningMicros), savedUsd: toUsd(savedMicros) };
}
