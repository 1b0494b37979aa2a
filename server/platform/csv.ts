import { stringify } from 'csv-stringify/sync';

/** Rows for a spreadsheet. The mark makes it read UTF-8, and a name such as "=…" stays a name. */
export function toCsv(rows: unknown[][], { continues = false } = {}): string {
  return stringify(rows, {
    bom: !continues,
    escape_formulas: true,
    record_delimiter: 'windows',
    quoted_match: /[\r\n;\t]/,
  });
}
