import { randomUUID } from 'node:crypto';
import { v7 as uuidv7 } from 'uuid';
import { createdAtOf } from '../domain/run-id';
import { sealPayload } from '../evidence/payloads';
import type { Platform } from '../platform/platform';
import { resourcesOf } from '../review/related/resources';
import { readSnapshot } from '../review/snapshot';

/**
 * Copies a run that waits for one approval `count` times, each with its own order id, wait and item, at
 * some thousands a second. The copies can be decided, and their runs then carry on as the first would.
 */
export async function copyWaitingRun(
  { db, pool, keys }: Platform,
  reviewId: string,
  count: number,
): Promise<void> {
  const review = await db.review.findUniqueOrThrow({ where: { id: reviewId } });
  const snapshot = await readSnapshot(db, keys, review);
  const { call } = snapshot;
  if (!call) throw new Error('Only an approval can be copied.');
  const wait = await db.wait.findUniqueOrThrow({ where: { reviewId } });
  const copy = (table: string, id: string, changes: object[]): Promise<unknown> =>
    pool.query(
      `INSERT INTO "${table}" SELECT (jsonb_populate_record(t, c)).* FROM "${table}" t, jsonb_array_elements($2) c WHERE t.id = $1`,
      [id, JSON.stringify(changes)],
    );

  for (let done = 0; done < count; done += 1000) {
    const items = Array.from({ length: Math.min(1000, count - done) }, (_, index) => {
      const [runId, caseId, id, orderId] = [
        uuidv7({ msecs: createdAtOf(wait.runId).getTime() }),
        randomUUID(),
        randomUUID(),
        `ORD-${100_000 + done + index}`,
      ];
      const input = { ...call.input, data: { ...call.input.data, orderId } };
      const scope = { retention: 'action' as const, caseId, runId: null, subjects: [] };
      const { row } = sealPayload(keys, { ...snapshot, call: { ...call, input } }, scope, review.openedAt);
      const resources = resourcesOf(keys, call.capability.key, input);
      const dueAt = new Date(review.dueAt.getTime() + (done + index + 1) * 1000);
      return { runId, caseId, id, row, resources, dueAt, waitId: randomUUID() };
    });
    const { state, caseId: firstCase } = await db.run.findUniqueOrThrow({ where: { id: wait.runId } });
    const stateOf = (item: (typeof items)[number]): unknown =>
      JSON.parse(
        JSON.stringify(state)
          .replaceAll(wait.id, item.waitId)
          .replaceAll(wait.runId, item.runId)
          .replaceAll(firstCase, item.caseId),
      );
    await db.payload.createMany({ data: items.map(({ row }) => row) });
    await copy(
      'Case',
      firstCase,
      items.map(({ caseId }) => ({ id: caseId })),
    );
    await copy(
      'Run',
      wait.runId,
      items.map((item) => ({
        id: item.runId,
        caseId: item.caseId,
        idempotencyKey: null,
        state: stateOf(item),
      })),
    );
    await copy(
      'Review',
      reviewId,
      items.map(({ id, caseId, row, resources, dueAt }) => ({
        id,
        caseId,
        snapshotId: row.id,
        resources,
        dueAt,
      })),
    );
    await copy(
      'Wait',
      wait.id,
      items.map(({ id, runId, waitId }) => ({ id: waitId, runId, reviewId: id })),
    );
  }
  await pool.query('ANALYZE "Review", "Wait", "Run", "Payload"');
}
