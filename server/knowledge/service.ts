import type { Platform } from '../platform/platform';
import { repeat } from '../platform/repeat';
import { remindOwners } from './corpus/remind';
import { expireMemory } from './memory/forget';
import { startPassageIndexer } from './retrieval/indexer';
import { warnOfStaleSnapshot } from './warn-stale';

const UPKEEP_MS = 10 * 60_000;

export function startKnowledge(platform: Platform): void {
  startPassageIndexer(platform);
  repeat(platform, 'document reviews', UPKEEP_MS, () => remindOwners(platform));
  repeat(platform, 'snapshot freshness', UPKEEP_MS, () => warnOfStaleSnapshot(platform));
  repeat(platform, 'memory expiry', UPKEEP_MS, () => expireMemory(platform));
}
