import type { Route } from '../../../domain/model-route';
import { ROUTES } from '../../../models/routes';
import { retireRoute, saveRoute } from '../../../models/setup/save-route';
import type { Path } from '../names';
import { bodiesOf, type Section } from '../section';

export const routes: Section<'routes', Route> = {
  name: 'routes',
  read: (db) => bodiesOf(db, ROUTES),
  toFile(route, names) {
    const named = ({ upstreamId, ...rest }: { upstreamId: string }): object => ({
      upstream: names.upstream.nameOf(upstreamId),
      ...rest,
    });
    return { ...route, targets: route.targets.map(named), cascade: route.cascade && named(route.cascade) };
  },
  fromFile({ targets, cascade, ...route }, names) {
    const found = <T extends { upstream: string }>(
      { upstream, ...rest }: T,
      path: Path,
    ): Omit<T, 'upstream'> & { upstreamId: string } => ({
      upstreamId: names.upstream.idOf(upstream, [...path, 'upstream']),
      ...rest,
    });
    return {
      ...route,
      targets: targets.map((target, place) => found(target, ['targets', place])),
      cascade: cascade && found(cascade, ['cascade']),
    };
  },
  save: (caller, key, route) => saveRoute(caller, { key, ...route }),
  remove: retireRoute,
};
