import { z } from 'zod';
import type { Caller } from '../access/caller';
import type { Download } from '../domain/download';
import { labelOf } from '../domain/fields';
import { toCsv } from '../platform/csv';
import { readForecast, whatIfSchema } from './capacity/forecast';
import { overviewQuerySchema, readOverview } from './health/overview';

/** The parameters of a download arrive as text. */
const fromText = <T extends z.ZodType>(schema: T): z.ZodPreprocess<T> =>
  z.preprocess((text) => (text === undefined ? text : Number(text)), schema);

const whatIf = whatIfSchema.shape;

export const operationsExportSchema = z.object({
  table: z.enum([
    'runs',
    'agents',
    'tools',
    'routes',
    'drift',
    'queues',
    'useCases',
    'pressures',
    'staffing',
  ]),
  minutes: fromText(overviewQuerySchema.shape.minutes),
  useCase: whatIf.useCase,
  volume: fromText(whatIf.volume),
  referralRate: fromText(whatIf.referralRate),
  onTime: fromText(whatIf.onTime),
});

async function rowsOf(
  caller: Caller,
  { table, minutes, ...asked }: z.infer<typeof operationsExportSchema>,
): Promise<object[]> {
  if (table === 'useCases' || table === 'pressures' || table === 'staffing')
    return (await readForecast(caller, asked))[table];
  const overview = await readOverview(caller, { minutes });
  return table === 'runs'
    ? overview.series.map(({ runs, ...period }) => ({ ...period, ...runs }))
    : overview[table];
}

/** One table of the Operations screen, from the query that the screen itself makes. */
export async function exportOperations(
  caller: Caller,
  query: z.infer<typeof operationsExportSchema>,
): Promise<Download> {
  const rows = (await rowsOf(caller, query)).map((row) =>
    Object.entries(row).filter(([, value]) => !Array.isArray(value)),
  );
  const header = rows[0]?.map(([name]) => labelOf(name)) ?? ['Nothing was measured'];
  const cells = rows.map((row) =>
    row.map(([, value]) => (typeof value === 'boolean' ? String(value) : value)),
  );
  return { fileName: `operations-${query.table}.csv`, body: toCsv([header, ...cells]) };
}
