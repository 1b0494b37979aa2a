import type { Caller } from '../access/caller';
import { pagesOf } from '../access/select-runs';
import type { Download } from '../domain/download';
import type { Filter } from '../domain/evidence/filter';
import { toCsv } from '../platform/csv';
import { noteExport, recordable, today } from './note-export';
import { RUN_HEADINGS, runCells, runRows } from './rows';
import { populationOf } from './search';

const PAGE = 200;

/** Every run that the workspace lists for the same filter, read through the same query. */
export async function exportPopulation(caller: Caller, filter: Filter): Promise<Download> {
  const { db } = caller.platform;
  const population = await populationOf(caller, filter);
  await noteExport(caller, { what: 'population', filter: recordable(filter) });
  async function* pages(): AsyncIterable<string> {
    yield toCsv([RUN_HEADINGS]);
    for await (const ids of pagesOf(db, population, PAGE))
      yield toCsv((await runRows(db, ids)).map(runCells), { continues: true });
  }
  return { fileName: `signalbox-runs-${today()}.csv`, body: pages() };
}
