import { randomUUID } from 'node:crypto';
import { v7 as uuidv7 } from 'uuid';
import type { Guardrails } from '../domain/guardrails';
import type { JsonObject } from '../domain/json';
import type { Route } from '../domain/model-route';
import type { PriorityMode } from '../domain/use-case';
import { INSERT_EVENTS, append, type EventDraft } from '../evidence/append';
import { EVENT_ROWS } from '../evidence/rows';
import type { Platform } from '../platform/platform';
import { configurationAt } from '../policy/configuration';
import { modeAt } from '../policy/mode';
import { liveRelease } from '../policy/rollout';
import { activeStops } from '../policy/stop-switches';
import { USE_CASES } from '../policy/use-cases';
import { GatewayError } from './errors';
import type { HangUp } from './exchange';
import { createGuard, type Guard } from './guardrails/guard';
import { countRefusal } from './observe';
import type { Payer } from './payer';
import { ROUTES } from './routes';
import { demandNotStopped, pinOf, underPin } from './switches';

export interface CallOptions {
  hangUp?: HangUp;
  /** The name and version of the prompt template, for the evidence. */
  template?: string;
}

/** One request to the gateway. It may take several models to answer. */
export interface ModelCall extends CallOptions {
  platform: Platform;
  payer: Payer;
  requestId: string;
  release: number;
  route: Route & { key: string; version: number; pinned?: true };
  priorityMode: PriorityMode;
  guardrails: Guardrails;
  guard: Guard;
}

export async function openCall(
  platform: Platform,
  payer: Payer,
  kind: Route['kind'],
  request: JsonObject & { model: string },
  { hangUp, template }: CallOptions,
): Promise<ModelCall> {
  const release = payer.run?.release ?? payer.release ?? (await liveRelease(platform));
  const routes = await configurationAt(platform, ROUTES, release);
  const route = routes.get(request.model);
  if (route?.body.kind !== kind) {
    const known = [...routes.values()].filter(({ body }) => body.kind === kind).map(({ key }) => key);
    const advice =
      known.length > 0 ? `Ask for ${known.join(' or ')}.` : 'An admin adds one in Settings, Models.';
    throw new GatewayError(
      'model_not_found',
      `There is no ${kind} route “${request.model.slice(0, 100)}”. ${advice}`,
    );
  }
  const useCase = (await configurationAt(platform, USE_CASES, release)).get(payer.useCaseKey)?.body;
  if (!useCase) throw new GatewayError('forbidden', 'The use case of this key has been retired.');
  const stops = await activeStops(platform);
  demandNotStopped(stops, payer, route.key);
  const pin = pinOf(stops, route.key);
  return {
    platform,
    payer,
    release,
    hangUp,
    template,
    requestId: randomUUID(),
    route: {
      ...underPin(route.body, pin),
      key: route.key,
      version: route.version,
      pinned: pin ? true : undefined,
    },
    priorityMode: payer.run?.priorityMode ?? modeAt(useCase, Date.now()),
    guardrails: useCase.guardrails,
    guard: createGuard(useCase.guardrails, () => JSON.stringify(request)),
  };
}

/** It names a call's hold too. */
export const newModelStream = (): string => `model:${uuidv7()}`;

export function draftOf(call: ModelCall, type: string, ...facts: JsonObject[]): EventDraft {
  const { payer, route, release, requestId, template, guard } = call;
  const { teamId, useCaseKey, agentId, run, actor } = payer;
  const data = {
    requestId,
    teamId,
    useCaseKey,
    agentId,
    stepId: run?.stepId,
    spentBy: run ? 'run' : actor.kind === 'system' ? 'system' : 'background',
    route: route.key,
    routeVersion: route.version,
    pinned: route.pinned,
    template,
    guardrails: guard.findings,
  };
  // Spreading this many fields takes several times as long.
  Object.assign(data, ...facts);
  return { type, release, runId: run?.runId, parents: run?.parents, data };
}

/** Records that no model was asked, and throws why. */
export async function refuse(call: ModelCall, error: GatewayError, data: JsonObject = {}): Promise<never> {
  countRefusal(call, error.code);
  const draft = draftOf(call, 'model.refused', { code: error.code, ...data });
  const event = append({ stream: newModelStream(), seq: 0, hash: null }, draft, call.payer.actor, new Date());
  await call.platform.pool.query({
    name: 'refusal',
    text: INSERT_EVENTS,
    values: EVENT_ROWS.values([event]),
  });
  throw error;
}
