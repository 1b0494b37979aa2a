import { z } from 'zod';
import type { Db } from '../../platform/database';
import { cacheFactsSchema } from './facts';

export const newsSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('ended'),
    at: z.string(),
    outcome: z.enum(['success', 'failure', 'neither']),
    cache: cacheFactsSchema,
    /** The payload of the plan as it was first made. */
    planId: z.string(),
    planningMicros: z.number(),
    runMicros: z.number(),
    activeMs: z.number(),
  }),
  z.object({ kind: z.literal('marked_wrong') }),
  z.object({ kind: z.literal('check'), templateId: z.string(), agreed: z.boolean() }),
]);
export type News = z.infer<typeof newsSchema>;

export type Ended = Extract<News, { kind: 'ended' }>;

/** A run that is planned again after a takeover may say the same thing twice. It counts once. */
export async function addNews(db: Db, items: { runId: string; news: News }[]): Promise<void> {
  if (items.length === 0) return;
  const data = items.map(({ runId, news }) => ({ runId, kind: news.kind, news }));
  await db.templateNews.createMany({ data, skipDuplicates: true });
}
