import { z } from 'zod';
import type { Principal } from '../domain/principal';
import { stepInputSchema, type StepInput } from '../domain/result';
import { readPayloads } from '../evidence/payloads';
import type { Db } from '../platform/database';
import type { Review } from '../platform/generated/client';
import type { Keys } from '../platform/crypto/keys';
import { scopeSql } from './eligibility';
import type { Queues } from './queues/configuration';
import { isSameAction } from './same-action';
import { snapshotSchema, type Snapshot } from './snapshot';

const MOST = 20;

/** It has no id and no link: a seed's invented entry could have neither. */
export const relatedSchema = z.object({
  skillName: z.string(),
  input: stepInputSchema,
  status: z.enum(['pending', 'approved', 'rejected', 'lapsed', 'unreviewed']),
  at: z.string(),
  /** The same skill and arguments, free text aside, and neither rejected nor lapsed. */
  duplicate: z.boolean(),
});
export type Related = z.infer<typeof relatedSchema>;

type Row = { snapshotId: string; openedAt: Date; status: Related['status'] };

/** Earlier and pending actions on the same case or resource: duplicates first, then the newest. */
export async function relatedTo(
  db: Db,
  keys: Keys,
  {
    viewer,
    queues,
    review,
    snapshot,
  }: { viewer: Principal; queues: Queues; review: Review; snapshot: Snapshot },
): Promise<Related[]> {
  const { call, earlier } = snapshot;
  if (!call) return [];
  const rows = await db.$queryRaw<Row[]>`
    SELECT "snapshotId", "openedAt",
      CASE WHEN "closedAt" IS NULL THEN 'pending' WHEN outcome = 'rejected' THEN 'rejected'
        WHEN outcome IS NULL THEN 'lapsed' ELSE 'approved' END AS status
    FROM "Review" r
    WHERE ("caseId" = ${review.caseId}::uuid OR resources && ${review.resources}::text[])
      AND kind IN ('approval', 'widen') AND "coversId" IS NULL AND id <> ${review.coversId ?? review.id}::uuid
      AND ${scopeSql(viewer, queues)}
    ORDER BY resources = ${review.resources}::text[] DESC, "openedAt" DESC LIMIT ${MOST}`;
  const unreviewed = await db.unreviewedAction.findMany({
    where: {
      teamId: review.teamId,
      OR: [{ caseId: review.caseId }, { resources: { hasSome: review.resources } }],
    },
    orderBy: { at: 'desc' },
    take: MOST,
  });
  const contents = await readPayloads(db, keys, [
    ...rows.map((row) => row.snapshotId),
    ...unreviewed.map((row) => row.payloadId),
  ]);

  const entry = (
    skill: { key: string; name: string },
    input: StepInput,
    status: Related['status'],
    at: Date,
  ): Related => {
    const same =
      skill.key === call.capability.key && isSameAction(input, call.input, call.capability.inputSchema);
    const duplicate = same && status !== 'rejected' && status !== 'lapsed';
    return { skillName: skill.name, input, status, at: at.toISOString(), duplicate };
  };
  return [
    ...rows.flatMap(({ snapshotId, openedAt, status }) => {
      const other = snapshotSchema.safeParse(contents.get(snapshotId)).data?.call;
      // The approval of a call is no other action than the call whose outcome is in question.
      return other && !(other.grant && other.grant.digest === call.grant?.digest)
        ? entry(other.capability, other.input, status, openedAt)
        : [];
    }),
    ...unreviewed.flatMap(({ payloadId, skillKey: key, skillName: name, at }) => {
      const input = stepInputSchema.safeParse(contents.get(payloadId)).data;
      // A sample is one of these itself.
      return input && payloadId !== call.grant?.input.id ? entry({ key, name }, input, 'unreviewed', at) : [];
    }),
    ...(earlier ? [entry(call.capability, earlier.input, 'approved', new Date(earlier.at))] : []),
  ].sort((a, b) => Number(b.duplicate) - Number(a.duplicate) || b.at.localeCompare(a.at));
}
