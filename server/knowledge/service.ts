import type { Platform } from '../platform/platform';
import { repeat } from '../platform/repeat';
import { remindOwners } from './corpus/remind';
import { expireMemory } from './memory/forget';
import { startPassageIndexer } from './retrieval/indexer';

const UPKEEP_MS = 10 * 60_000;

export function startKnowledge(platform: Platform): void {
  startPassageIndexer(platform);
  repeat(platform, 'document reviews', UPKEEP_MS, () => remindOwners(platform));
  repeat(platform, 'memory expiry', UPKEEP_MS, () => expireMemory(platform));
}
