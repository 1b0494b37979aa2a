import { z } from 'zod';
import { figuresSchema, seriesSchema } from './figures';
import { findingSchema } from './findings';
import { rangeSchema } from './range';
import { assumptionSchema } from './savings';

const named = { id: z.string(), name: z.string() };

const totalsSchema = figuresSchema.extend({ runs: z.number(), unserved: z.number() });

export const adoptionSchema = z.object({
  range: rangeSchema,
  /** "teams" is the viewer's teams' runs, and every team's use of those teams' agents. */
  scope: z.enum(['organisation', 'teams']),
  totals: totalsSchema,
  previous: totalsSchema,
  /** Most called first, here and below. */
  agents: z.array(
    figuresSchema.omit({ agents: true }).extend({
      ...named,
      teamId: z.string(),
      teamName: z.string(),
      previousCalls: z.number(),
      found: z.number(),
      picked: z.number(),
      /** Teams other than its own that relied on it. */
      reuses: z.number(),
      savingsUsd: z.number(),
    }),
  ),
  series: z.array(seriesSchema.extend(named)),
  teams: z.array(figuresSchema.pick({ calls: true, costUsd: true, agents: true }).extend(named)),
  /** Of the 20 agents that were called most. The CSV has them all. */
  matrix: z.array(
    z.object({ teamId: z.string(), agentId: z.string(), calls: z.number(), costUsd: z.number() }),
  ),
  workflows: z.array(
    z.object({
      shape: z.string(),
      name: z.string(),
      runs: z.number(),
      previousRuns: z.number(),
      completed: z.number(),
      teams: z.number(),
      spentUsd: z.number(),
    }),
  ),
  network: z.array(z.object({ from: z.object(named), to: z.object(named), handoffs: z.number() })),
  findings: z.array(findingSchema),
  savings: z.object({
    assumption: assumptionSchema,
    /** The days of the range that have begun. */
    days: z.number(),
    reuses: z.number(),
    usd: z.number(),
  }),
});
export type Adoption = z.infer<typeof adoptionSchema>;
