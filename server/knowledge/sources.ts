import type { Envelope } from '../domain/envelope';
import { NOT_VALID, dayOf, standingOf } from '../domain/knowledge';
import type { RunRequest } from '../domain/plan';
import { MOST_SOURCES, type Source } from '../domain/result';
import type { Document } from '../platform/generated/client';
import { patiently } from '../platform/patiently';
import type { Platform } from '../platform/platform';
import { view } from '../platform/view';
import { configurationAt } from '../policy/configuration';
import { USE_CASES } from '../policy/use-cases';

interface Run {
  platform: Platform;
  runId: string;
  release: number;
  dry: boolean;
  envelope: Envelope;
  request: Pick<RunRequest, 'sources'>;
  now: number;
}

const corpusInUse = view<boolean>(
  'knowledge',
  async ({ db }, before) => before || (await db.document.findFirst({ select: { id: true } })) !== null,
);

/** The documents that a step's agent was handed. They stand as its sources when it names none itself. */
export const retrievedBy = (run: Run, stepId: string): Promise<Source[]> =>
  // The agent has done its work, so a moment without the database must not lose the reply.
  patiently(run.platform, () => handedTo(run, stepId));

async function handedTo({ platform, runId }: Run, stepId: string): Promise<Source[]> {
  if (!(await corpusInUse(platform))) return [];
  const documents = await platform.db.document.findMany({
    where: { citations: { some: { runId, stepId } } },
    orderBy: { id: 'asc' },
    take: MOST_SOURCES,
  });
  return documents.map(({ key: id, title, effectiveOn: date }) => ({ id, title, date }));
}

/** A replay runs at the time of its original, which knew nothing of a later withdrawal or a later successor. */
async function asKnownAt({ platform, now }: Run, documents: Document[]): Promise<Document[]> {
  const successors = await platform.db.document.findMany({
    where: { supersedes: { hasSome: documents.map(({ key }) => key) }, createdAt: { lte: new Date(now) } },
  });
  return documents.map((document) => ({
    ...document,
    withdrawnAt: Number(document.withdrawnAt) > now ? null : document.withdrawnAt,
    supersededOn: successors.some(({ supersedes }) => supersedes.includes(document.key))
      ? document.supersededOn
      : null,
  }));
}

/**
 * Why a tier 3 action may not rest on these sources, or null when it may. Only documents of the corpus count,
 * because nothing is known of any other source's validity.
 */
export async function sourceProblem(run: Run, sources: Source[] = []): Promise<string | null> {
  const { platform, release, envelope } = run;
  const useCase = (await configurationAt(platform, USE_CASES, release)).get(envelope.useCaseKey);
  if (!useCase?.body.knowledge.requireValidSource) return null;
  const documents = await platform.db.document.findMany({
    where: {
      key: { in: [...sources, ...(run.request.sources ?? [])].map(({ id }) => id) },
      domain: envelope.dataDomains ? { in: envelope.dataDomains } : undefined,
    },
    orderBy: { id: 'asc' },
  });
  const known = run.dry ? await asKnownAt(run, documents) : documents;
  const faults = known.flatMap((document) => {
    const standing = standingOf(document, dayOf(run.now));
    return standing === 'valid' ? [] : `${document.key} ${NOT_VALID[standing]}.`;
  });
  if (faults.length < documents.length) return null;
  return faults.slice(0, 5).join(' ') || 'No earlier step cited a document of the corpus.';
}
