import { createBatcher } from './batcher';
import { perPlatform, type Platform } from './platform';

/**
 * Reads one row by its key, in a query shared with all who ask at the same moment. Nothing is kept: the query
 * starts after the question, so it sees every earlier commit. Never use it inside a transaction.
 */
export function lookup<Row>(
  load: (platform: Platform, keys: string[]) => Promise<Row[]>,
  keyOf: (row: Row) => string,
): (platform: Platform, key: string) => Promise<Row | undefined> {
  const batcherOf = perPlatform((platform) =>
    createBatcher<string, Row | undefined>({ maxSize: 256 }, async (keys) => {
      const rows = new Map((await load(platform, [...new Set(keys)])).map((row) => [keyOf(row), row]));
      return keys.map((key) => rows.get(key));
    }),
  );
  return (platform, key) => batcherOf(platform)(key);
}
