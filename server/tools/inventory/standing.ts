import { z } from 'zod';
import { tierSchema } from '../../domain/capability';
import type { ReviewRules } from '../../domain/review-rules';
import { stopSchema, type Stop } from '../../domain/stop-switch';
import { holderKindSchema, termsSchema } from '../../domain/tool';
import type { UseCase } from '../../domain/use-case';
import type { Platform } from '../../platform/platform';
import { configurationAt } from '../../policy/configuration';
import { liveReleaseAt } from '../../policy/rollout';
import { USE_CASES } from '../../policy/use-cases';
import { DEFAULT_RULES, REVIEW_RULES } from '../../review/rules/configuration';

const PAGE = 1000;
const names = z
  .array(z.string())
  .nullable()
  .transform((list) => list ?? []);
const named = { id: z.string(), key: z.string(), name: z.string(), version: z.string() };

/** As the `note_inventory` trigger writes it. */
const entrySchema = z.object({
  name: z.string(),
  teamId: z.string(),
  permittedRoles: names,
  permittedTeamIds: names,
  dataDomains: names,
  skills: z
    .array(
      z.object({
        ...named,
        tier: tierSchema,
        deprecated: z.boolean(),
        delegates: z.boolean(),
        bindings: z.record(z.string(), z.string()),
      }),
    )
    .nullable(),
  entitlements: z
    .array(
      z.object({
        ...named,
        toolId: z.string(),
        changed: z.boolean(),
        terms: termsSchema,
        holderKind: holderKindSchema,
        holderId: z.string(),
      }),
    )
    .nullable(),
});
export type Entry = z.infer<typeof entrySchema>;

/** How things stood at one moment. */
export interface Standing {
  /** By the id of an agent or a tool server. */
  entries: Map<string, Entry>;
  release: number;
  useCases: (UseCase & { key: string; rules: ReviewRules })[];
  stops: Stop[];
  teamNames: Map<string, string>;
}

async function entriesAt({ db }: Platform, at: Date): Promise<Standing['entries']> {
  const entries = new Map<string, Entry>();
  for (let after = '00000000-0000-0000-0000-000000000000'; ;) {
    const rows = await db.$queryRaw<{ id: string; body: unknown }[]>`
      SELECT a.id, (SELECT body FROM "InventoryEntry" WHERE "agentId" = a.id AND at <= ${at} ORDER BY id DESC LIMIT 1)
      FROM "Agent" a WHERE a.id > ${after}::uuid ORDER BY a.id LIMIT ${PAGE}`;
    for (const { id, body } of rows) {
      if (body) entries.set(id, entrySchema.parse(body));
      after = id;
    }
    if (rows.length < PAGE) return entries;
  }
}

export async function standingAt(platform: Platform, at: Date): Promise<Standing> {
  const { db } = platform;
  const release = await liveReleaseAt(db, at);
  const rules = await configurationAt(platform, REVIEW_RULES, release);
  const useCases = [...(await configurationAt(platform, USE_CASES, release)).values()];
  const stops = await db.stopSwitch.findMany({
    where: { createdAt: { lte: at }, OR: [{ liftedAt: null }, { liftedAt: { gt: at } }] },
  });
  return {
    release,
    entries: await entriesAt(platform, at),
    useCases: useCases.map(({ key, body }) => ({
      ...body,
      key,
      rules: rules.get(key)?.body ?? DEFAULT_RULES,
    })),
    stops: z.array(stopSchema).parse(stops),
    teamNames: new Map((await db.team.findMany()).map(({ id, name }) => [id, name])),
  };
}
