import { z } from 'zod';

export const stopScopeSchema = z.enum(['everything', 'agent', 'capability', 'tool', 'use_case']);

export const stopSchema = z.object({ scope: stopScopeSchema, targetId: z.string().nullable() });
export type Stop = z.infer<typeof stopSchema>;

export function isStopped(
  stops: readonly Stop[],
  capability: { id: string; agentId: string; family?: string },
  useCaseKey: string,
): boolean {
  const target = {
    everything: null,
    agent: capability.agentId,
    capability: capability.id,
    // A tool's id is the family of its versions.
    tool: capability.family,
    use_case: useCaseKey,
  };
  return stops.some((stop) => stop.targetId === target[stop.scope]);
}
