import { DEFAULT_QUEUE, queueSchema, type Queue } from '../../domain/queue';
import type { Db } from '../../platform/database';
import type { Platform } from '../../platform/platform';
import {
  configurationAt,
  currentRelease,
  readConfiguration,
  type ConfigurationKind,
  type Configured,
} from '../../policy/configuration';

const GENERAL = queueSchema.parse({ name: 'General' });

export const QUEUES: ConfigurationKind<Queue> = {
  name: 'queue',
  schema: queueSchema,
  builtIn: { [DEFAULT_QUEUE]: GENERAL },
};

export type Queues = Map<string, Configured<Queue>>;

const NEWEST = 2 ** 31 - 1;

/** Who works a queue is a matter of today, so queues are not pinned to a run's release as rules are. */
export const readQueues = (db: Db): Promise<Queues> => readConfiguration(db, QUEUES, NEWEST);

/** The same from memory. Not for use inside a transaction. */
export async function currentQueues(platform: Platform): Promise<Queues> {
  return configurationAt(platform, QUEUES, await currentRelease(platform));
}

/** An older release may name a queue that has since been retired. Its items go to the default one. */
export function queueOf(queues: Queues, key: string): Configured<Queue> {
  return queues.get(key) ?? queues.get(DEFAULT_QUEUE) ?? { key: DEFAULT_QUEUE, version: 0, body: GENERAL };
}
