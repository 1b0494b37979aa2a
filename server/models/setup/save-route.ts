import type { Caller } from '../../access/caller';
import { command } from '../../access/command';
import { schemaProblem } from '../../domain/contract';
import { notFound, Refusal } from '../../domain/errors';
import { targetsIn, type KeyedRoute, type Route } from '../../domain/model-route';
import type { Db } from '../../platform/database';
import { latestRelease, readConfiguration, saveConfiguration } from '../../policy/configuration';
import { ROUTES } from '../routes';
import { lockModels } from './save-upstream';

async function checkRoute(db: Db, route: Route): Promise<void> {
  const ids = [...new Set(targetsIn(route).map(({ upstreamId }) => upstreamId))];
  const upstreams = await db.upstream.findMany({ where: { id: { in: ids } } });
  if (upstreams.length < ids.length) throw notFound('upstream');
  const problem = route.cascade && schemaProblem({ pattern: route.cascade.mustMatch });
  if (problem) throw new Refusal('invalid', `cascade.mustMatch: ${problem}`);
  if (route.kind === 'chat') return;
  if (route.cascade || new Set(route.targets.map(({ model }) => model)).size > 1)
    throw new Refusal(
      'invalid',
      'An embedding route must name one model, because two models’ vectors cannot be compared.',
    );
  if (upstreams.some(({ kind }) => kind === 'anthropic'))
    throw new Refusal('invalid', 'Anthropic serves no embeddings.');
}

export function saveRoute(
  caller: Caller,
  { key, ...body }: KeyedRoute,
): Promise<{ key: string; version: number }> {
  return command(caller, 'models.manage', async (tx) => {
    await lockModels(tx);
    await checkRoute(tx.db, body);
    return saveConfiguration(tx, ROUTES, { key, body, authorId: caller.principal.id });
  });
}

export function retireRoute(caller: Caller, key: string): Promise<{ key: string; version: number }> {
  return command(caller, 'models.manage', async (tx) => {
    await lockModels(tx);
    if (!(await readConfiguration(tx.db, ROUTES, await latestRelease(tx.db))).has(key))
      throw notFound('route');
    return saveConfiguration(tx, ROUTES, { key, body: null, authorId: caller.principal.id });
  });
}
