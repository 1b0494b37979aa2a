import { z } from 'zod';
import type { Principal } from '../domain/principal';
import { stepInputSchema, type StepInput } from '../domain/result';
import { canonicalJson } from '../evidence/digest';
import { readPayloads } from '../evidence/payloads';
import type { Db } from '../platform/database';
import type { Review } from '../platform/generated/client';
import type { Keys } from '../platform/keys';
import { scopeSql } from './eligibility';
import type { Queues } from './queues/configuration';
import { snapshotSchema, type Snapshot } from './snapshot';

const MOST = 20;

/** It has no id and no link: a seed's invented entry could have neither. */
export const relatedSchema = z.object({
  skillName: z.string(),
  input: stepInputSchema,
  status: z.enum(['pending', 'approved', 'rejected', 'lapsed']),
  at: z.string(),
  /** The same skill and arguments, and pending or approved. */
  duplicate: z.boolean(),
});
export type Related = z.infer<typeof relatedSchema>;

type Row = { snapshotId: string; openedAt: Date; status: Related['status'] };

const essenceOf = ({ text, data }: StepInput): string => canonicalJson(data ?? text);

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
  const snapshots = await readPayloads(
    db,
    keys,
    rows.map((row) => row.snapshotId),
  );

  const related = rows.flatMap(({ snapshotId, openedAt, status }): Related[] => {
    const other = snapshotSchema.safeParse(snapshots.get(snapshotId)).data?.call;
    if (!other) return [];
    const same =
      other.capability.key === call.capability.key && essenceOf(other.input) === essenceOf(call.input);
    const duplicate = same && (status === 'pending' || status === 'approved');
    return [
      { skillName: other.capability.name, input: other.input, status, at: openedAt.toISOString(), duplicate },
    ];
  });
  if (earlier)
    related.push({
      skillName: call.capability.name,
      input: earlier.input,
      status: 'approved',
      at: earlier.at,
      duplicate: true,
    });
  return related.sort((a, b) => Number(b.duplicate) - Number(a.duplicate) || b.at.localeCompare(a.at));
}
