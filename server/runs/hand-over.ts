import { perPlatform } from '../platform/platform';
import type { Lease } from './claim';

/** Room that a worker has set aside for one run. Call it once: with the run, or with null if there is none after all. */
export type Place = (lease: Lease | null) => void;

/**
 * How a new run reaches the worker in its own process without a trip through the queue. Its job is still
 * made, but is not due until the worker stops putting it off, so another worker gets it if this one dies.
 */
export const handOver = perPlatform((): { findPlace: () => Place | null } => ({ findPlace: () => null }));
