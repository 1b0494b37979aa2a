import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import type { Download } from '../../domain/download';
import { filterSchema } from '../../domain/evidence/filter';
import { toCsv } from '../../platform/csv';
import { noteExport, today } from '../note-export';
import { OVERSIGHT } from './oversight';
import { ROLES } from './roles';
import type { Cell } from './table';
import { TIER_THREE } from './tier-three';

const SHOWN = 100;
const REPORTS = { 'tier-3': TIER_THREE, oversight: OVERSIGHT, roles: ROLES };

export const reportQuerySchema = filterSchema
  .pick({ from: true, to: true, teamId: true })
  .extend({ name: z.enum(['tier-3', 'oversight', 'roles']) });
type ReportQuery = z.infer<typeof reportQuerySchema>;

export const reportSchema = z.object({
  headings: z.array(z.string()),
  rows: z.array(z.array(z.union([z.string(), z.number(), z.null()]))),
  /** The CSV has the rest. */
  more: z.boolean(),
});

export async function readReport(
  caller: Caller,
  { name, ...filter }: ReportQuery,
): Promise<z.infer<typeof reportSchema>> {
  demand(caller, 'evidence.export');
  const rows: Cell[][] = [];
  for await (const page of REPORTS[name].rows(caller, filter)) if (rows.push(...page) > SHOWN) break;
  return { headings: REPORTS[name].headings, rows: rows.slice(0, SHOWN), more: rows.length > SHOWN };
}

export async function exportReport(caller: Caller, { name, ...filter }: ReportQuery): Promise<Download> {
  demand(caller, 'evidence.export');
  await noteExport(caller, { what: `${name} report`, filter });
  async function* pages(): AsyncIterable<string> {
    yield toCsv([REPORTS[name].headings]);
    for await (const page of REPORTS[name].rows(caller, filter)) yield toCsv(page, { continues: true });
  }
  return { fileName: `signalbox-${name}-${today()}.csv`, body: pages() };
}
