import { z } from 'zod';
import type { Principal } from '../../domain/principal';
import { stepInputSchema, type StepInput } from '../../domain/result';
import { readPayloads } from '../../evidence/payloads';
import type { Db } from '../../platform/database';
import { Prisma, type Review } from '../../platform/generated/client';
import type { Keys } from '../../platform/crypto/keys';
import { scopeSql } from '../people/eligibility';
import type { Queues } from '../queues/configuration';
import { isSameAction } from './same-action';
import { snapshotSchema, type Snapshot } from '../snapshot';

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

/** A proposal's payload is its snapshot. That of an action which needed no review is its input. */
type Row = { payloadId: string; at: Date; status: Related['status']; key: string; name: string };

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
  const related = Prisma.sql`("caseId" = ${review.caseId}::uuid OR resources && ${review.resources}::text[])`;
  const rows = await db.$queryRaw<Row[]>`
    (SELECT "snapshotId" AS "payloadId", "openedAt" AS at, '' AS key, '' AS name,
      CASE WHEN "closedAt" IS NULL THEN 'pending' WHEN outcome = 'rejected' THEN 'rejected'
        WHEN outcome IS NULL THEN 'lapsed' ELSE 'approved' END AS status
    FROM "Review" r
    WHERE ${related} AND kind IN ('approval', 'widen') AND "coversId" IS NULL
      AND id <> ${review.coversId ?? review.id}::uuid AND ${scopeSql(viewer, queues)}
    ORDER BY resources = ${review.resources}::text[] DESC, "openedAt" DESC LIMIT ${MOST})
    UNION ALL
    (SELECT "payloadId", at, "skillKey", "skillName", 'unreviewed' FROM "UnreviewedAction"
    WHERE ${related} AND "teamId" = ${review.teamId}::uuid ORDER BY at DESC LIMIT ${MOST})`;
  const contents = await readPayloads(
    db,
    keys,
    rows.map((row) => row.payloadId),
  );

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
    ...rows.flatMap(({ payloadId, at, status, key, name }) => {
      if (status === 'unreviewed') {
        const input = stepInputSchema.safeParse(contents.get(payloadId)).data;
        // A sample is one of these itself.
        return input && payloadId !== call.grant?.input.id ? entry({ key, name }, input, status, at) : [];
      }
      const other = snapshotSchema.safeParse(contents.get(payloadId)).data?.call;
      // The approval of a call is no other action than the call whose outcome is in question.
      return other && !(other.grant && other.grant.digest === call.grant?.digest)
        ? entry(other.capability, other.input, status, at)
        : [];
    }),
    ...(earlier ? [entry(call.capability, earlier.input, 'approved', new Date(earlier.at))] : []),
  ].sort((a, b) => Number(b.duplicate) - Number(a.duplicate) || b.at.localeCompare(a.at));
}
