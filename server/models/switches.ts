import type { Route, Target } from '../domain/model-route';
import { isStopped, stopOn, type Stop } from '../domain/stop-switch';
import { GatewayError } from './errors';
import type { Payer } from './payer';

export function pinOf(stops: readonly Stop[], routeKey: string): Target | null {
  const { upstreamId, model } = stopOn(stops, 'pin', routeKey) ?? {};
  return upstreamId && model ? { upstreamId, model } : null;
}

export function demandNotStopped(stops: readonly Stop[], payer: Payer, routeKey: string): void {
  if (
    stopOn(stops, 'route', routeKey) ||
    isStopped(stops, { id: '', agentId: payer.agentId ?? '' }, payer.useCaseKey)
  )
    throw new GatewayError('stopped', 'A stop switch forbids this call for now.');
}

/** A pin overrides every release: its model is asked alone, with no fallback and no cascade. */
export function underPin(route: Route, pin: Target | null): Route {
  return pin ? { ...route, targets: [{ preferredIn: [], ...pin }], cascade: null } : route;
}
