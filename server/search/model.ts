import { createDispatcher } from '../platform/network/outbound-dispatcher';
import { perPlatform } from '../platform/platform';
import type { Vector } from './vector';

/** Turns texts into vectors, in this process or at an endpoint. */
export interface Model {
  /** Changes whenever the vectors would. */
  id: string;
  embed(texts: string[]): Promise<Vector[]>;
  close(): Promise<unknown>;
}

/**
 * For the hub and the embeddings endpoint. Their addresses are the operator's own settings and often sit on
 * a private network, so the guard on agents' addresses does not apply.
 */
export const operatorDispatcher = perPlatform(({ config }) =>
  createDispatcher(config.environment, null, { headersTimeout: 60_000, bodyTimeout: 60_000 }),
);
