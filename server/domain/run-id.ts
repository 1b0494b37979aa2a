import { v7 as uuidv7 } from 'uuid';

// A run's id begins with its `createdAt`. So an index that ends in a run's id lists runs in the order of time.

export function newRunId({ clockOffsetMs = 0 }: { clockOffsetMs?: number }): string {
  return uuidv7({ msecs: Date.now() - clockOffsetMs });
}

export const createdAtOf = (id: string): Date => new Date(parseInt(id.slice(0, 8) + id.slice(9, 13), 16));

/** Runs created from this instant have an id from this one, and earlier runs a lower one. */
export function firstIdAt(instant: string): string {
  const time = Math.max(0, Date.parse(instant)).toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-0000-0000-000000000000`;
}
