import type { EventBody } from '../domain/event';
import type { Db } from '../platform/database';
import { shortMemory } from './short-memory';

/** What is fixed when a run is made. */
export interface RunOrigin {
  id: string;
  caseId: string;
  teamId: string;
  parentId: string | null;
  requestId: string;
  useCaseKey: string;
  origin: string;
  dry: boolean;
}

export interface RunEvent {
  event: EventBody;
  run: RunOrigin;
}

/** Each fold asks after the same runs. */
const origins = shortMemory<string, RunOrigin>(5000);

/** Those of the events that belong to a run, each with its run. */
export async function withRuns(db: Db, events: EventBody[]): Promise<RunEvent[]> {
  const runs = new Map<string, RunOrigin | undefined>();
  for (const { runId } of events) if (runId) runs.set(runId, origins.get(runId));
  const missing = [...runs.keys()].filter((id) => !runs.get(id));
  if (missing.length > 0) {
    const [{ text }] = await db.$queryRaw<[{ text: string | null }]>`
      SELECT json_agg(r)::text AS text FROM unnest(${`{${missing.join()}}`}::text::uuid[]) AS wanted, LATERAL (
        SELECT id, "caseId", "teamId", "parentId", "requestId", "useCaseKey", origin, dry
        FROM "Run" WHERE id = wanted OFFSET 0
      ) r`;
    for (const run of JSON.parse(text ?? '[]') as RunOrigin[]) {
      runs.set(run.id, run);
      origins.set(run.id, run);
    }
  }
  return events.flatMap((event) => {
    const run = runs.get(event.runId ?? '');
    return run ? { event, run } : [];
  });
}
