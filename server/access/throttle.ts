export interface Throttle {
  /** Counts an attempt, and says whether it is allowed. */
  take(key: string, now: number): boolean;
  forget(key: string): void;
}

export function createThrottle({ attempts, windowMs }: { attempts: number; windowMs: number }): Throttle {
  const windows = new Map<string, { endsAt: number; taken: number }>();
  return {
    take(key, now) {
      // Windows are equally long, so the map's order is the order in which they end.
      for (const [oldKey, { endsAt }] of windows) {
        if (endsAt > now) break;
        windows.delete(oldKey);
      }
      const window = windows.get(key) ?? { endsAt: now + windowMs, taken: 0 };
      windows.set(key, window);
      return ++window.taken <= attempts;
    },
    forget: (key) => void windows.delete(key),
  };
}
