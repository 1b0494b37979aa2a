import { routeSchema, type Route } from '../domain/model-route';
import type { Platform } from '../platform/platform';
import {
  configurationAt,
  currentRelease,
  type ConfigurationKind,
  type Configured,
} from '../policy/configuration';
import { liveRelease } from '../policy/rollout';

export const ROUTES: ConfigurationKind<Route> = { name: 'model_route', schema: routeSchema, builtIn: {} };

export async function currentRoutes(platform: Platform): Promise<Map<string, Configured<Route>>> {
  return configurationAt(platform, ROUTES, await currentRelease(platform));
}

export async function routeNames(platform: Platform, release?: number): Promise<string[]> {
  return [...(await configurationAt(platform, ROUTES, release ?? (await liveRelease(platform)))).keys()];
}
