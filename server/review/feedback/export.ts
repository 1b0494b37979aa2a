import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command } from '../../access/command';
import type { Download } from '../../domain/download';
import { Refusal } from '../../domain/errors';
import { jsonObjectSchema, plainText } from '../../domain/json';
import { reasonCodeSchema } from '../../domain/review';
import { can } from '../../domain/roles';
import { readPayloads } from '../../evidence/payloads';
import { Prisma, type FeedbackCase } from '../../platform/generated/client';
import type { Platform } from '../../platform/platform';
import { given } from '../cursor';
import { oversightSql } from '../people/eligibility';
import { currentQueues } from '../queues/configuration';

const PAGE = 200;

export const feedbackQuerySchema = z.object({
  agentId: z.uuid().optional(),
  reason: reasonCodeSchema.optional(),
  queueKey: plainText(64).optional(),
});

async function* linesOf({ db, keys }: Platform, where: Prisma.Sql): AsyncGenerator<string> {
  let after: string | undefined;
  do {
    const rows = await db.$queryRaw<FeedbackCase[]>`
      SELECT * FROM "FeedbackCase" r WHERE ${where} AND ${given(after, (id) => Prisma.sql`id > ${id}::uuid`)}
      ORDER BY id LIMIT ${PAGE}`;
    const contents = await readPayloads(
      db,
      keys,
      rows.map((row) => row.payloadId),
    );
    for (const { id, at, label, reasonCode: reason, queueKey: queue, agentId, payloadId } of rows) {
      const content = jsonObjectSchema.safeParse(contents.get(payloadId)).data;
      if (content) yield `${JSON.stringify({ id, at, label, reason, queue, agentId, ...content })}\n`;
    }
    after = rows[PAGE - 1]?.id;
  } while (after);
}

/** The evaluation set, one case to a line. It holds content, so it is for those who could read the items. */
export async function exportFeedback(
  caller: Caller,
  query: z.infer<typeof feedbackQuerySchema>,
): Promise<Download> {
  demand(caller, 'reviews.oversee');
  const { principal, platform } = caller;
  if (!can(principal, 'reviews.decide') && !can(principal, 'content.read')) {
    throw new Refusal(
      'forbidden',
      'These cases hold the content of requests. An admin can grant you the right to read it.',
    );
  }
  await command(caller, 'reviews.oversee', async (tx) => ({
    result: null,
    event: await tx.record('feedback:exports', { type: 'feedback.exported', data: query }),
  }));
  // A case on an item that is still open would tell of a first vote.
  const where = Prisma.sql`${oversightSql(principal, await currentQueues(platform))}
    AND EXISTS (SELECT 1 FROM "Review" WHERE id = r."reviewId" AND "closedAt" IS NOT NULL)
    AND ${given(query.agentId, (id) => Prisma.sql`"agentId" = ${id}::uuid`)}
    AND ${given(query.reason, (code) => Prisma.sql`"reasonCode" = ${code}`)}
    AND ${given(query.queueKey, (key) => Prisma.sql`"queueKey" = ${key}`)}`;
  return { fileName: 'review-cases.jsonl', body: linesOf(platform, where) };
}
