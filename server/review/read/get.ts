import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { principalNames } from '../../access/principals';
import { noteReviewRead } from '../../access/records';
import { notFound } from '../../domain/errors';
import { jsonObjectSchema } from '../../domain/json';
import { toUsd } from '../../domain/money';
import { nearMissSchema } from '../../domain/plan';
import { stepInputSchema, stepResultSchema } from '../../domain/result';
import { ACTIONS_OF, actionSchema, outcomeSchema, reasonCodeSchema } from '../../domain/review';
import { reasonSchema } from '../../domain/run-status';
import type { Review } from '../../platform/generated/client';
import { readProcedures } from '../../policy/procedures';
import { activeStops } from '../../policy/stop-switches';
import { describeRow, linkedRunId, requesterNameOf, rowSchema } from './describe';
import { existsFor, ownerOf, type Member } from '../people/eligibility';
import { isOpen } from '../lock';
import { currentQueues, type Queues } from '../queues/configuration';
import { relatedSchema, relatedTo } from '../related/related';
import { revealOf, revealSchema } from '../seeds/reveal';
import { basisSchema, failureSchema, readSnapshot, wideningSchema } from '../snapshot';
import { loadStaff, memberOf, staffingProblem } from '../people/staff';
import { stopProblem } from '../stopped';
import { commentSchema, readThread } from '../thread';

export const itemSchema = rowSchema.extend({
  /** Pass it back with a decision. */
  revision: z.int(),
  actions: z.array(actionSchema),
  why: z.string(),
  /** The routing rule that placed it. */
  rule: z.string().nullable(),
  skills: z.array(z.string()),
  requesterName: z.string(),
  teamName: z.string(),
  requestText: z.string(),
  /** Null for a referral. */
  call: z
    .object({
      skillName: z.string(),
      skillDescription: z.string(),
      /** What a tool's owner has put on record. Null for a skill. */
      tool: z.object({ sideEffects: z.string() }).nullable(),
      agentName: z.string(),
      version: z.string(),
      priceUsd: z.number().nullable(),
      inputSchema: jsonObjectSchema.nullable(),
      input: stepInputSchema,
      /** What the agent proposed, when a reviewer has edited it since. */
      proposed: stepInputSchema.nullable(),
      confidence: z.number().nullable(),
      basis: z.array(basisSchema),
    })
    .nullable(),
  /** For `widen`. A cost limit is in millionths of a dollar. */
  widening: wideningSchema.nullable(),
  /** For `unknown_outcome`. */
  sentAt: z.string().nullable(),
  /** For `unknown_outcome`: the id under which the agent would have received the call. */
  messageId: z.string().nullable(),
  /** For `unknown_outcome`: how its owner says to check whether the call ran. */
  reconciliation: z.string().nullable(),
  /** For `sample`. */
  result: stepResultSchema.nullable(),
  /** For `referral`. */
  nearest: z.array(nearMissSchema),
  referredFor: reasonSchema.nullable(),
  failures: z.array(failureSchema),
  related: z.array(relatedSchema),
  thread: z.array(commentSchema),
  /** On the caller's own request: why nobody is able to review it. */
  staffingProblem: z.string().nullable(),
  /** Why it cannot be approved or edited for now. */
  stopProblem: z.string().nullable(),
  outcome: outcomeSchema.nullable(),
  reason: reasonCodeSchema.nullable(),
  /** Both stay null until the item is closed. `runId` is also null when the caller may not see the run. */
  seed: revealSchema.nullable(),
  runId: z.string().nullable(),
});
export type ReviewItem = z.infer<typeof itemSchema>;

/** All that a reviewer needs to decide one item. */
export async function getReview(caller: Caller, id: string): Promise<ReviewItem> {
  demand(caller, 'reviews.decide');
  const { db } = caller.platform;
  const [member, queues, review] = await Promise.all([
    memberOf(db, caller.principal),
    currentQueues(caller.platform),
    db.review.findUnique({ where: { id } }),
  ]);
  if (!review || !existsFor(member, queues, review)) throw notFound('item');
  return showReview(caller, member, queues, review);
}

/** The same for an item in hand, which the caller is known to see. */
export async function showReview(
  caller: Caller,
  member: Member,
  queues: Queues,
  review: Review,
): Promise<ReviewItem> {
  const { db, keys } = caller.platform;
  const { id } = review;
  const snapshot = await readSnapshot(db, keys, review);
  await noteReviewRead(caller, id);
  const [names, team, related, thread, seed] = await Promise.all([
    review.holderId === member.id || !review.holderId
      ? new Map([[member.id, member.name]])
      : principalNames(db, [review.holderId]),
    db.team.findUnique({ where: { id: review.teamId } }),
    relatedTo(db, keys, { viewer: member, queues, review, snapshot }),
    readThread(db, keys, id),
    revealOf(db, keys, review),
  ]);
  const { call } = snapshot;
  const own = isOpen(review) && review.ownerId === ownerOf(member);
  return {
    ...describeRow({ member, queues, names, now: new Date() }, review, snapshot),
    revision: review.revision,
    actions: ACTIONS_OF[review.kind],
    why: snapshot.why,
    rule: snapshot.rule,
    skills: review.skills,
    requesterName: requesterNameOf(review, snapshot),
    teamName: team?.name ?? '',
    requestText: snapshot.requestText,
    call: call && {
      skillName: call.capability.name,
      skillDescription: call.capability.description,
      tool: call.capability.tool ?? null,
      agentName: call.capability.agentName,
      version: call.capability.version,
      priceUsd: call.capability.priceMicros === null ? null : toUsd(call.capability.priceMicros),
      inputSchema: call.capability.inputSchema,
      input: call.input,
      proposed: call.proposed,
      confidence: call.confidence,
      basis: call.basis,
    },
    widening: snapshot.widening ?? null,
    sentAt: snapshot.sentAt ?? null,
    messageId: snapshot.messageId ?? null,
    reconciliation:
      call && review.kind === 'unknown_outcome' ? (await readProcedures(db))(call.capability) : null,
    result: snapshot.result ?? null,
    nearest: snapshot.nearest,
    referredFor: snapshot.referredFor ?? null,
    failures: snapshot.failures ?? [],
    related,
    thread,
    staffingProblem: own ? staffingProblem(await loadStaff(db), queues, review) : null,
    stopProblem: isOpen(review)
      ? stopProblem(await activeStops(caller.platform), review.kind, snapshot)
      : null,
    outcome: outcomeSchema.nullable().parse(review.outcome),
    reason: reasonCodeSchema.nullable().parse(review.reasonCode),
    seed,
    runId: isOpen(review) ? null : linkedRunId(member, review),
  };
}
