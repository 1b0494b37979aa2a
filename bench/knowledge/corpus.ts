import { dayOf, daysAfter, type DocumentFields, type Standing } from '../../server/domain/knowledge';
import { importFiles } from '../../server/knowledge/corpus/import';
import { withdrawSource } from '../../server/knowledge/corpus/withdraw';
import type { Space } from '../../server/search/space';
import { literalOf, unit } from '../../server/search/vector';
import type { Installation } from '../support/installation';
import { seededRandom } from '../support/random';
import { DIMENSIONS, project } from './model';

const PASSAGES_EACH = 20;
const WORDS_EACH = 70;
const VOCABULARY = 50_000;
const TOPICS = 300;
const TOPIC_WORDS = 40;

export interface Invented {
  id: string;
  domain: string;
  standing: Standing;
  passages: string[];
  fields: DocumentFields;
}

/** The commonest words are the shortest, as in a real language. No ending is one that a stemmer cuts. */
export const wordOf = (rank: number): string =>
  `${[...rank.toString(14)].map((digit, place) => 'bdfghjkmnprtvz'.charAt(parseInt(digit, 14)) + 'aou'.charAt(place % 3)).join('')}k`;

/** Words follow Zipf's law, and half of a document's come from its topic. */
function passagesOf(seed: number): string[] {
  const random = seededRandom(seed + 1);
  const topic = 2000 + TOPIC_WORDS * (seed % TOPICS);
  const word = (): string =>
    wordOf(Math.floor(random() < 0.5 ? topic + TOPIC_WORDS * random() ** 2 : VOCABULARY ** random()));
  return Array.from({ length: PASSAGES_EACH }, () => Array.from({ length: WORDS_EACH }, word).join(' '));
}

/** Of every ten documents, three are exact copies of a valid one that are superseded, withdrawn or yet to take effect. */
export function invent(passages: number): Invented[] {
  const today = dayOf(Date.now());
  return Array.from({ length: Math.ceil(passages / PASSAGES_EACH) }, (_, n) => {
    const [group, place] = [Math.floor(n / 10), n % 10];
    const standing = (['superseded', 'valid', 'future', 'withdrawn'] as const)[place] ?? 'valid';
    const domain = group % 100 === 0 ? 'narrow' : group % 10 === 1 ? 'medium' : 'wide';
    const effectiveOn = daysAfter(today, standing === 'future' ? 30 : standing === 'superseded' ? -400 : -30);
    const id = `D${n}`;
    const fields = { id, domain, effectiveOn, supersedes: place === 1 ? [`D${n - 1}`] : [] };
    return {
      id,
      domain,
      standing,
      fields,
      passages: passagesOf(place < 4 ? 7 * group : 7 * group + place - 3),
    };
  });
}

/** Through the product's own import. */
export async function importAll({ admin }: Installation, documents: Invented[]): Promise<void> {
  for (const { id, fields, passages, standing } of documents) {
    const bytes = Buffer.from(passages.map((text, n) => `## ${n % 10}\n\n${text}`).join('\n\n'));
    const { items } = await importFiles(admin, [
      { name: `${id}.md`, bytes, fields: { ...fields, title: id }, defaults: {} },
    ]);
    if (items[0]?.outcome !== 'imported') throw new Error(`${id}: ${items[0]?.message}`);
    if (standing === 'withdrawn') await withdrawSource(admin, { id, reason: 'wrong', restore: false });
  }
}

/** Loads the vectors in bulk and then builds their index, which is several times as fast as the product's indexer. */
export async function loadVectors(
  { platform: { pool } }: Installation,
  space: Space,
  documents: Invented[],
): Promise<void> {
  const name = `PassageVector_${DIMENSIONS}`;
  const { rows } = await pool.query<{ indexdef: string }>(
    'SELECT indexdef FROM pg_indexes WHERE indexname = $1',
    [name],
  );
  await pool.query(`DROP INDEX "${name}"`);
  for (const { id, passages } of documents) {
    await pool.query(
      `INSERT INTO "PassageVector" ("passageId", "documentId", model, embedding)
       SELECT p.id, d.id, $2, ($3::text[])[p.position + 1]::vector FROM "Document" d JOIN "Passage" p ON p."documentId" = d.id WHERE d.key = $1`,
      [id, space.id, passages.map((text) => literalOf(space.particular(unit(project(text)))))],
    );
  }
  await pool.query(
    `SET LOCAL maintenance_work_mem = '512MB'; SET LOCAL max_parallel_maintenance_workers = 0; ${rows[0]?.indexdef}`,
  );
  await pool.query('VACUUM ANALYZE');
}
