import type { Capability } from '../domain/capability';
import type { Envelope } from '../domain/envelope';
import type { EventRef, PayloadRef } from '../domain/event';
import type { NearMiss } from '../domain/plan';
import type { Principal } from '../domain/principal';
import type { StepInput, StepResult } from '../domain/result';
import type { Reason } from '../domain/run-status';

interface OfRun {
  runId: string;
  release: number;
  envelope: Envelope;
  requester: Principal;
  requestText: string;
  /** The run's event that asked for the review. */
  cause: EventRef;
}

/** An earlier step whose output a call rests on. */
export interface Basis {
  skillName: string;
  agentName: string;
  result: StepResult;
}

/** A step that failed before its run was referred. */
export interface Failure {
  skillName: string;
  agentName: string;
  why: string;
}

interface OfCall extends OfRun {
  stepId: string;
  capability: Capability;
  input: StepInput;
  inputRef: PayloadRef;
  /** `callDigest` of the capability and `inputRef.digest`. */
  digest: string;
  basis: Basis[];
  /** The lowest confidence of the steps that the call rests on. */
  confidence?: number | null;
  /** The name of the agent that asks for a tool. */
  askedBy?: string;
}

interface OfWaitingCall extends OfCall {
  /** `openReview` sets `reviewId` on this wait, and a decision resolves it. */
  waitId: string;
}

/** What a run puts to a person. */
export type ReviewSubject =
  | ({ kind: 'approval'; proposalId: string } & OfWaitingCall)
  /** One limit of the envelope is all that forbids the call. Approving also approves its arguments. */
  | ({ kind: 'widen'; limit: 'costLimitMicros' | 'tierCeiling'; from: number; to: number } & OfWaitingCall)
  /** The call has succeeded, and is checked after the fact. */
  | ({ kind: 'sample'; result: StepResult } & OfCall)
  | ({ kind: 'unknown_outcome'; reason: Reason; sentAt?: Date; messageId: string } & OfWaitingCall)
  /** The run has ended; `openReview` sets its `referralId`. */
  | ({ kind: 'referral'; reason: Reason; nearest: NearMiss[]; failures: Failure[] } & OfRun);
