import type { Platform } from '../../platform/platform';
import { WALK_ON } from '../../search/stored-vectors';
import { IN_SCOPE, holdsAtMost, scopeValues, type Scope } from './scope';

/** Up to this many passages are each measured, so that a narrow scope loses none to the index. */
const EXACT_UP_TO = 5000;

export interface Probe {
  model: string;
  length: number;
  /** As pgvector reads it. */
  literal: string;
}

const exact = (wanted: number): string => `
  SELECT v."passageId" AS id FROM "Document" d,
    LATERAL (SELECT * FROM "PassageVector" WHERE "documentId" = d.id AND model = $5 OFFSET 0) v
  WHERE ${IN_SCOPE} ORDER BY v.embedding <#> $4::vector LIMIT ${wanted}`;

// As a subquery, the scope cannot become a join that would tempt the planner away from the index.
const indexed = (wanted: number, length: number): string => `
  SELECT "passageId" AS id FROM "PassageVector" v
  WHERE ${WALK_ON} AND vector_dims(embedding) = ${length} AND model = $5
    AND (SELECT ${IN_SCOPE} FROM "Document" d WHERE d.id = v."documentId")
  ORDER BY embedding::vector(${length}) <#> $4::vector LIMIT ${wanted}`;

/** The passages in scope that lie nearest to the query. */
export async function byMeaning(
  platform: Platform,
  probe: Probe,
  scope: Scope,
  wanted: number,
): Promise<number[]> {
  async function nearest(statement: string): Promise<number[]> {
    const { rows } = await platform.pool.query<{ id: number }>(statement, [
      ...scopeValues(scope),
      probe.literal,
      probe.model,
    ]);
    return rows.map(({ id }) => id);
  }
  const near = (await holdsAtMost(platform, scope, EXACT_UP_TO))
    ? []
    : await nearest(indexed(wanted, probe.length));
  // The index gives up when all that is near the query is out of scope.
  return near.length === wanted ? near : nearest(exact(wanted));
}
