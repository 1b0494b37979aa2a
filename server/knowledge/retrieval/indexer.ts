import type { Prisma } from '../../platform/generated/client';
import type { Platform } from '../../platform/platform';
import { repeat } from '../../platform/repeat';
import { currentSpace } from '../../search/embedder';
import { literalOf } from '../../search/vector';
import { openPassage } from './retrieve';

const BATCH = 16;

export const unembedded = (model: string): Prisma.DocumentWhereInput => ({
  withdrawnAt: null,
  OR: [{ embeddedWith: null }, { embeddedWith: { not: model } }],
});

/** Makes a few of the vectors that are missing, for the newest document first. True while there is more. */
async function embedSome(platform: Platform): Promise<boolean> {
  const space = currentSpace(platform);
  if (!space) return false;
  const { db } = platform;
  const document = await db.document.findFirst({
    where: unembedded(space.id),
    orderBy: { id: 'desc' },
    select: { id: true, title: true },
  });
  if (!document) return false;
  const rows = await db.passage.findMany({
    where: { documentId: document.id, vectors: { none: { model: space.id } } },
    select: { id: true, documentId: true, position: true, sealed: true },
    take: BATCH,
  });
  const passages = rows.map((row) => openPassage(platform, row));
  const vectors = await space.embed(
    passages.map(({ section, text }) => [document.title, section, text].filter(Boolean).join('\n')),
  );
  await db.$executeRaw`
    INSERT INTO "PassageVector" ("passageId", "documentId", model, embedding)
    SELECT p.id, p."documentId", ${space.id}, made.embedding::vector
    FROM unnest(${rows.map(({ id }) => id)}::int[], ${vectors.map((vector) => literalOf(space.particular(vector)))}::text[]) AS made (id, embedding)
      JOIN "Passage" p ON p.id = made.id
    ON CONFLICT ("passageId") DO UPDATE SET model = excluded.model, embedding = excluded.embedding`;
  if (rows.length < BATCH)
    await db.document.update({ where: { id: document.id }, data: { embeddedWith: space.id } });
  return true;
}

/** A document is found by its words from the moment of its import, and by meaning once this has reached it. */
export function startPassageIndexer(platform: Platform): void {
  const wake = repeat(platform, 'passage index', 5000, async () => {
    const more = await embedSome(platform).catch((error: unknown) => {
      if (currentSpace(platform)) throw error;
    });
    if (more) wake();
  });
  platform.bus.subscribe('knowledge', wake);
}
