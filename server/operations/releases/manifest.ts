import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import type { Db } from '../../platform/database';
import type { Platform } from '../../platform/platform';
import { readRollout } from '../../policy/rollout';
import { combinationOf, differences, digestOf, type Combination } from './combination';
import { describer } from './describe';
import { releaseSummarySchema, summariesOf } from './list';
import { previousLive } from './previous';

const MOST_UNPINNED = 200;

export const releaseIdSchema = (): z.ZodInt =>
  z
    .int()
    .min(0)
    .max(2 ** 31 - 1);

const unpinnedSchema = z.object({
  kind: z.enum(['agent', 'tool']),
  id: z.string(),
  name: z.string(),
  versions: z.array(z.string()),
});

export const manifestSchema = releaseSummarySchema.extend({
  digest: z.string(),
  /** The last release before it that was live with another combination. */
  previous: z.int().nullable(),
  live: z.int(),
  entries: z.array(
    z.object({
      kind: z.string(),
      key: z.string(),
      version: z.int(),
      part: z.string(),
      name: z.string(),
      text: z.string(),
      problem: z.string().nullable(),
    }),
  ),
  /** The first 200 agents and tools that follow the registry, with the versions that it had in this release's time. */
  unpinned: z.array(unpinnedSchema),
});

async function unpinnedIn(db: Db, id: number, combination: Combination): Promise<unknown[]> {
  const pinned = [...combination.values()]
    .filter(({ released }) => 'versionId' in released)
    .map(({ key }) => key);
  const next = await db.release.findFirst({ where: { id: { gt: id } }, orderBy: { id: 'asc' } });
  const until = next && id !== (await readRollout(db)).live ? next.createdAt : null;
  return db.$queryRaw`
    SELECT 'agent' AS kind, a.id, a.name, array_agg(v.version ORDER BY v.id) AS versions
    FROM "Agent" a JOIN "AgentVersion" v ON v."agentId" = a.id
    WHERE a.kind = 'agent' AND a.id <> ALL(${pinned}::uuid[])
      AND coalesce(v."createdAt" < ${until}::timestamptz, v.status <> 'retired') GROUP BY a.id
    UNION ALL
    SELECT 'tool', t.id, t.key, ARRAY[max(v.number)::text] FROM "Tool" t JOIN "ToolVersion" v ON v."toolId" = t.id
    WHERE t.id <> ALL(${pinned}::uuid[]) AND coalesce(v."acceptedAt" < ${until}::timestamptz, true) GROUP BY t.id
    ORDER BY kind, name LIMIT ${MOST_UNPINNED}`;
}

export async function getManifest(caller: Caller, id: number): Promise<z.infer<typeof manifestSchema>> {
  demand(caller, 'releases.read');
  const { db } = caller.platform;
  const combination = await combinationOf(db, id);
  const describe = await describer(caller.platform);
  const [summary] = await summariesOf(db, [id]);
  return manifestSchema.parse({
    ...summary,
    digest: digestOf(combination),
    previous: await previousLive(db, id),
    live: (await readRollout(db)).live,
    entries: [...combination.values()].map((entry) => ({
      ...entry,
      ...describe(entry),
      kind: entry.kind.name,
    })),
    unpinned: await unpinnedIn(db, id, combination),
  });
}

export const changeSchema = z.object({
  kind: z.string(),
  key: z.string(),
  subject: z.string(),
  /** The settings that differ, as YAML. Null on the side that does not have the thing at all. */
  before: z.string().nullable(),
  after: z.string().nullable(),
  problem: z.string().nullable(),
});
type Change = z.infer<typeof changeSchema>;

export async function changesBetween(
  platform: Platform,
  from: Combination,
  to: Combination,
): Promise<Change[]> {
  const describe = await describer(platform);
  return differences(from, to).map(({ kind, key, ...sides }) => {
    const [before, after] = [sides.before, sides.after].map(
      (entry, side) => entry && describe(entry, (side ? sides.before : sides.after)?.released),
    );
    return {
      key,
      kind: kind.name,
      subject: `${(after ?? before)?.part}: ${(after ?? before)?.name}`,
      before: before?.text ?? null,
      after: after?.text ?? null,
      problem: after?.problem ?? null,
    };
  });
}

export async function compareReleases(
  caller: Caller,
  { from, to }: { from: number; to: number },
): Promise<{ items: Change[] }> {
  demand(caller, 'releases.read');
  const { platform } = caller;
  const [one, other] = [await combinationOf(platform.db, from), await combinationOf(platform.db, to)];
  return { items: await changesBetween(platform, one, other) };
}
