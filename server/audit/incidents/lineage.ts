import type { Caller } from '../../access/caller';
import { Refusal } from '../../domain/errors';
import { readRecord, type Recorded } from '../story/record';

const MAX_RUNS = 20;

const runsBehind = (events: Recorded[]): string[] =>
  events.flatMap(({ parents }) =>
    parents.flatMap(({ stream }) => (stream.startsWith('run:') ? stream.slice('run:'.length) : [])),
  );

/** A run's events and those of the runs that it follows from: its parent, or one whose results it kept. */
export async function withLineage(caller: Caller, runId: string, own: Recorded[]): Promise<Recorded[]> {
  const events = [...own];
  const ids = new Set(runsBehind(own));
  for (const id of ids) {
    if (id === runId) continue;
    try {
      const earlier = (await readRecord(caller, id)).events;
      events.push(...earlier);
      for (const behind of runsBehind(earlier)) if (ids.size < MAX_RUNS) ids.add(behind);
    } catch (error) {
      // The walk stops at a run that the caller may not see.
      if (!(error instanceof Refusal)) throw error;
    }
  }
  return events;
}
