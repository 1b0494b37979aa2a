import { caseStream, type Actor } from '../../domain/event';
import { ERASED_EVENT } from '../../domain/evidence/bundle';
import { appendAll } from '../../evidence/append';
import type { Tx } from '../../platform/transaction';
import { reviewStream } from '../../review/lock';
import { payloadIdsOf, readEvent } from '../story/record';

export interface Doomed {
  id: string;
  caseId: string;
  /** False keeps what a tier 2 or 3 action and its review rest on. */
  all: boolean;
}

/** A seed quotes the proposal that it was made from, and names the requester that it stood in for. */
async function dropSeeds({ db }: Tx, payloadIds: string[], caseIds: string[]): Promise<void> {
  const seeds = [
    ...(await db.seed.findMany({ where: { explanationId: { in: payloadIds } } })),
    ...(await db.seed.findMany({ where: { review: { caseId: { in: caseIds } } } })),
  ];
  if (seeds.length === 0) return;
  const events = await db.event.findMany({
    where: { stream: { in: seeds.map(({ reviewId }) => reviewStream(reviewId)) } },
  });
  const named = payloadIdsOf(events.map(({ body }) => readEvent(body)));
  await db.payload.deleteMany({
    where: { id: { in: [...named, ...seeds.map((seed) => seed.explanationId)] } },
  });
}

/** What reviews stored before they could name their run goes with the last of its case's content. */
async function dropRestOfCases(
  tx: Tx,
  caseIds: string[],
  gone: { id: string }[],
  spared: string[],
): Promise<{ id: string; caseId: string }[]> {
  const spent = await tx.db.$queryRaw<{ id: string }[]>`
    SELECT id FROM unnest(${caseIds}::uuid[]) AS cases(id)
    WHERE NOT EXISTS (SELECT FROM "Payload" WHERE "caseId" = cases.id AND "runId" IS NOT NULL
      AND id <> ALL(${spared}::uuid[]))`;
  const ids = spent.map(({ id }) => id);
  // With the keys, these digests could confirm a guess at an order number or an address.
  await tx.db.review.updateMany({ where: { caseId: { in: ids } }, data: { resources: [] } });
  const dropped = await tx.db.$queryRaw<{ id: string; caseId: string }[]>`
    DELETE FROM "Payload" WHERE "caseId" = ANY(${ids}::uuid[]) AND id <> ALL(${spared}::uuid[])
    RETURNING id, "caseId"`;
  await dropSeeds(
    tx,
    [...gone, ...dropped].map(({ id }) => id),
    ids,
  );
  return dropped;
}

/**
 * Removes ended runs' content with its salt, and records which. Rows derived from a payload cascade from it.
 * Expiry and erasure both end here, under `lockContent`, having left out what is held.
 */
export async function dropContent(
  tx: Tx,
  runs: Doomed[],
  reason: 'expired' | 'erased',
  actor: Actor,
  spared: string[] = [],
): Promise<number> {
  const whole = runs.filter(({ all }) => all);
  const own = await tx.db.$queryRaw<{ id: string; runId: string }[]>`
    DELETE FROM "Payload" WHERE "runId" = ANY(${runs.map(({ id }) => id)}::uuid[])
      AND (retention = 'content' OR "runId" = ANY(${whole.map(({ id }) => id)}::uuid[]))
      AND id <> ALL(${spared}::uuid[])
    RETURNING id, "runId"`;
  const rest = await dropRestOfCases(tx, [...new Set(whole.map(({ caseId }) => caseId))], own, spared);

  const lastOfCase = new Map(whole.map(({ id, caseId }) => [caseId, id]));
  const dropped = [...own, ...rest.map(({ id, caseId }) => ({ id, runId: lastOfCase.get(caseId) }))];
  const drafts = runs.flatMap(({ id: runId, caseId }) => {
    const payloadIds = dropped.flatMap((payload) => (payload.runId === runId ? payload.id : []));
    const draft = { type: ERASED_EVENT, runId, data: { reason, payloadIds } };
    return payloadIds.length > 0 ? { stream: caseStream(caseId), draft } : [];
  });
  await appendAll(tx, drafts, actor);
  return dropped.length;
}
