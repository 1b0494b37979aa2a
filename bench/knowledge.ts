import { cpus } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { dayOf } from '../server/domain/knowledge';
import { byMeaning } from '../server/knowledge/retrieval/by-meaning';
import { byWords, wordScore } from '../server/knowledge/retrieval/by-words';
import { termsOfQuery } from '../server/knowledge/retrieval/query';
import type { Platform } from '../server/platform/platform';
import { currentSpace, embedderStatus } from '../server/search/embedder';
import type { Space } from '../server/search/space';
import { literalOf } from '../server/search/vector';
import { importAll, invent, loadVectors, type Invented } from './knowledge/corpus';
import { serveModel } from './knowledge/model';
import { install, type Installation } from './support/installation';
import { median, quantile, rounded } from './support/load';
import { seededRandom } from './support/random';

const QUERIES = 200;
const WARM_UP = 20;
const CHECKED = 20;
const DEPTH = 10;

/** The share of the ten best passages of these documents, by a full scan, that each half of the search finds. */
async function recallOf(
  platform: Platform,
  space: Space,
  query: string,
  domains: string[] | null,
  keys: string[],
): Promise<[number, number]> {
  const scope = { day: dayOf(Date.now()), domains, upTo: null };
  const [vector = new Float32Array()] = await space.embed([query]);
  const probe = { model: space.id, length: vector.length, literal: literalOf(vector) };
  const terms = await termsOfQuery(platform, query);
  async function share(score: string, found: number[]): Promise<number> {
    const { rows } = await platform.pool.query<{ id: number; score: number }>(
      `SELECT p.id, ${score} AS score FROM "Document" d JOIN "Passage" p ON p."documentId" = d.id
       JOIN "PassageVector" v ON v."passageId" = p.id WHERE d.key = ANY($1) ORDER BY score DESC, p.id LIMIT ${DEPTH}`,
      [keys],
    );
    const best = rows.filter((row) => row.score > 0);
    return best.filter(({ id }) => found.includes(id)).length / best.length;
  }
  return [
    await share(wordScore(terms), await byWords(platform, terms, scope, 4 * DEPTH)),
    await share(`-(v.embedding <#> '${probe.literal}')`, await byMeaning(platform, probe, scope, 4 * DEPTH)),
  ];
}

type Figures = Record<'p50Ms' | 'p95Ms' | 'found' | 'invalid' | 'wordRecall' | 'vectorRecall', number>;

/** Asks over HTTP with two to nine words in a row from a valid passage. No text is asked twice. */
async function measure(
  { url, key, platform }: Installation,
  space: Space,
  documents: Invented[],
  domains: string[] | null,
): Promise<Figures> {
  const allowed = documents.filter(
    ({ standing, domain }) => standing === 'valid' && (domains?.includes(domain) ?? true),
  );
  const keys = allowed.map(({ id }) => id);
  const random = seededRandom(allowed.length);
  const pick = <T>(items: T[]): T | undefined => items[Math.floor(random() * items.length)];
  const asked: { query: string; ms: number; found: boolean; invalid: number }[] = [];
  for (let turn = 0; turn < WARM_UP + QUERIES; turn++) {
    const text = pick(pick(allowed)?.passages ?? []) ?? '';
    const query = text
      .split(' ')
      .splice(Math.floor(60 * random()), 2 + (turn % 8))
      .join(' ');
    const started = performance.now();
    const response = await fetch(`${url}/api/v1/knowledge/search`, {
      method: 'POST',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: JSON.stringify({ query, limit: DEPTH, domains: domains ?? undefined }),
    });
    const { passages }: { passages: { sourceId: string; text: string }[] } = await response.json();
    const ms = performance.now() - started;
    const found = passages.some((passage) => passage.text.includes(query));
    if (turn >= WARM_UP)
      asked.push({
        query,
        ms,
        found,
        invalid: passages.filter(({ sourceId }) => !keys.includes(sourceId)).length,
      });
  }
  const recalls = [];
  for (const { query } of asked.slice(0, CHECKED))
    recalls.push(await recallOf(platform, space, query, domains, keys));
  const mean = (values: number[]): number =>
    rounded(values.reduce((sum, one) => sum + one, 0) / values.length, 3);
  const times = asked.map(({ ms }) => ms);
  return {
    p50Ms: rounded(median(times), 1),
    p95Ms: rounded(quantile(times, 0.95), 1),
    found: mean(asked.map(({ found }) => Number(found))),
    invalid: asked.reduce((sum, { invalid }) => sum + invalid, 0),
    wordRecall: mean(recalls.map(([words]) => words)),
    vectorRecall: mean(recalls.map(([, meaning]) => meaning)),
  };
}

export default async function knowledge([count = '100000']: string[]): Promise<void> {
  if (!(Number(count) >= 400)) throw new Error('Give the number of passages, at least 400.');
  const model = await serveModel();
  const installation = await install(model.settings, 'web');
  try {
    const { platform } = installation;
    while (embedderStatus(platform).state === 'loading') await setTimeout(50);
    const space = currentSpace(platform);
    if (!space) throw new Error('The stand-in for the embedding model could not be used.');
    const database = platform.embedded ? 'PGlite' : 'PostgreSQL';
    const documents = invent(Number(count));
    console.log(`${count} passages in ${documents.length} documents on ${database}, ${cpus().length} cores.`);
    const started = performance.now();
    await importAll(installation, documents);
    const importSeconds = rounded((performance.now() - started) / 1000, 0);
    await loadVectors(installation, space, documents);

    const all = await measure(installation, space, documents, null);
    const medium = await measure(installation, space, documents, ['medium']);
    const narrow = await measure(installation, space, documents, ['narrow']);
    console.table({ 'Every domain': all, 'A tenth of the corpus': medium, 'A hundredth': narrow });
    const passages = await platform.db.passage.count();
    console.log(JSON.stringify({ ...all, medium, narrow, passages, importSeconds, database }));
    if (all.invalid + medium.invalid + narrow.invalid > 0) process.exitCode = 1;
  } finally {
    await installation.remove();
    model.stop();
  }
}
