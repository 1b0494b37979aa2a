import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { Refusal, notFound } from '../../domain/errors';
import { plainText } from '../../domain/json';
import { modelNameSchema, targetsIn } from '../../domain/model-route';
import { sourceTag } from '../../domain/result';
import { stopScopeSchema, type StopScope } from '../../domain/stop-switch';
import { currentRoutes } from '../../models/routes';
import { upstreamsView } from '../../models/upstreams';
import type { Platform } from '../../platform/platform';
import { namesOf } from '../subjects';

/** What a switch is aimed at. */
export const aimSchema = z.object({
  scope: stopScopeSchema,
  /** An id; for a use case or a route its key, and for a source the id by which it is cited. */
  targetId: plainText(200).min(1).optional(),
  /** For `divert`. */
  queueKey: plainText(64).min(1).optional(),
  /** For `pin`. */
  upstreamId: z.uuid().optional(),
  model: modelNameSchema.min(1).optional(),
});
export type Aim = z.infer<typeof aimSchema>;

export const subjectQuerySchema = z.object({
  kind: z.enum(['agent', 'capability', 'tool', 'use_case', 'route', 'queue', 'upstream']),
});

/** Everything of one kind, by name, for the pickers of the Operations screen. */
export async function listSubjects(
  caller: Caller,
  { kind }: z.infer<typeof subjectQuerySchema>,
): Promise<{ id: string; name: string }[]> {
  demand(caller, 'stops.manage');
  const { platform } = caller;
  const all =
    kind === 'upstream'
      ? [...(await upstreamsView(platform)).values()].map(({ id, name }) => ({ id, name }))
      : [...(await namesOf(platform, kind))].map(([id, name]) => ({ id, name }));
  return all.sort((a, b) => a.name.localeCompare(b.name));
}

const KINDS = {
  agent: 'agent',
  capability: 'capability',
  tool: 'tool',
  use_case: 'use_case',
  divert: 'use_case',
  route: 'route',
  pin: 'route',
} as const;

/** Null when there is no such thing. A source need not be in the corpus: an agent's own counts once it has been cited. */
async function nameOf(
  platform: Platform,
  scope: Exclude<StopScope, 'everything'>,
  id: string,
): Promise<string | null> {
  if (scope !== 'source') return (await namesOf(platform, KINDS[scope], Date.now())).get(id) ?? null;
  const { db } = platform;
  const known =
    (await db.document.findUnique({ where: { key: id }, select: { id: true } })) ??
    (await db.runTag.findFirst({ where: { tag: sourceTag(id) } }));
  return known && id;
}

async function pinnedModel(
  platform: Platform,
  routeKey: string,
  upstreamId: string,
  model: string,
): Promise<string> {
  const upstream = (await upstreamsView(platform, Date.now())).get(upstreamId);
  if (!upstream) throw notFound('upstream');
  const route = (await currentRoutes(platform)).get(routeKey)?.body;
  if (route?.kind === 'embedding' && !targetsIn(route).some((target) => target.model === model))
    throw new Refusal(
      'invalid',
      'Vectors of different models cannot be compared, so this route keeps its model.',
    );
  return `${model} at ${upstream.name}`;
}

/** Refuses a switch that would do nothing, and gives the others their name as it is now. */
export async function checkAim(platform: Platform, aim: Aim): Promise<string> {
  const { scope, targetId, queueKey, upstreamId, model } = aim;
  if ((scope === 'everything') !== (targetId === undefined))
    throw new Refusal('invalid', 'Give a targetId for every scope but "everything".');
  if ((scope === 'divert') !== (queueKey !== undefined))
    throw new Refusal('invalid', 'Give a queueKey for the scope "divert", and for no other.');
  if ([upstreamId, model].some((given) => (scope === 'pin') !== (given !== undefined)))
    throw new Refusal('invalid', 'Give an upstreamId and a model for the scope "pin", and for no other.');
  if (scope === 'everything' || targetId === undefined) return 'All calls';

  const name = await nameOf(platform, scope, targetId);
  if (name === null)
    throw notFound(
      scope === 'source' ? scope : KINDS[scope].replace('_', ' ').replace('capability', 'skill'),
    );
  if (upstreamId && model) return `${name}, to ${await pinnedModel(platform, targetId, upstreamId, model)}`;
  if (!queueKey) return name;
  const queue = (await namesOf(platform, 'queue', Date.now())).get(queueKey);
  if (!queue) throw notFound('queue');
  return `${name}, to ${queue}`;
}
