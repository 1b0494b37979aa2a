type Cell = string | number | Uint8Array | null | undefined;

/** A column's SQL type, and how to read it from a row. Bytes go as they are, and all else as text. */
type Column<Row> = [type: string, read: (row: Row) => Cell];

/**
 * Many rows as the parameters of one statement, an array for each column. The statement is the same text
 * whatever their number, so it is prepared once. The arrays are binary, which spares both sides the
 * quoting and the parsing that JSON would need.
 */
export interface RowSet<Row> {
  /** The columns' names, for a list in SQL. */
  names: string;
  /** How many parameters it takes. */
  width: number;
  /** A subquery that gives the rows, from the parameters that begin at `$first`. */
  from(first: number): string;
  values(rows: readonly Row[]): Buffer[];
}

const OIDS = { bytea: 17, text: 25 };
const HEADER_BYTES = 20;

/** The format that PostgreSQL's `array_recv` reads, for one dimension. */
function binaryArray(oid: number, cells: Cell[]): Buffer {
  const items = cells.map((cell) => (typeof cell === 'number' ? String(cell) : cell));
  const room = items.reduce((sum, item) => sum + 4 + Buffer.byteLength(item ?? ''), HEADER_BYTES);
  const buffer = Buffer.allocUnsafe(room);
  // Dimensions, whether there may be nulls, the element's type, the length and the lower bound.
  let end = [1, 1, oid, items.length, 1].reduce((at, field) => buffer.writeInt32BE(field, at), 0);
  for (const item of items) {
    const start = end + 4;
    if (item instanceof Uint8Array) buffer.set(item, start);
    const length = typeof item === 'string' ? buffer.write(item, start) : (item?.length ?? -1);
    buffer.writeInt32BE(length, end);
    end = start + Math.max(0, length);
  }
  return buffer.subarray(0, end);
}

export function rowSet<Row>(columns: Record<string, Column<Row>>): RowSet<Row> {
  const list = Object.entries(columns).map(([name, [type, read]]) => ({
    name: `"${name}"`,
    carrier: type === 'bytea' ? ('bytea' as const) : ('text' as const),
    type,
    read,
  }));
  return {
    names: list.map(({ name }) => name).join(', '),
    width: list.length,
    from(first) {
      const selected = list.map(
        ({ name, carrier, type }, index) => `unnest($${first + index}::${carrier}[])::${type} AS ${name}`,
      );
      return `(SELECT ${selected.join(', ')})`;
    },
    values: (rows) => list.map(({ carrier, read }) => binaryArray(OIDS[carrier], rows.map(read))),
  };
}

/** Numbers the parameters of a statement that takes several row sets, in the order in which they are asked for. */
export function parameters(taken = 0): <Row>(rows: RowSet<Row>) => string {
  return (rows) => {
    const from = rows.from(taken + 1);
    taken += rows.width;
    return from;
  };
}

/** Inserts the rows of a set, or those that `where` lets through. */
export function insertInto<Row>(table: string, rows: RowSet<Row>, next = parameters(), where = ''): string {
  return `INSERT INTO "${table}" (${rows.names}) SELECT * FROM ${next(rows)} given ${where}`;
}
