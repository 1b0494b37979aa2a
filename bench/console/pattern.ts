import type { ClientBase } from 'pg';

/**
 * A pattern is a row as text, with holes that SQL's `format` fills in for each copy. These are the holes, and
 * the columns of `copy` that fill them.
 */
const FILLERS = ['own', 'scattered', 'branch', 'team', 'requester', 'reviewer', 'useCase', 'queue'] as const;
export const hole = (name: (typeof FILLERS)[number]): string => `%${FILLERS.indexOf(name) + 1}$s`;

/** The id of a row that each copy has for itself. Most ids grow with time; a review's are scattered. */
export const renewed = (id: string, how: 'own' | 'scattered' = 'own'): string => hole(how) + id.slice(-8);
/** What an agent's id, or a shape, is in one of the branches. One more digit differs, as the original may end like a branch. */
export const branched = (id: string): string =>
  id.slice(0, -5) + (id.at(-5) === '0' ? '1' : '0') + hole('branch');

export type Row = Record<string, string | null>;

export interface Column {
  name: string;
  type: string;
}

export const quoted = (names: string[]): string => names.map((name) => `"${name}"`).join();

/** Those that a copy is given. The rest count up by themselves. */
export async function columnsOf(db: ClientBase, table: string): Promise<Column[]> {
  const { rows } = await db.query<Column>(
    `SELECT attname AS name, format_type(atttypid, atttypmod) AS type FROM pg_attribute
     WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped AND pg_get_serial_sequence($1::text, attname) IS NULL
     ORDER BY attnum`,
    [`"${table}"`],
  );
  return rows;
}

/** `from` follows the table, which is `t`, and joins it to the original `o` that each row belongs to. */
export async function readRows(db: ClientBase, table: string, from: string): Promise<Row[]> {
  const columns = (await columnsOf(db, table)).map(({ name }) => `t."${name}"::text`);
  const { rows } = await db.query<Row>(
    `SELECT o.n::text AS original, ${columns.join()} FROM "${table}" t ${from}`,
  );
  return rows;
}

/** Stores rows as patterns, with each key of `holes` replaced by its value wherever it stands. */
export async function savePatterns(
  db: ClientBase,
  table: string,
  rows: Row[],
  holes: Map<string, string>,
  adjust: (pattern: Row, row: Row) => Row = () => ({}),
): Promise<void> {
  const found = new RegExp(['%', ...holes.keys()].join('|'), 'g');
  const patterns = rows.map((row) => {
    const cells = Object.entries(row).map(([name, text]) => [
      name,
      text?.replace(found, (old) => holes.get(old) ?? '%%') ?? null,
    ]);
    const pattern = Object.fromEntries(cells) as Row;
    return { ...pattern, ...adjust(pattern, row) };
  });
  const columns = (await columnsOf(db, table)).map(({ name }) => `"${name}" text`);
  await db.query(
    `CREATE TABLE bench."${table}" (original int, ${columns.join()}); CREATE INDEX ON bench."${table}" (original)`,
  );
  await db.query(
    `INSERT INTO bench."${table}" SELECT * FROM json_populate_recordset(NULL::bench."${table}", $1)`,
    [JSON.stringify(patterns)],
  );
}

/** For each column, what makes its value from the pattern `p` and the copy `c`. */
export async function valuesOf(db: ClientBase, table: string): Promise<Map<string, string>> {
  const values = new Map<string, string>();
  for (const { name, type } of await columnsOf(db, table)) {
    const cell = `p."${name}"`;
    const { rowCount } = await db.query(
      `SELECT FROM bench."${table}" p WHERE strpos(${cell}, '%') > 0 LIMIT 1`,
    );
    const text = rowCount ? `format(${cell}, ${FILLERS.map((filler) => `c."${filler}"`).join()})` : cell;
    values.set(name, `${text}::${type}${type.startsWith('timestamp') ? ' + c.shift' : ''}`);
  }
  return values;
}

/** OFFSET 0 keeps the rows in the order of the copies, which is that of time. */
export const withPatterns = (table: string): string =>
  `LATERAL (SELECT * FROM bench."${table}" WHERE original = c.original OFFSET 0) p`;

/** Writes a table's patterns once for each of the copies that `where` picks. */
export async function stamp(db: ClientBase, table: string, where = 'true'): Promise<void> {
  const values = await valuesOf(db, table);
  await db.query(`INSERT INTO "${table}" (${quoted([...values.keys()])})
    SELECT ${[...values.values()].join()} FROM copy c, ${withPatterns(table)} WHERE ${where}`);
}
