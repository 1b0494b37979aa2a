import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import type { Capability } from '../../domain/capability';
import { targetsIn } from '../../domain/model-route';
import { sourceTag } from '../../domain/result';
import { isStopped } from '../../domain/stop-switch';
import { countOf, listOf } from '../../domain/words';
import type { Span } from '../../insights/buckets';
import { sum } from '../../insights/rollups';
import { currentRoutes } from '../../models/routes';
import { WORKFLOWS } from '../../planning/workflows/store';
import { Prisma } from '../../platform/generated/client';
import type { Platform } from '../../platform/platform';
import { configurationAt, currentRelease } from '../../policy/configuration';
import { activeStops } from '../../policy/stop-switches';
import { USE_CASES } from '../../policy/use-cases';
import { registryView } from '../../registry/view';
import { measureOutcomes } from '../health/measure';
import { readQueueHealth } from '../health/waiting';
import { CALLS, MODELS } from '../signals/rollups';
import { DAY_MINUTES, lastMinutes, totalOf } from '../signals/totals';
import { namesOf } from '../subjects';
import { checkAim, type Aim } from './targets';
import { EVERY, countUnfinished, unfinishedSchema } from './unfinished';

export const effectsSchema = z.object({
  /** Null for a route: nothing says beforehand which runs will ask for a model. */
  unfinished: unfinishedSchema.nullable(),
  /** What else to know before setting it, a sentence each. */
  notes: z.array(z.string()),
});
type Effects = z.infer<typeof effectsSchema>;

const MOST_NAMED = 6;

function listed(names: Iterable<string>): string {
  const all = [...new Set(names)];
  const more = all.length - MOST_NAMED;
  return listOf([
    ...all.slice(0, MOST_NAMED).map((name) => `“${name}”`),
    ...(more > 0 ? [`${more} more`] : []),
  ]);
}

const ifAny = (names: string[], say: (list: string) => string): string[] =>
  names.length > 0 ? [say(listed(names))] : [];

async function usedBy(platform: Platform, rows: { calls: number; useCaseKey: string }[]): Promise<string> {
  const used = rows.filter(({ calls }) => calls > 0);
  if (used.length === 0) return 'It had no calls in the last 24 hours.';
  const names = await namesOf(platform, 'use_case');
  const useCases = listed(used.map(({ useCaseKey }) => names.get(useCaseKey) ?? useCaseKey));
  return `It had ${countOf(totalOf(used, ['calls']).calls, 'call')} in the last 24 hours, for ${useCases}.`;
}

async function ofProvider(platform: Platform, { scope, targetId = '' }: Aim, day: Span): Promise<Effects> {
  const [registry, stops] = [await registryView(platform), await activeStops(platform)];
  const isHit = (capability: Capability): boolean => isStopped([{ scope, targetId }], capability, '');
  const hit = [...registry.byId.values()].filter(isHit);
  const standIns = (family: string): Capability[] =>
    (registry.byFamily.get(family) ?? []).filter((other) => !isHit(other) && !isStopped(stops, other, ''));
  const inService = hit.filter(({ id, tool }) => tool || registry.listed.has(id));
  const lost = inService.filter(({ family }) => standIns(family).length === 0);
  const workflows = [
    ...(await configurationAt(platform, WORKFLOWS, await currentRelease(platform))).values(),
  ].filter(({ body }) => body.steps.some((step) => lost.some(({ key }) => key === step.capability)));
  const names = await namesOf(platform, 'agent');
  const calls = await sum(platform, CALLS, { spans: [day], by: CALLS.keys, measures: ['calls'] });
  const ids = hit.map(({ id }) => id);
  return {
    // A step moves to another agent if there is one, unless a person was asked about this one.
    unfinished: await countUnfinished(platform.db, EVERY, {
      step: Prisma.sql`(s->>'family' = ANY(${lost.map(({ family }) => family)}::text[])
        OR coalesce(s->'phase'->'action', s->'approved'->'action')->>'capabilityId' = ANY(${ids}::text[]))`,
      ids: [...ids, ...lost.map(({ family }) => family)],
    }),
    notes: [
      await usedBy(
        platform,
        calls.filter(({ capabilityId }) => ids.includes(capabilityId)),
      ),
      ...ifAny(
        lost.map(({ name }) => name),
        (list) => `Nothing else offers ${list}.`,
      ),
      ...ifAny(
        inService.flatMap(({ family }) => standIns(family).map(({ agentName }) => agentName)),
        (list) => `Work moves to ${list} where the run may use it.`,
      ),
      ...ifAny(
        workflows.map(({ body }) => body.name),
        (list) => `These workflows will not run: ${list}.`,
      ),
      ...ifAny(
        hit.flatMap(({ tool }) => tool?.agentIds ?? []).map((id) => names.get(id) ?? id),
        (list) => `These agents are entitled to it: ${list}.`,
      ),
    ],
  };
}

async function ofRoute(
  platform: Platform,
  { targetId = '', upstreamId, model }: Aim,
  day: Span,
): Promise<Effects> {
  const all = await sum(platform, MODELS, { spans: [day], by: MODELS.keys, measures: ['calls'] });
  const rows = all.filter(({ route }) => route === targetId);
  const names = await namesOf(platform, 'agent');
  const route = (await currentRoutes(platform)).get(targetId)?.body;
  const models = route && model ? targetsIn(route) : [];
  const others = models.filter((other) => other.model !== model || other.upstreamId !== upstreamId);
  return {
    unfinished: null,
    notes: [
      await usedBy(platform, rows),
      ...ifAny(
        rows.flatMap(({ agentId }) => names.get(agentId) ?? []),
        (list) => `These agents called it: ${list}.`,
      ),
      ...ifAny(
        others.map((other) => other.model),
        (list) => `It will not ask ${list}, even when the pinned model fails.`,
      ),
      ...(model && others.length === models.length
        ? ['The route does not name this model, so check its spelling.']
        : []),
    ],
  };
}

async function ofDiversion(platform: Platform, useCaseKey: string, queueKey: string): Promise<string[]> {
  const {
    name = queueKey,
    open = 0,
    reviewers = 0,
  } = (await readQueueHealth(platform)).find(({ key }) => key === queueKey) ?? {};
  const useCase = (await configurationAt(platform, USE_CASES, await currentRelease(platform))).get(
    useCaseKey,
  );
  return [
    `“${name}” has ${countOf(open, 'open item')} and ${countOf(reviewers, 'reviewer')}.`,
    ...(useCase?.body.limits.endStates.includes('referred')
      ? []
      : [
          'This use case does not allow referrals, so its runs will end in a policy conflict and reach nobody.',
        ]),
  ];
}

async function ofRuns(platform: Platform, { targetId, queueKey }: Aim, day: Span): Promise<Effects> {
  const outcomes = [...(await measureOutcomes(platform, day))].filter(([key]) => key === (targetId ?? key));
  const started = outcomes.reduce((all, [, totals]) => all + totals.started, 0);
  return {
    unfinished: await countUnfinished(
      platform.db,
      targetId ? Prisma.sql`r."useCaseKey" = ${targetId}` : EVERY,
    ),
    notes: [
      `${countOf(started, 'run')} started in the last 24 hours.`,
      ...(targetId && queueKey
        ? await ofDiversion(platform, targetId, queueKey)
        : ['Calls to models and tools from outside a run are refused too.']),
    ],
  };
}

async function ofSource({ db }: Platform, id: string): Promise<Effects> {
  const cited = await db.runTag.count({ where: { tag: sourceTag(id) } });
  const remembered = await db.memoryItem.count({ where: { documentKey: id } });
  const citing = Prisma.sql`EXISTS (
    SELECT FROM json_array_elements(r.state->'steps') done, json_array_elements(done->'phase'->'sources') source
    WHERE source->>'id' = ${id})`;
  return {
    unfinished: await countUnfinished(
      db,
      Prisma.sql`strpos(r.state::text, ${JSON.stringify(id)}) > 0 AND ${citing}`,
    ),
    notes: [
      `${countOf(cited, 'run')} cited it so far.`,
      ...(remembered > 0
        ? [`${countOf(remembered, 'item')} of memory came from it, and will not be recalled.`]
        : []),
      ...((await db.document.count({ where: { key: id } })) > 0
        ? []
        : [
            'It is not in the corpus, so agents can still read it. Any run that cites it is handed to a person.',
          ]),
    ],
  };
}

/** What a switch would meet if it were set now. */
export async function previewStop(caller: Caller, aim: Aim): Promise<Effects> {
  demand(caller, 'stops.manage');
  const { platform } = caller;
  await checkAim(platform, aim);
  const day = lastMinutes(Date.now(), DAY_MINUTES);
  switch (aim.scope) {
    case 'agent':
    case 'capability':
    case 'tool':
      return ofProvider(platform, aim, day);
    case 'route':
    case 'pin':
      return ofRoute(platform, aim, day);
    case 'source':
      return ofSource(platform, aim.targetId ?? '');
    default:
      return ofRuns(platform, aim, day);
  }
}
