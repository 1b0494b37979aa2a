export interface ListStore<T> {
  /** Returns a function that takes the item out again. */
  add(item: T): () => void;
  remove(item: T): void;
  items(): readonly T[];
  /** What the server renders. */
  none(): readonly T[];
  subscribe(listener: () => void): () => void;
}

/** A list that any code may add to, shaped for `useSyncExternalStore`. */
export function createListStore<T>(): ListStore<T> {
  const none: readonly T[] = [];
  const listeners = new Set<() => void>();
  let items = none;
  function set(next: readonly T[]): void {
    items = next;
    for (const listener of listeners) listener();
  }
  const remove = (item: T): void => set(items.filter((other) => other !== item));
  return {
    add(item) {
      set([...items, item]);
      return () => remove(item);
    },
    remove,
    items: () => items,
    none: () => none,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
