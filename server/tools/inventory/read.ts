import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { Refusal } from '../../domain/errors';
import { instantSchema, reportDaySchema } from '../../domain/instant';
import { plainText } from '../../domain/json';
import { dayOf } from '../../domain/knowledge';
import { databaseNow } from '../../platform/transaction';
import { actionSchema, actionsIn, type Action } from './actions';
import { standingAt } from './standing';

/** Stands for an action whose owner has named no data domain. */
const NO_DOMAIN = '(none)';
const CLOCK_SKEW_MS = 60_000;

// Every field is text, which the REST layer does not coerce, so the screen and the export can share them.
export const inventoryExportSchema = z.object({
  at: z
    .union([instantSchema, reportDaySchema], 'must be like 2026-12-31 or 2026-12-31T09:00:00Z')
    .optional()
    .describe('A past moment, or a day for its end in UTC. By default, now'),
  tier: z.enum(['1', '2', '3']).optional(),
  domain: plainText(100).optional().describe(`A data domain, or ${NO_DOMAIN}`),
  q: plainText(200).optional().describe('Part of the name of an agent, team, server or action'),
});
export type Filter = z.infer<typeof inventoryExportSchema>;

export const inventoryQuerySchema = inventoryExportSchema.extend({
  cursor: z
    .string()
    .regex(/^\d{1,14}_\d{1,9}$/, 'must be a nextCursor of this list')
    .optional(),
  limit: z.int().min(1).max(500).default(100),
});

export const inventorySchema = z.object({
  at: z.string(),
  release: z.int(),
  total: z.int(),
  /** For each data domain, how many actions are of tier 1, 2 and 3. It ignores the filters for those two. */
  matrix: z.array(z.object({ domain: z.string(), counts: z.array(z.int()) })),
  items: z.array(actionSchema),
  nextCursor: z.string().nullable(),
});

const domainsOf = ({ dataDomains }: Action): string[] =>
  dataDomains.length > 0 ? [...new Set(dataDomains)] : [NO_DOMAIN];

/** A day stands for its end, and today has not ended. */
function momentOf(asked: string | undefined, now: Date): Date {
  if (!asked || asked === dayOf(now)) return now;
  return new Date(asked.includes('T') ? asked : `${asked}T23:59:59.999Z`);
}

/** The one reading behind the screen and the export. */
export async function takeInventory(
  caller: Caller,
  { at: asked, tier, domain, q = '' }: Filter,
): Promise<{ at: string; release: number; found: Action[]; actions: Action[] }> {
  demand(caller, 'inventory.read');
  const now = await databaseNow(caller.platform.db);
  const at = momentOf(asked, now);
  if (at.getTime() > now.getTime() + CLOCK_SKEW_MS)
    throw new Refusal('invalid', 'That moment has not come yet.');
  const standing = await standingAt(caller.platform, at);
  const found = actionsIn(standing).filter(({ actorName, teamName, serverName, key, name }) =>
    [actorName, teamName, serverName, key, name].some((text) =>
      text?.toLowerCase().includes(q.toLowerCase()),
    ),
  );
  const actions = found.filter(
    (action) => (!tier || action.tier === Number(tier)) && (!domain || domainsOf(action).includes(domain)),
  );
  return { at: at.toISOString(), release: standing.release, found, actions };
}

export async function readInventory(
  caller: Caller,
  { cursor, limit, ...filter }: z.infer<typeof inventoryQuerySchema>,
): Promise<z.infer<typeof inventorySchema>> {
  // Later pages are of the moment of the first, so that no row is lost or repeated between them.
  const [pinned, offset = '0'] = cursor?.split('_') ?? [];
  const { at, release, found, actions } = await takeInventory(
    caller,
    pinned ? { ...filter, at: new Date(Number(pinned)).toISOString() } : filter,
  );
  const matrix = new Map<string, number[]>();
  for (const action of found) {
    for (const domain of domainsOf(action))
      matrix.set(
        domain,
        (matrix.get(domain) ?? [0, 0, 0]).map((count, index) => count + Number(index + 1 === action.tier)),
      );
  }
  const end = Number(offset) + limit;
  return {
    at,
    release,
    total: actions.length,
    matrix: [...matrix]
      .map(([domain, counts]) => ({ domain, counts }))
      .sort(
        (a, b) =>
          Number(a.domain === NO_DOMAIN) - Number(b.domain === NO_DOMAIN) || a.domain.localeCompare(b.domain),
      ),
    items: actions.slice(Number(offset), end),
    nextCursor: end < actions.length ? `${Date.parse(at)}_${end}` : null,
  };
}
