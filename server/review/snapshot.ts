import { z } from 'zod';
import { tierSchema, type Capability } from '../domain/capability';
import { envelopeSchema } from '../domain/envelope';
import { Refusal } from '../domain/errors';
import { eventRefSchema, payloadRefSchema, type PayloadRef } from '../domain/event';
import { isJsonObject } from '../domain/json';
import { nearMissSchema } from '../domain/plan';
import { principalSchema } from '../domain/principal';
import { stepInputSchema, stepResultSchema } from '../domain/result';
import { reasonSchema } from '../domain/run-status';
import { readPayload, readPayloads, storePayload } from '../evidence/payloads';
import type { Db } from '../platform/database';
import type { Review } from '../platform/generated/client';
import type { Keys } from '../platform/crypto/keys';
import type { Tx } from '../platform/transaction';
import type { ReviewSubject } from './subject';

export const basisSchema = z.object({
  skillName: z.string(),
  agentName: z.string(),
  result: stepResultSchema,
});

export const failureSchema = z.object({ skillName: z.string(), agentName: z.string(), why: z.string() });

export const wideningSchema = z.object({
  limit: z.enum(['costLimitMicros', 'tierCeiling']),
  from: z.number(),
  to: z.number(),
});

const callSchema = z.object({
  /** Written by `snapshotOf` and sealed, so it is checked only as far as telling it from nothing. */
  capability: z.custom<Capability>(
    (value) => isJsonObject(value) && tierSchema.safeParse(value.tier).success,
  ),
  input: stepInputSchema,
  /** What the agent proposed, once a reviewer has edited it. */
  proposed: stepInputSchema.nullable(),
  basis: z.array(basisSchema),
  confidence: z.number().nullable(),
  /** The name of the agent that asks for a tool. */
  askedBy: z.string().optional(),
  /** What an approval hands to the run. A seed has none, so there is nothing in it to execute. */
  grant: z.object({ input: payloadRefSchema, digest: z.string() }).nullable(),
});
export type SnapshotCall = z.infer<typeof callSchema>;

export const snapshotSchema = z.object({
  release: z.int(),
  envelope: envelopeSchema,
  requester: principalSchema,
  requestText: z.string(),
  why: z.string(),
  rule: z.string().nullable(),
  cause: eventRefSchema.nullable(),
  call: callSchema.nullable(),
  widening: wideningSchema.optional(),
  sentAt: z.string().optional(),
  messageId: z.string().optional(),
  result: stepResultSchema.optional(),
  nearest: z.array(nearMissSchema).default([]),
  referredFor: reasonSchema.optional(),
  failures: z.array(failureSchema).optional(),
  /** A seed's invented earlier action, shown among the real ones. */
  earlier: z.object({ input: stepInputSchema, at: z.string() }).optional(),
});
export type Snapshot = z.infer<typeof snapshotSchema>;

export function snapshotOf(subject: ReviewSubject, why: string, rule: string | null): Snapshot {
  const { release, envelope, requester, requestText, cause } = subject;
  const common = { release, envelope, requester, requestText, cause, why, rule, nearest: [] };
  if (subject.kind === 'referral') {
    const { nearest, failures, reason } = subject;
    return { ...common, call: null, nearest, failures, referredFor: reason };
  }
  const { capability, input, basis, confidence = null, inputRef, digest, askedBy } = subject;
  return {
    ...common,
    call: {
      capability,
      input,
      askedBy,
      proposed: null,
      basis,
      confidence,
      grant: { input: inputRef, digest },
    },
    ...(subject.kind === 'widen' && { widening: wideningSchema.parse(subject) }),
    ...(subject.kind === 'unknown_outcome' && {
      sentAt: subject.sentAt?.toISOString(),
      messageId: subject.messageId,
    }),
    ...(subject.kind === 'sample' && { result: subject.result }),
  };
}

/** Stores content that belongs to an item. It names the run only once the item does. */
export function storeFor(
  tx: Tx,
  review: Pick<Review, 'caseId' | 'requesterId' | 'runId'>,
  content: unknown,
): Promise<PayloadRef> {
  const { caseId, runId, requesterId } = review;
  return storePayload(tx, content, { retention: 'action', caseId, runId, subjects: [requesterId] });
}

export async function readSnapshot(
  db: Db,
  keys: Keys,
  review: Pick<Review, 'snapshotId'>,
): Promise<Snapshot> {
  const snapshot = await readPayload(db, keys, review.snapshotId, snapshotSchema);
  if (!snapshot) throw new Refusal('not_found', 'The content of this item has been erased.');
  return snapshot;
}

/** The snapshots of several items, by snapshot id. Erased ones are absent. */
export async function readSnapshots(
  db: Db,
  keys: Keys,
  reviews: Pick<Review, 'snapshotId'>[],
): Promise<Map<string, Snapshot>> {
  const contents = await readPayloads(
    db,
    keys,
    reviews.map((review) => review.snapshotId),
  );
  return new Map([...contents].map(([id, content]) => [id, snapshotSchema.parse(content)]));
}
