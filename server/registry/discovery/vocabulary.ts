import { z } from 'zod';
import { decrypt, encrypt } from '../../platform/crypto/cipher';
import type { Platform } from '../../platform/platform';
import { view } from '../../platform/view';
import { termsOf } from '../../search/terms';
import { lessonTexts } from './lessons';

const PAGE = 50;
const MAX_TERMS = 100;
/** A word of one request alone could be found again by searching for it. */
const LEAST_REQUESTS = 2;

const vocabularySchema = z.object({
  lessons: z.int(),
  /** Stems, each with the number of requests that had it. */
  terms: z.array(z.tuple([z.string(), z.int()])),
});
export type Vocabulary = z.infer<typeof vocabularySchema> & { revision: number };

const contextOf = (capabilityId: string): string => `vocabulary:${capabilityId}`;

function recurring(texts: string[]): Vocabulary['terms'] {
  const counts = new Map<string, number>();
  // A word with a digit in it is somebody's order or account.
  const terms = texts.flatMap((text) => [...new Set(termsOf(text))]).filter((term) => !/\d/.test(term));
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return [...counts]
    .filter(([, count]) => count >= LEAST_REQUESTS)
    .sort((a, b) => b[1] - a[1])
    .slice(0, MAX_TERMS);
}

/** Works out the vocabulary of each skill whose lessons have changed. */
export async function refreshVocabularies(platform: Platform): Promise<void> {
  for (let more = true; more;) {
    const unmade = await platform.db.vocabulary.findMany({ where: { sealed: null }, take: PAGE });
    if (unmade.length === 0) return;
    const textsOf = await lessonTexts(
      platform,
      unmade.map(({ capabilityId }) => capabilityId),
    );
    for (const { capabilityId, revision } of unmade) {
      const texts = textsOf(capabilityId);
      const sealed = encrypt(
        platform.keys,
        JSON.stringify({ lessons: texts.length, terms: recurring(texts) }),
        contextOf(capabilityId),
      );
      // Nothing is written if a lesson was erased meanwhile.
      await platform.db.vocabulary.updateMany({ where: { capabilityId, revision }, data: { sealed } });
    }
    platform.bus.publish('lessons');
    more = unmade.length === PAGE;
  }
}

const vocabularies = view<{ state: string; byCapability: Map<string, Vocabulary> }>(
  'lessons',
  async ({ db, keys }, previous) => {
    // Revisions only rise, so these two figures change whenever any row does.
    const [{ state }] = await db.$queryRaw<
      [{ state: string }]
    >`SELECT concat(sum(revision), ' ', count(sealed)) AS state FROM "Vocabulary"`;
    if (state === previous?.state) return previous;

    const byCapability = new Map<string, Vocabulary>();
    const changed: string[] = [];
    const made = await db.vocabulary.findMany({ where: { sealed: { not: null } }, omit: { sealed: true } });
    for (const { capabilityId, revision } of made) {
      const known = previous?.byCapability.get(capabilityId);
      if (known?.revision === revision) byCapability.set(capabilityId, known);
      else changed.push(capabilityId);
    }
    for (const { capabilityId, revision, sealed } of await db.vocabulary.findMany({
      where: { capabilityId: { in: changed } },
    })) {
      if (!sealed) continue;
      const vocabulary = vocabularySchema.parse(JSON.parse(decrypt(keys, sealed, contextOf(capabilityId))));
      byCapability.set(capabilityId, { ...vocabulary, revision });
    }
    return { state, byCapability };
  },
);

/** By capability id. The same map for as long as nothing changes. */
export async function vocabularyView(platform: Platform): Promise<Map<string, Vocabulary>> {
  return (await vocabularies(platform)).byCapability;
}
