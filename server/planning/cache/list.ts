import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { mayUse } from '../../domain/capability';
import { notFound } from '../../domain/errors';
import { toUsd } from '../../domain/money';
import { can } from '../../domain/roles';
import type { Prisma } from '../../platform/generated/client';
import { configurationAt, currentRelease } from '../../policy/configuration';
import { USE_CASES } from '../../policy/use-cases';
import { registryView } from '../../registry/view';
import { templateOf } from './library';
import { meanRunMicros, retirementSchema, runsNeeded, templateStatusSchema } from './record';
import { cacheSettings } from './settings';
import { contractOf, membersOf } from './structure';

export const templateQuerySchema = z.object({
  status: z.enum([...templateStatusSchema.options, 'pinned']).optional(),
  cursor: z.uuid().optional(),
  limit: z.int().min(1).max(200).default(50),
});

export const templateSummarySchema = z.object({
  id: z.string(),
  shape: z.string(),
  teamId: z.string(),
  teamName: z.string(),
  useCaseKey: z.string(),
  useCaseName: z.string(),
  steps: z.array(
    z.object({
      id: z.string(),
      capability: z.string(),
      name: z.string(),
      after: z.array(z.string()),
      /** The arguments that it takes from earlier steps. */
      wired: z.array(z.string()),
      /** Why it could not be served now. */
      trouble: z.enum(['unavailable', 'new_contract']).nullable(),
    }),
  ),
  status: templateStatusSchema,
  pinned: z.boolean(),
  retiredFor: retirementSchema.nullable(),
  /** The successes that it lacks before it is served. */
  runsNeeded: z.int(),
  uses: z.int(),
  lastUsedAt: z.string().nullable(),
  /** Runs of this plan that succeeded or failed, whether it was served or planned afresh. */
  runs: z.int(),
  /** An answer that was marked wrong is no success. */
  successRate: z.number().nullable(),
  markedWrong: z.int(),
  meanCostUsd: z.number(),
  meanActiveMs: z.number(),
  savedUsd: z.number(),
  checks: z.int(),
  disagreements: z.int(),
  /** The requests that it is known by. With none left, it cannot be matched. */
  examples: z.int(),
  workflowKey: z.string().nullable(),
  createdAt: z.string(),
});
type Summary = z.infer<typeof templateSummarySchema>;

export const templatePageSchema = z.object({
  items: z.array(templateSummarySchema),
  nextCursor: z.string().nullable(),
  enabled: z.boolean(),
});

/** Those of the caller's teams, less any with a skill that the caller may not use. */
export async function visibleTemplates({
  platform,
  principal,
}: Caller): Promise<Prisma.PlanTemplateWhereInput> {
  if (can(principal, 'runs.read_all')) return {};
  const skills = [...(await registryView(platform)).byId.values()];
  const hidden = new Set(skills.map(({ family }) => family));
  for (const skill of skills) if (mayUse(principal, skill)) hidden.delete(skill.family);
  return { teamId: { in: principal.teamIds }, NOT: { families: { hasSome: [...hidden] } } };
}

async function summaries(
  caller: Caller,
  where: Prisma.PlanTemplateWhereInput,
  page: Pick<Prisma.PlanTemplateFindManyArgs, 'take' | 'skip' | 'cursor'>,
): Promise<Summary[]> {
  demand(caller, 'adoption.read');
  const { platform } = caller;
  const rows = await platform.db.planTemplate.findMany({
    where: { AND: [where, await visibleTemplates(caller)] },
    orderBy: [{ uses: 'desc' }, { id: 'desc' }],
    include: { _count: { select: { examples: { where: { against: false } } } } },
    ...page,
  });
  const teams = await platform.db.team.findMany({ where: { id: { in: rows.map(({ teamId }) => teamId) } } });
  const useCases = await configurationAt(platform, USE_CASES, await currentRelease(platform));
  const registry = await registryView(platform);

  return rows.map((row) => {
    const template = templateOf(row);
    const { id, shape, teamId, useCaseKey, status, pinned, uses, record, workflowKey } = template;
    const { successes, failures, markedWrong, checks, disagreements } = record;
    const runs = successes + failures;
    return {
      ...{
        id,
        shape,
        teamId,
        useCaseKey,
        status,
        pinned,
        uses,
        runs,
        markedWrong,
        checks,
        disagreements,
        workflowKey,
      },
      teamName: teams.find((team) => team.id === teamId)?.name ?? '',
      useCaseName: useCases.get(useCaseKey)?.body.name ?? useCaseKey,
      steps: template.steps.map(({ family, contracts, wires, ...step }) => ({
        ...step,
        wired: Object.keys(wires),
        trouble: !registry.byFamily.has(family)
          ? 'unavailable'
          : membersOf(registry, family).every((skill) => contracts.includes(contractOf(skill)))
            ? null
            : 'new_contract',
      })),
      retiredFor: status === 'retired' ? record.retiredFor : null,
      runsNeeded: runsNeeded(template, cacheSettings(platform).proofRuns),
      lastUsedAt: template.lastUsedAt?.toISOString() ?? null,
      successRate: runs > 0 ? Math.max(0, successes - markedWrong) / runs : null,
      meanCostUsd: toUsd(meanRunMicros(record)),
      meanActiveMs: Math.round(record.activeMs / (successes || 1)),
      savedUsd: toUsd(record.savedMicros),
      examples: row._count.examples,
      createdAt: template.createdAt.toISOString(),
    };
  });
}

/** The most used first. */
export async function listTemplates(
  caller: Caller,
  { status, cursor, limit }: z.infer<typeof templateQuerySchema>,
): Promise<z.infer<typeof templatePageSchema>> {
  const where = status === 'pinned' ? { pinned: true } : { status };
  const found = await summaries(caller, where, {
    take: limit + 1,
    cursor: cursor ? { id: cursor } : undefined,
  });
  return {
    items: found.slice(0, limit),
    nextCursor: found[limit]?.id ?? null,
    enabled: cacheSettings(caller.platform).enabled,
  };
}

export async function getTemplate(caller: Caller, id: string): Promise<Summary> {
  const [found] = await summaries(caller, { id }, {});
  if (!found) throw notFound('template');
  return found;
}
