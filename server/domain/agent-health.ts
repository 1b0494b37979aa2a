import { z } from 'zod';

/** Best first. An agent is as healthy as its best instance. */
export const HEALTH_STATES = ['healthy', 'trial', 'degraded', 'open'] as const;
export const healthSchema = z.enum(HEALTH_STATES);
export type Health = z.infer<typeof healthSchema>;

export const versionStatusSchema = z.enum(['active', 'deprecated', 'retired']);
export type VersionStatus = z.infer<typeof versionStatusSchema>;

export function bestHealth(instances: readonly { state: Health }[]): Health {
  return HEALTH_STATES.find((health) => instances.some(({ state }) => state === health)) ?? 'open';
}

/** What an instance says of itself, in a heartbeat or a response header. */
export const vitalsSchema = z.object({
  latencyMs: z.number().min(0).max(86_400_000).optional(),
  errorRate: z.number().min(0).max(1).optional(),
  /** How many more calls it can take at once. */
  freeCapacity: z.number().min(0).max(1_000_000).optional(),
});
export type Vitals = z.infer<typeof vitalsSchema>;

export const VITALS_KEPT_MS = 30_000;
