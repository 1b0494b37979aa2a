import type { Platform } from '../../platform/platform';
import type { QueryTerm } from './query';
import { IN_SCOPE, holdsAtMost, scopeValues, type Scope } from './scope';

/** How many passages one statement ranks. */
const MOST_RANKED = 4000;
const NARROW_UP_TO = 10_000;

const BY_TERM = '"Passage" p JOIN "Document" d ON d.id = p."documentId"';
/** Left to itself, the planner would read every passage that has a common word to find the few in a narrow scope. */
const BY_DOCUMENT =
  '"Document" d, LATERAL (SELECT id, terms, weights FROM "Passage" WHERE "documentId" = d.id OFFSET 0) p';

/** A passage's terms are in order, so `width_bucket` finds one by bisection. The figures are our own. */
function gainOf({ hash, worth }: QueryTerm): string {
  const at = `width_bucket((${hash})::int, p.terms)`;
  return `CASE WHEN p.terms[${at}] = ${hash} THEN p.weights[${at}] * ${worth.toFixed(6)}::real ELSE 0 END`;
}

/** The score of a passage `p`. */
export const wordScore = (terms: QueryTerm[]): string => terms.map(gainOf).join(' + ') || '0';

const arrayOf = (terms: QueryTerm[]): string => `'{${terms.map(({ hash }) => hash).join()}}'::int[]`;

/**
 * The passages that share most with the query. Those with a rare term are all ranked. Common terms alone are in
 * too many, so passages with all of them are tried first. The scope applies before every limit.
 */
export async function byWords(
  platform: Platform,
  terms: QueryTerm[],
  scope: Scope,
  wanted: number,
): Promise<number[]> {
  let holders = 0;
  const rare = terms.filter((term) => (holders += term.holders) <= MOST_RANKED);
  const common = terms.slice(rare.length);
  const found = new Set<number>();
  const narrow = common.length > 0 && (await holdsAtMost(platform, scope, NARROW_UP_TO));

  async function rank(condition: string, from = narrow ? BY_DOCUMENT : BY_TERM): Promise<void> {
    const { rows } = await platform.pool.query<{ id: number }>(
      `SELECT id FROM (
         SELECT p.id, ${wordScore(terms)} AS score FROM ${from}
         WHERE ${condition} AND ${IN_SCOPE} LIMIT ${MOST_RANKED}
       ) ranked ORDER BY score DESC, id LIMIT ${wanted}`,
      scopeValues(scope),
    );
    for (const { id } of rows) found.add(id);
  }

  await Promise.all([
    rare.length > 0 && rank(`p.terms && ${arrayOf(rare)}`, BY_TERM),
    common.length > 0 && rank(`p.terms @> ${arrayOf(common)}`),
  ]);
  if (found.size < wanted && common.length > 1) await rank(`p.terms && ${arrayOf(common)}`);
  return [...found];
}
