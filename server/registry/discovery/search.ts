import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { toMicros, usdSchema } from '../../domain/money';
import { MAX_REQUEST_LENGTH } from '../../domain/plan';
import { findCapabilities, scoreSchema } from './find';

export const searchQuerySchema = z.object({
  q: z.string().max(MAX_REQUEST_LENGTH).default(''),
  limit: z.number().int().min(1).max(100).default(10),
  budgetUsd: usdSchema.optional(),
});

export const searchHitSchema = scoreSchema.omit({ fits: true }).extend({
  agentId: z.string(),
  /** The agent's. */
  name: z.string(),
  version: z.string(),
  /** For a tool, `agentId` and `name` are its server's. */
  kind: z.enum(['skill', 'tool']),
  skillId: z.string(),
  skillName: z.string(),
});

/** The skills that fit a request. Near misses are left out, so that an empty list means "nothing fits". */
export async function searchAgents(
  caller: Caller,
  { q, limit, budgetUsd }: z.infer<typeof searchQuerySchema>,
): Promise<z.infer<typeof searchHitSchema>[]> {
  demand(caller, 'agents.read');
  const budgetMicros = budgetUsd === undefined ? undefined : toMicros(budgetUsd);
  const { items } = await findCapabilities(caller.platform, caller.principal, {
    text: q,
    limit,
    budgetMicros,
  });
  return items
    .filter((item) => item.fits)
    .map(({ capability, fits, ...parts }) => ({
      agentId: capability.agentId,
      name: capability.agentName,
      version: capability.version,
      kind: capability.tool ? ('tool' as const) : ('skill' as const),
      skillId: capability.key,
      skillName: capability.name,
      ...parts,
    }));
}
