import { demand, type Caller } from '../../access/caller';
import { command } from '../../access/command';
import { thresholdsSchema, type Thresholds } from '../../domain/release';
import type { Db } from '../../platform/database';
import {
  latestRelease,
  readConfiguration,
  saveConfiguration,
  type ConfigurationKind,
} from '../../policy/configuration';

export const THRESHOLDS_KEY = 'evaluation';
const DEFAULTS = thresholdsSchema.parse({});

export const THRESHOLDS: ConfigurationKind<Thresholds> = {
  name: 'thresholds',
  schema: thresholdsSchema,
  builtIn: { [THRESHOLDS_KEY]: DEFAULTS },
};

/** A candidate is judged by those of its base, so that it cannot lower its own bar. */
export async function thresholdsAt(db: Db, release: number): Promise<Thresholds> {
  return (await readConfiguration(db, THRESHOLDS, release)).get(THRESHOLDS_KEY)?.body ?? DEFAULTS;
}

export async function getThresholds(caller: Caller): Promise<Thresholds> {
  demand(caller, 'releases.read');
  return thresholdsAt(caller.platform.db, await latestRelease(caller.platform.db));
}

export function saveThresholds(caller: Caller, body: Thresholds): Promise<{ key: string; version: number }> {
  return command(caller, 'policy.manage', (tx) =>
    saveConfiguration(tx, THRESHOLDS, { key: THRESHOLDS_KEY, body, authorId: caller.principal.id }),
  );
}
