import type { Platform } from '../platform/platform';
import { literalOf, type Vector } from './vector';

export interface NearestQuery {
  model: string;
  vector: Vector;
  /** The skills that may be returned, as whichever list is the shorter. */
  among: { only: string[] } | { except: string[] };
  /** Skills to measure as well, however far they are. */
  also: string[];
}

/** The inner product with a skill's card, and with what it has learned. */
export interface Products {
  capabilityId: string;
  card: number | null;
  learned: number | null;
}

const NEAREST = 40;
/** Up to this many skills are each measured, so that a caller who sees few loses none to the index. */
export const EXACT_UP_TO = 1000;

const EXACT = `
  SELECT "capabilityId" FROM unnest($3::uuid[]) AS allowed (id),
    LATERAL (SELECT * FROM "Vector" WHERE "capabilityId" = allowed.id AND model = $2 OFFSET 0) AS own
  ORDER BY embedding <#> $1::vector LIMIT ${NEAREST}`;

/** A condition whose settings last for its statement: the index is walked until enough rows have passed the filter. */
export const WALK_ON = `(SELECT set_config('hnsw.iterative_scan', 'relaxed_order', true) || set_config('hnsw.ef_search', '100', true)) IS NOT NULL`;

const indexed = (length: number, listed: boolean): string => `
  SELECT "capabilityId" FROM "Vector"
  WHERE ${WALK_ON} AND vector_dims(embedding) = ${length} AND model = $2
    AND ("capabilityId" IN (SELECT unnest($3::uuid[]))) IS ${listed ? 'TRUE' : 'FALSE'}
  ORDER BY embedding::vector(${length}) <#> $1::vector LIMIT ${NEAREST}`;

export async function nearestSkills(
  { pool }: Platform,
  { model, vector, among, also }: NearestQuery,
): Promise<Products[]> {
  const ids = 'only' in among ? among.only : among.except;
  const nearest =
    'only' in among && ids.length <= EXACT_UP_TO ? EXACT : indexed(vector.length, 'only' in among);
  const { rows } = await pool.query<Products>(
    `SELECT "capabilityId", max(product) FILTER (WHERE NOT learned) AS card, max(product) FILTER (WHERE learned) AS learned
     FROM ((${nearest}) UNION SELECT unnest($4::uuid[])) AS candidate,
       LATERAL (
         SELECT learned, -(embedding <#> $1::vector) AS product FROM "Vector"
         WHERE "capabilityId" = candidate."capabilityId" AND model = $2 OFFSET 0
       ) AS own
     GROUP BY "capabilityId"`,
    [literalOf(vector), model, `{${ids.join()}}`, also],
  );
  return rows;
}

export interface StoredVector {
  capabilityId: string;
  learned: boolean;
  digest: string;
}

export function storedVectors({ db }: Platform, model: string): Promise<StoredVector[]> {
  return db.vector.findMany({
    where: { model },
    select: { capabilityId: true, learned: true, digest: true },
  });
}

/**
 * A learned vector names the revision of the lessons that it was made from, and is dropped if they have
 * changed since: one of them may just have been erased.
 */
export async function storeVectors(
  { pool }: Platform,
  model: string,
  made: (StoredVector & { vector: Vector; revision?: number })[],
): Promise<void> {
  const rows = made.map(({ vector, ...row }) => ({ ...row, embedding: literalOf(vector) }));
  await pool.query(
    `INSERT INTO "Vector" ("capabilityId", model, learned, digest, embedding)
     SELECT "capabilityId", $1, learned, digest, embedding::vector
     FROM json_to_recordset($2::json) AS made ("capabilityId" uuid, learned boolean, digest text, embedding text, revision int)
     WHERE NOT learned OR revision = (SELECT revision FROM "Vocabulary" WHERE "capabilityId" = made."capabilityId" FOR SHARE)
     ORDER BY "capabilityId", learned
     ON CONFLICT ("capabilityId", model, learned) DO UPDATE SET digest = excluded.digest, embedding = excluded.embedding`,
    [model, JSON.stringify(rows)],
  );
}
