import type { GateRefusal } from '../domain/gate';
import { perPlatform, type Platform } from '../platform/platform';
import type { RunContext } from './context';
import { reserveCall } from './metering';

/** By agent, how many calls this process has open. */
const openCallsOf = perPlatform(() => new Map<string, number>());

/**
 * One run's share of the limit on open calls to each agent. A run that waits on a slow call gives its slot
 * back, so without this limit one slow agent would gather runs without end.
 */
export interface Permits {
  hasRoom(agentId: string): boolean;
  /** Takes room at the agent, and the call's price in the shared budgets. */
  take(run: RunContext, call: Parameters<typeof reserveCall>[1]): Promise<GateRefusal | null>;
  giveBack(agentId: string): void;
  giveBackAll(): void;
}

/** To one agent, from a process with so many slots. */
export const openCallsAllowed = (runSlots: number): number => Math.max(runSlots, 32) * 2;

export function createPermits(platform: Platform): Permits {
  const open = openCallsOf(platform);
  const limit = openCallsAllowed(platform.config.runSlots);
  const held: string[] = [];
  function giveBack(agentId: string): void {
    const index = held.indexOf(agentId);
    if (index < 0) return;
    held.splice(index, 1);
    open.set(agentId, (open.get(agentId) ?? 1) - 1);
  }
  return {
    hasRoom: (agentId) => (open.get(agentId) ?? 0) < limit,
    async take(run, call) {
      held.push(call.agentId);
      open.set(call.agentId, (open.get(call.agentId) ?? 0) + 1);
      const refusal = await reserveCall(run, call);
      if (refusal) giveBack(call.agentId);
      return refusal;
    },
    giveBack,
    giveBackAll: () => [...held].forEach(giveBack),
  };
}
