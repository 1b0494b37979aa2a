import { z } from 'zod';
import type { Caller } from '../access/caller';
import { command } from '../access/command';
import { usdSchema } from '../domain/money';
import type { Platform } from '../platform/platform';
import {
  configurationAt,
  currentRelease,
  saveConfiguration,
  type ConfigurationKind,
} from '../policy/configuration';

export const assumptionSchema = z.object({
  /** What a team would spend each month to build and keep an agent of its own. */
  monthlyCostUsd: usdSchema,
  /** A team that calls an agent less often than this would not have built one. */
  minCallsPerMonth: z.int().min(1).max(1_000_000),
});
export type Assumption = z.infer<typeof assumptionSchema>;

const KEY = 'reuse';
const DEFAULT: Assumption = { monthlyCostUsd: 2000, minCallsPerMonth: 10 };
const SAVINGS: ConfigurationKind<Assumption> = { name: 'savings', schema: assumptionSchema, builtIn: {} };
const DAYS_PER_MONTH = 30;

export async function readAssumption(platform: Platform): Promise<Assumption> {
  return (await configurationAt(platform, SAVINGS, await currentRelease(platform))).get(KEY)?.body ?? DEFAULT;
}

export async function saveAssumption(caller: Caller, body: Assumption): Promise<Assumption> {
  await command(caller, 'adoption.configure', (tx) =>
    saveConfiguration(tx, SAVINGS, { key: KEY, body, authorId: caller.principal.id }),
  );
  return body;
}

/** How many successes in `days` show that a team relies on an agent. */
export const relianceOver = (days: number, { minCallsPerMonth }: Assumption): number =>
  days > 0 ? (minCallsPerMonth * days) / DAYS_PER_MONTH : Infinity;

/** What one agent saved over `days`, by sparing teams other than its own from keeping a copy. */
export function savingsOf(
  relyingTeamIds: string[],
  ownTeamId: string,
  days: number,
  { monthlyCostUsd }: Assumption,
): { reuses: number; savingsUsd: number } {
  const reuses = relyingTeamIds.filter((teamId) => teamId !== ownTeamId).length;
  return { reuses, savingsUsd: Math.round(reuses * monthlyCostUsd * (days / DAYS_PER_MONTH) * 100) / 100 };
}
