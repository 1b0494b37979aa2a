import { z } from 'zod';
import { daySchema } from '../../domain/knowledge';
import { decrypt } from '../../platform/crypto/cipher';
import type { Platform } from '../../platform/platform';
import { fuse, matchOfWords } from '../../registry/discovery/fuse';
import { currentSpace } from '../../search/embedder';
import { termsOf } from '../../search/terms';
import { literalOf } from '../../search/vector';
import { passageSchema, type Passage } from '../files/passages';
import { byMeaning, type Probe } from './by-meaning';
import { byWords, wordScore } from './by-words';
import { termsOfQuery } from './query';
import { IN_SCOPE, scopeValues, type Scope } from './scope';

const CANDIDATES = 40;
/** Below this a passage is left out, unless it has half of the query's words: they may just be common ones. */
const LEAST_SCORE = 0.12;
/** A code or a name means little to the model, which must not bury the passage that has it. */
const WORDS_ALONE = 0.8;
/** So that one long document cannot crowd out the rest. */
const MOST_OF_ONE_DOCUMENT = 3;

export const searchSchema = z.object({
  query: z
    .string()
    .trim()
    .min(1)
    .max(2000)
    .meta({ title: 'Query', description: 'What to look for, in plain words.' }),
  asOf: daySchema
    .meta({ title: 'As of', description: 'Searches what was valid on this day. Today by default.' })
    .optional(),
  limit: z.int().min(1).max(20).default(5).meta({ title: 'Passages' }),
});

export const hitSchema = passageSchema.extend({
  sourceId: z.string(),
  title: z.string(),
  domain: z.string(),
  effectiveOn: z.string(),
  expiresOn: z.string().nullable(),
  supersedes: z.array(z.string()),
  /** From 0 to 1. */
  score: z.number(),
});
export type Hit = z.infer<typeof hitSchema>;

type Row = Omit<Hit, keyof Passage | 'score'> & {
  documentId: number;
  position: number;
  sealed: Buffer;
  words: number;
  /** How many of the query's terms it has. */
  shared: number;
  product: number | null;
};

type Place = Pick<Row, 'documentId' | 'position'>;
export const passageContext = ({ documentId, position }: Place): string =>
  `passage:${documentId}:${position}`;

export const openPassage = ({ keys }: Platform, row: Place & { sealed: Uint8Array }): Passage =>
  passageSchema.parse(JSON.parse(decrypt(keys, row.sealed, passageContext(row))));

/** The best passages in scope, by words and, when the embedding model works, by meaning. */
export async function retrieve(
  platform: Platform,
  query: string,
  scope: Scope,
  limit: number,
): Promise<(Hit & { documentId: number })[]> {
  const space = currentSpace(platform);
  async function searchMeaning(): Promise<{ probe?: Probe; near: number[] }> {
    // The embedder reports its own failure, and this search goes on by words.
    const [vector] = (await space?.embed([query]).catch(() => [])) ?? [];
    if (!space || !vector) return { near: [] };
    const probe = { model: space.id, length: vector.length, literal: literalOf(vector) };
    return { probe, near: await byMeaning(platform, probe, scope, CANDIDATES) };
  }
  const asked = termsOfQuery(platform, query);
  const [terms, matching, { probe, near }] = await Promise.all([
    asked,
    asked.then((found) => byWords(platform, found, scope, CANDIDATES)),
    searchMeaning(),
  ]);

  // The scope is applied once more, so that a withdrawal that has committed meanwhile holds.
  const { rows } = await platform.pool.query<Row>(
    `SELECT p."documentId", p.position, p.sealed, ${wordScore(terms)} AS words, -(v.embedding <#> $5::vector) AS product,
       (SELECT count(*)::int FROM unnest($7::int[]) term WHERE term = ANY(p.terms)) AS shared,
       d.key AS "sourceId", d.title, d.domain, d."effectiveOn", d."expiresOn", d.supersedes
     FROM "Passage" p JOIN "Document" d ON d.id = p."documentId"
       LEFT JOIN "PassageVector" v ON v."passageId" = p.id AND v.model = $6
     WHERE p.id = ANY($4::int[]) AND ${IN_SCOPE} ORDER BY p.id`,
    [
      ...scopeValues(scope),
      [...matching, ...near],
      probe?.literal,
      probe?.model,
      terms.map(({ hash }) => hash),
    ],
  );
  const ranked = fuse(
    rows.map((row) => ({
      row,
      family: row.sourceId,
      words: row.words,
      lessons: 0,
      closeness:
        space && row.product !== null ? { card: space.closeness(row.product), learned: null } : undefined,
    })),
  )
    .map((one) => ({ ...one, match: Math.max(one.match, WORDS_ALONE * matchOfWords(one.words)) }))
    .sort((a, b) => b.match - a.match);

  const taken = new Map<string, number>();
  const withinShare = (key: string): boolean =>
    Number(taken.set(key, (taken.get(key) ?? 0) + 1).get(key)) <= MOST_OF_ONE_DOCUMENT;
  const half = Math.max(1, new Set(termsOf(query)).size / 2);
  const good = ranked.filter(({ match, row }) => match >= LEAST_SCORE || row.shared >= half);
  const chosen = new Set([...good.filter(({ family }) => withinShare(family)), ...good]);
  return [...chosen]
    .slice(0, limit)
    .sort((a, b) => b.match - a.match)
    .map(({ row, match }) => ({
      documentId: row.documentId,
      ...hitSchema.parse({ ...row, ...openPassage(platform, row), score: Math.round(match * 1000) / 1000 }),
    }));
}
