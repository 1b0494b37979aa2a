import { z } from 'zod';
import { maySeeRun } from '../../access/visibility';
import { tierSchema } from '../../domain/capability';
import type { Principal } from '../../domain/principal';
import { prioritySchema, reviewKindSchema, reviewStateSchema } from '../../domain/review';
import { previewLine } from '../../domain/review-preview';
import type { Review } from '../../platform/generated/client';
import { barredFrom, type Member } from '../people/eligibility';
import { isOpen } from '../lock';
import { queueOf, type Queues } from '../queues/configuration';
import type { Snapshot } from '../snapshot';
import { HELD_BY_ANOTHER, holderOf } from '../work';

export const rowSchema = z.object({
  id: z.string(),
  kind: reviewKindSchema,
  state: reviewStateSchema,
  /** Who wants to do what, and for whom. */
  headline: z.string(),
  /** The arguments, or the request, on one short line. */
  preview: z.string(),
  tier: tierSchema.nullable(),
  priority: prioritySchema,
  queueKey: z.string(),
  queueName: z.string(),
  /** How many must approve. How many have is never told. */
  approvers: z.int(),
  openedAt: z.string(),
  warnAt: z.string(),
  dueAt: z.string(),
  expiresAt: z.string(),
  escalated: z.boolean(),
  awaitingReply: z.boolean(),
  holder: z.object({ id: z.string(), name: z.string(), you: z.boolean() }).nullable(),
  /** Why the caller cannot decide this open item now; null when they can. */
  blocked: z.string().nullable(),
});
export type Row = z.infer<typeof rowSchema>;

/** A seed borrows a real requester's name only for as long as it must pass for real. */
export function requesterNameOf(review: Review, { requester }: Snapshot): string {
  return review.coversId && review.closedAt ? 'an invented requester' : requester.name;
}

export function headlineOf(review: Review, snapshot: Snapshot | undefined): string {
  if (!snapshot) return 'The content of this item has been erased';
  const who = requesterNameOf(review, snapshot);
  if (!snapshot.call) return `No agent could take a request from ${who}`;
  const { agentName, name, tool } = snapshot.call.capability;
  if (review.kind === 'unknown_outcome') return `Did ${agentName} carry out “${name}” for ${who}?`;
  if (review.kind === 'sample') return `${agentName} carried out “${name}” for ${who}`;
  const beyond = review.kind === 'widen' ? ', beyond the run’s limit' : '';
  if (!tool) return `${agentName} wants to run “${name}” for ${who}${beyond}`;
  // A server wants nothing: its tool is asked for by an agent, or by the requester's own plan or key.
  const { askedBy = who } = snapshot.call;
  return `${askedBy} wants to call “${name}” on ${agentName}${askedBy === who ? '' : ` for ${who}`}${beyond}`;
}

export function previewOf(snapshot: Snapshot | undefined): string {
  return snapshot
    ? previewLine(
        snapshot.call?.input.data,
        snapshot.call?.capability.inputSchema ?? null,
        snapshot.requestText,
      )
    : '';
}

/** The run that an item is tied to, if the viewer may see it. */
export function linkedRunId(viewer: Principal, { runId, teamId, requesterId }: Review): string | null {
  return runId && maySeeRun(viewer, { id: runId, teamId, principalId: requesterId }) ? runId : null;
}

export interface Viewing {
  member: Member;
  queues: Queues;
  names: Map<string, string>;
  now: Date;
}

/** An item as a list shows it. Each field is chosen by name, so that no column can give a seed away. */
export function describeRow(
  { member, queues, names, now }: Viewing,
  review: Review,
  snapshot: Snapshot | undefined,
): Row {
  const holderId = holderOf(review, now);
  const taken = holderId && holderId !== member.id ? HELD_BY_ANOTHER : null;
  return {
    id: review.id,
    kind: review.kind,
    state: review.state === 'held' ? 'open' : review.state,
    headline: headlineOf(review, snapshot),
    preview: previewOf(snapshot),
    tier: tierSchema.nullable().parse(review.tier),
    priority: prioritySchema.parse(review.priority),
    queueKey: review.queueKey,
    queueName: queueOf(queues, review.queueKey).body.name,
    approvers: review.approvers,
    openedAt: review.openedAt.toISOString(),
    warnAt: review.warnAt.toISOString(),
    dueAt: review.dueAt.toISOString(),
    expiresAt: review.expiresAt.toISOString(),
    escalated: review.escalated,
    awaitingReply: review.awaitingReply,
    holder: holderId ? { id: holderId, name: names.get(holderId) ?? '', you: holderId === member.id } : null,
    blocked: isOpen(review) ? (barredFrom(member, queues, review) ?? taken) : null,
  };
}
