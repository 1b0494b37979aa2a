const GENERATION_MS = 30_000;

export interface ShortMemory<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): void;
}

/**
 * Holds what was just made, for the folds that are about to ask for it. It forgets a generation at a time, after
 * `most` entries or half a minute, so it is only as large as the traffic needs and keeps no timer for an entry.
 */
export function shortMemory<Key, Value>(most: number, now = Date.now): ShortMemory<Key, Value> {
  let [newer, older, since] = [new Map<Key, Value>(), new Map<Key, Value>(), now()];
  return {
    get: (key) => newer.get(key) ?? older.get(key),
    set(key, value) {
      if (newer.size >= most || now() - since > GENERATION_MS)
        [newer, older, since] = [new Map(), newer, now()];
      newer.set(key, value);
    },
  };
}
