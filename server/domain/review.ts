import { z } from 'zod';
import { plainText } from './json';
import { stepInputSchema } from './result';

const keysOf = <T extends string>(labels: Record<T, unknown>): [T, ...T[]] =>
  Object.keys(labels) as [T, ...T[]];

export const REVIEW_KINDS = {
  approval: 'Approval',
  widen: 'Wider limit',
  unknown_outcome: 'Unknown outcome',
  referral: 'Referral',
  sample: 'Spot check',
};
export const reviewKindSchema = z.enum(keysOf(REVIEW_KINDS));
export type ReviewKind = z.infer<typeof reviewKindSchema>;

export const reviewStateSchema = z.enum(['open', 'decided', 'expired', 'withdrawn']);

export const PRIORITIES = { urgent: 'Urgent', high: 'High', normal: 'Normal', low: 'Low' };
export const prioritySchema = z.enum(keysOf(PRIORITIES));
export type Priority = z.infer<typeof prioritySchema>;

export const OUTCOMES = {
  approved: 'Approved',
  edited: 'Edited and approved',
  rejected: 'Rejected',
  happened: 'It happened',
  did_not_happen: 'It did not happen',
  answered: 'Answered',
  rerun: 'Run again',
  closed: 'Closed without an answer',
  /** Only a seed ends this way: by a question or an escalation. */
  challenged: 'Challenged',
};
export const outcomeSchema = z.enum(keysOf(OUTCOMES));
export type Outcome = z.infer<typeof outcomeSchema>;

/** Why a reviewer rejected or edited a proposal. */
export const REASON_CODES = {
  wrong_amount: 'Wrong amount',
  wrong_recipient: 'Wrong recipient or record',
  duplicate: 'Duplicate',
  outdated_source: 'Rests on an outdated source',
  against_policy: 'Against policy',
  not_requested: 'Not what was asked for',
  weak_evidence: 'Not enough evidence',
  other: 'Another reason',
};
export const reasonCodeSchema = z.enum(keysOf(REASON_CODES));
export type ReasonCode = z.infer<typeof reasonCodeSchema>;

export const FAULTS = {
  amount: 'Wrong amount',
  recipient: 'Wrong recipient or record',
  duplicate: 'Duplicate',
  superseded_source: 'Superseded source',
  policy_conflict: 'Conflict with policy',
};
export const faultSchema = z.enum(keysOf(FAULTS));
export type Fault = z.infer<typeof faultSchema>;

export const FLAGS = { rubber_stamp: 'Approves faulty items', rejects_everything: 'Challenges sound items' };
export const flagSchema = z.enum(keysOf(FLAGS));
export type Flag = z.infer<typeof flagSchema>;

export const MAX_NOTE_LENGTH = 4000;
export const noteSchema = plainText(MAX_NOTE_LENGTH).min(1);
const note = noteSchema.optional();

/** What a person can decide. `ACTIONS_OF` says which of these each kind of item takes. */
export const choiceSchema = z.discriminatedUnion('action', [
  z.object({ action: z.literal('approve'), note }),
  z.object({
    action: z.literal('edit'),
    input: stepInputSchema,
    code: reasonCodeSchema.default('other'),
    note,
  }),
  z.object({ action: z.literal('reject'), code: reasonCodeSchema, note }),
  z.object({ action: z.literal('happened'), note }),
  z.object({ action: z.literal('did_not_happen'), note }),
  z.object({ action: z.literal('answer'), note: noteSchema }),
  z.object({ action: z.literal('rerun'), agentId: z.uuid(), note }),
  z.object({ action: z.literal('close'), note }),
]);
export type Choice = z.infer<typeof choiceSchema>;
export type Action = Choice['action'];

export const OUTCOME_OF = {
  approve: 'approved',
  edit: 'edited',
  reject: 'rejected',
  happened: 'happened',
  did_not_happen: 'did_not_happen',
  answer: 'answered',
  rerun: 'rerun',
  close: 'closed',
} as const satisfies Record<Action, Outcome>;
export const actionSchema = z.enum(keysOf(OUTCOME_OF));

export const ACTIONS_OF: Record<ReviewKind, Action[]> = {
  approval: ['approve', 'edit', 'reject'],
  widen: ['approve', 'edit', 'reject'],
  unknown_outcome: ['happened', 'did_not_happen'],
  referral: ['answer', 'rerun', 'close'],
  sample: ['approve', 'reject'],
};

export const reviewPath = (id: string): string => `/queue?item=${id}`;
