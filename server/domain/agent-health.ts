import { z } from 'zod';
import { DAY_MS } from './durations';

/** Best first. An agent is as healthy as its best instance. */
const HEALTH_STATES = ['healthy', 'trial', 'degraded', 'open'] as const;
export const healthSchema = z.enum(HEALTH_STATES);
export type Health = z.infer<typeof healthSchema>;

export const versionStatusSchema = z.enum(['active', 'deprecated', 'retired']);
export type VersionStatus = z.infer<typeof versionStatusSchema>;

export function bestHealth(instances: readonly { state: Health }[]): Health {
  return HEALTH_STATES.find((health) => instances.some(({ state }) => state === health)) ?? 'open';
}

/** What an instance says of itself, in a heartbeat or a response header. */
export const vitalsSchema = z.object({
  latencyMs: z.number().min(0).max(DAY_MS).optional(),
  errorRate: z.number().min(0).max(1).optional(),
  /** How many more calls it can take at once. */
  freeCapacity: z.number().min(0).max(1_000_000).optional(),
});
export type Vitals = z.infer<typeof vitalsSchema>;

export const VITALS_KEPT_MS = 30_000;

/** Why an instance's breaker moved. */
export const HEALTH_CAUSES = {
  calls_failed: 'Calls kept failing.',
  throttled: 'It kept turning calls away as too many.',
  probes_missed: 'It missed three probes in a row.',
  probes_passed: 'It answered three probes in a row.',
  trial_failed: 'A trial call failed.',
  trial_passed: 'Its trial calls succeeded.',
  recovered: 'The trouble has passed.',
  readmitted: 'An owner readmitted it.',
} as const;
export type HealthCause = keyof typeof HEALTH_CAUSES;
export const healthCauseSchema = z.enum(Object.keys(HEALTH_CAUSES) as [HealthCause, ...HealthCause[]]);
