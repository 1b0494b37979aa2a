import { z } from 'zod';

export const stopScopeSchema = z.enum([
  'everything',
  'agent',
  'capability',
  'tool',
  'use_case',
  'route',
  /** Holds a route to one model. */
  'pin',
  /** Hands a use case's runs to a queue. */
  'divert',
  'source',
]);
export type StopScope = z.infer<typeof stopScopeSchema>;

export const stopSchema = z.object({
  scope: stopScopeSchema,
  targetId: z.string().nullable(),
  /** Of a diversion. */
  queueKey: z.string().nullish(),
  /** Of a pin. */
  upstreamId: z.string().nullish(),
  model: z.string().nullish(),
});
export type Stop = z.infer<typeof stopSchema>;

export function stopOn(stops: readonly Stop[], scope: StopScope, targetId: string | null): Stop | undefined {
  return stops.find((stop) => stop.scope === scope && stop.targetId === targetId);
}

/** Whether no skill of an agent may be called, whatever the use case. */
export function isAgentStopped(stops: readonly Stop[], agentId: string): boolean {
  return Boolean(stopOn(stops, 'agent', agentId) ?? stopOn(stops, 'everything', null));
}

export function isStopped(
  stops: readonly Stop[],
  capability: { id: string; agentId: string; family?: string },
  useCaseKey: string,
): boolean {
  const target: Partial<Record<StopScope, string | null>> = {
    everything: null,
    agent: capability.agentId,
    capability: capability.id,
    // A tool's id is the family of its versions.
    tool: capability.family,
    use_case: useCaseKey,
  };
  return stops.some((stop) => stop.targetId === target[stop.scope]);
}
