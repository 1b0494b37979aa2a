import type { Envelope } from '../domain/envelope';
import type { RunRequest } from '../domain/plan';
import type { Principal } from '../domain/principal';
import type { Stop } from '../domain/stop-switch';
import type { PriorityMode } from '../domain/use-case';
import type { Content } from '../evidence/content';
import type { Platform } from '../platform/platform';
import type { Reputation } from '../registry/reputation/score';
import type { Registry } from '../registry/view';
import type { Permits } from './bulkhead';

/** What planning and calls know of the run that they serve, as it stands at this moment. */
export interface RunContext {
  platform: Platform;
  runId: string;
  release: number;
  dry: boolean;
  envelope: Envelope;
  priorityMode: PriorityMode;
  principal: Principal;
  request: RunRequest;
  registry: Registry;
  /** Absent in a replay, as today's figures say nothing of that day. */
  reputationOf?: (capabilityId: string) => Reputation;
  stops: readonly Stop[];
  content: Content;
  permits: Permits;
  /** True while many runs wait for a worker. */
  pressed: boolean;
  now: number;
}
