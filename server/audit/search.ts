import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { cursorSchema, pageOfRuns, totalSchema, type Selection } from '../access/select-runs';
import { visibleProviders } from '../access/visibility';
import { filterFields, type Filter } from '../domain/evidence/filter';
import { configurationAt, currentRelease } from '../policy/configuration';
import { USE_CASES } from '../policy/use-cases';
import { sealedRuns } from '../review/seeds/sealed';
import { indexRuns } from './index-runs';
import { boundsOf, matching, waysTo } from './population';
import { runRowSchema, runRows } from './rows';

const CHOICES_LIMIT = 2000;

export const searchSchema = z.object({
  ...filterFields,
  cursor: cursorSchema.optional(),
  limit: z.int().min(1).max(200).default(50),
});

export const searchPageSchema = z.object({
  items: z.array(runRowSchema),
  nextCursor: z.string().nullable(),
  total: totalSchema,
});

/** The runs that a filter finds for this caller. */
export async function populationOf(caller: Caller, filter: Filter): Promise<Selection> {
  demand(caller, 'evidence.export');
  const { platform, principal } = caller;
  const { db } = platform;
  await indexRuns(platform);
  const without = filter.source === undefined ? [] : await sealedRuns(db, principal);
  const { from, to } = boundsOf(principal, filter);
  return { where: matching(principal, filter, without), ways: await waysTo(db, filter), from, to };
}

export async function searchRuns(
  caller: Caller,
  { cursor, limit, ...filter }: z.output<typeof searchSchema>,
): Promise<z.infer<typeof searchPageSchema>> {
  const { db } = caller.platform;
  const { ids, ...page } = await pageOfRuns(db, await populationOf(caller, filter), { limit, cursor });
  return { items: await runRows(db, ids), ...page };
}

/** The whole count, where a search gave up. It takes as long as the population is large. */
export async function countPopulation(caller: Caller, filter: Filter): Promise<{ count: number }> {
  const { where } = await populationOf(caller, filter);
  const [counted] = await caller.platform.db.$queryRaw<
    [{ count: number }]
  >`SELECT count(*)::int FROM "Run" r WHERE ${where}`;
  return counted;
}

const options = z.array(z.object({ value: z.string(), label: z.string() }));
export const choicesSchema = z.object({
  teamId: options,
  useCase: options,
  agentId: options,
  versionId: options,
  capability: options,
  reviewerId: options,
});

/** What the workspace's filters offer. Retired agents are among it, since their runs remain. */
export async function searchChoices(caller: Caller): Promise<z.infer<typeof choicesSchema>> {
  demand(caller, 'evidence.export');
  const { platform, principal } = caller;
  const { db } = platform;
  const { teamIds } = boundsOf(principal, {});
  const agent = visibleProviders(principal);
  const named = { select: { id: true, name: true }, orderBy: { name: 'asc' }, take: CHOICES_LIMIT } as const;
  const [teams, agents, versions, skills, reviewers, useCases] = await Promise.all([
    db.team.findMany({ ...named, where: teamIds ? { id: { in: teamIds } } : {} }),
    db.agent.findMany({ ...named, where: agent }),
    db.agentVersion.findMany({
      where: { agent },
      select: { id: true, version: true, agent: { select: { name: true } } },
      orderBy: [{ agent: { name: 'asc' } }, { createdAt: 'desc' }],
      take: CHOICES_LIMIT,
    }),
    db.capability.groupBy({
      by: ['key'],
      where: { agent },
      _min: { name: true },
      orderBy: { key: 'asc' },
      take: CHOICES_LIMIT,
    }),
    db.$queryRaw<{ id: string; name: string }[]>`
      SELECT id, name FROM "Principal" p WHERE kind = 'person' AND (
        SELECT TRUE FROM "Vote" v JOIN "Review" w ON w.id = v."reviewId"
        WHERE v."personId" = p.id AND (${!teamIds} OR w."teamId" = ANY(${teamIds ?? []}::uuid[])) LIMIT 1
      ) ORDER BY name`,
    configurationAt(platform, USE_CASES, await currentRelease(platform)),
  ]);
  const byName = (rows: { id: string; name: string }[]): z.infer<typeof options> =>
    rows.map(({ id, name }) => ({ value: id, label: name }));
  return {
    teamId: byName(teams),
    agentId: byName(agents),
    reviewerId: byName(reviewers),
    useCase: [...useCases.values()].map(({ key, body }) => ({ value: key, label: body.name })),
    versionId: versions.map(({ id, version, agent }) => ({ value: id, label: `${agent.name} ${version}` })),
    capability: skills.map(({ key, _min }) => ({ value: key, label: `${_min.name} (${key})` })),
  };
}
