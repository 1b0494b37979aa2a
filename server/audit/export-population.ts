import type { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import type { Download } from '../domain/download';
import { toCsv } from '../platform/csv';
import { listRuns, runQuerySchema } from '../runs/list';

const PAGE = 200;

export const populationSchema = runQuerySchema.omit({ cursor: true, limit: true }).strict();

type ListedRun = Awaited<ReturnType<typeof listRuns>>['items'][number];

/** Like the events, the population holds no content, so it can be handed to an outside auditor. */
const COLUMNS: Record<string, (run: ListedRun) => unknown> = {
  Run: (run) => run.id,
  'Started (UTC)': (run) => run.createdAt,
  Status: (run) => run.status,
  Reason: (run) => run.reason,
  Requester: (run) => run.requesterName,
  Team: (run) => run.teamName,
  Origin: (run) => run.origin,
  Steps: (run) => run.stepNames.join(', '),
  'Cost (USD)': (run) => run.spentUsd,
  'Active time (ms)': (run) => run.activeMs,
  'Marked wrong': (run) => (run.markedWrong ? 'yes' : 'no'),
};

/** Every run that the list shows for the same filters, read through the same query. */
export async function exportPopulation(
  caller: Caller,
  filters: z.infer<typeof populationSchema>,
): Promise<Download> {
  demand(caller, 'evidence.export');
  async function* pages(): AsyncIterable<string> {
    yield toCsv([Object.keys(COLUMNS)]);
    let cursor: string | undefined;
    do {
      const { items, nextCursor } = await listRuns(caller, { ...filters, cursor, limit: PAGE });
      yield toCsv(
        items.map((run) => Object.values(COLUMNS).map((cell) => cell(run))),
        { continues: true },
      );
      cursor = nextCursor ?? undefined;
    } while (cursor);
  }
  return { fileName: `signalbox-runs-${new Date().toISOString().slice(0, 10)}.csv`, body: pages() };
}
