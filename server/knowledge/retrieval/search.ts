import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import type { BuiltinTool } from '../../domain/builtin-tool';
import { Refusal } from '../../domain/errors';
import { plainText } from '../../domain/json';
import { dayOf } from '../../domain/knowledge';
import type { Platform } from '../../platform/platform';
import { liveRelease } from '../../policy/rollout';
import { snapshotServed } from '../snapshots';
import { hitSchema, retrieve, searchSchema } from './retrieve';

export const trialSchema = searchSchema.extend({ domains: z.array(plainText(100)).max(100).optional() });

export const foundSchema = z.object({
  asOf: z.string(),
  /** The snapshot that was read, if it was not the live corpus. */
  snapshot: z.string().nullable(),
  passages: z.array(hitSchema),
});

/** Shows those who keep the corpus what a new run would be given. They may look ahead to a later day too. */
export async function searchCorpus(
  caller: Caller,
  { query, limit, domains, asOf = dayOf(Date.now()) }: z.infer<typeof trialSchema>,
): Promise<z.infer<typeof foundSchema>> {
  demand(caller, 'knowledge.read');
  const { platform } = caller;
  const snapshot = await snapshotServed(platform, await liveRelease(platform), Date.now());
  const scope = { day: asOf, domains: domains ?? null, upTo: snapshot?.body.upTo ?? null };
  return foundSchema.parse({
    asOf,
    snapshot: snapshot?.key ?? null,
    passages: await retrieve(platform, query, scope, limit),
  });
}

export const corpusSearch: BuiltinTool<Platform, z.infer<typeof searchSchema>> = {
  key: 'corpus.search',
  title: 'Search the corpus',
  description:
    'Returns passages of the organisation’s documents that are valid today, or on an earlier day, each with its source id and dates.',
  input: searchSchema,
  tier: 1,
  idempotent: true,
  dataDomains: [],
  async run({ platform, envelope, release, runId, stepId, now }, { query, limit, asOf = dayOf(now) }) {
    if (asOf > dayOf(now))
      throw new Refusal('invalid', `asOf cannot be later than today, which is ${dayOf(now)} in UTC.`);
    const snapshot = await snapshotServed(platform, release, now);
    const scope = { day: asOf, domains: envelope.dataDomains, upTo: snapshot?.body.upTo ?? null };
    const passages = await retrieve(platform, query, scope, limit);
    const documents = [...new Map(passages.map((passage) => [passage.documentId, passage])).values()];
    // Written before the passages leave, so that a withdrawal lists this run even if nothing more is heard of it.
    if (runId && documents.length > 0)
      await platform.db.citation.createMany({
        data: documents.map(({ documentId }) => ({ documentId, runId, stepId: stepId ?? '' })),
        skipDuplicates: true,
      });
    const quoted = passages.map(
      ({ sourceId, title, section, effectiveOn, text }) =>
        `[${sourceId}] ${title}${section ? `, ${section}` : ''} (in effect from ${effectiveOn})\n${text}`,
    );
    return {
      text: quoted.join('\n\n') || 'No valid document covers this.',
      status: passages.length > 0 ? 'success' : 'not_found',
      data: foundSchema.parse({ asOf, snapshot: snapshot?.key ?? null, passages }),
      sources: documents.map(({ sourceId: id, title, effectiveOn: date }) => ({ id, title, date })),
    };
  },
};
