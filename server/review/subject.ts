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

interface OfCall extends OfRun {
  /** `openReview` sets `reviewId` on this wait, and a decision resolves it. */
  waitId: string;
  stepId: string;
  capability: Capability;
  input: StepInput;
  inputRef: PayloadRef;
  /** `callDigest` of the capability and `inputRef.digest`. */
  digest: string;
  basis: Basis[];
}

/** What a run puts to a person. */
export type ReviewSubject =
  | ({ kind: 'approval'; proposalId: string } & OfCall)
  | ({ kind: 'unknown_outcome'; reason: Reason; sentAt: Date } & OfCall)
  /** The run has ended; `openReview` sets its `referralId`. */
  | ({ kind: 'referral'; reason: Reason; nearest: NearMiss[] } & OfRun);
