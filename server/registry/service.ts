import type { Platform } from '../platform/platform';
import { startProbes } from './health/probe';
import { startVitals } from './health/vitals';
import { startBreakers } from './health/watch';
import { startCardRefresh } from './cards/refresh';

/** The loops that keep the registry true to the agents. Any number of workers can run them. */
export function startRegistry(platform: Platform): void {
  for (const start of [startProbes, startBreakers, startVitals, startCardRefresh]) start(platform);
}
