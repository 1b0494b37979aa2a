import type { Action, Call, CallResult, Flight, Preparation, RemoteTask } from '../../calls/call';
import type { Actor, PayloadRef } from '../../domain/event';
import type { RunMessage } from '../../domain/run-message';
import type { Reason } from '../../domain/run-status';
import type { EventDraft } from '../../evidence/append';
import type { MadePlan, Planned, Trail } from '../../planning/make-plan';
import type { RunState } from './state';

export type Input =
  /** A driver has taken the run. Whatever the one before had under way is cut off. */
  | { type: 'resumed' }
  | { type: 'planned'; planned: Planned }
  | { type: 'prepared'; stepId: string; preparation: Preparation }
  | { type: 'replanned'; stepId: string; made: MadePlan | null; trail?: Trail }
  | { type: 'heard'; stepId: string; attempt: number; task?: RemoteTask; note?: PayloadRef }
  /** With no result, the task is still under way and nobody is waiting on it. */
  | { type: 'returned'; stepId: string; attempt: number; result: CallResult | null }
  | { type: 'tick' }
  | { type: 'answered'; answer: PayloadRef | undefined; partial: boolean }
  /** The run cannot be driven any further. */
  | { type: 'halted'; reason: Reason }
  | RunMessage;

/** One row of the journal of calls. */
export interface JournalEntry extends Flight {
  stepId: string;
  ended?: { outcome: string; reason: Reason | null; costMicros: number; latencyMs: number; at: number };
}

/** Something to put to a person. `seq` is the event that asked for it. */
export type ReviewRequest = { seq: number } & (
  | { kind: 'approval'; stepId: string; waitId: string; action: Action }
  | {
      kind: 'unknown_outcome';
      stepId: string;
      waitId: string;
      action: Action & Pick<Call, 'key'>;
      reason: Reason;
      /** Unknown for a call that a restore may have lost. */
      sentAt: number | undefined;
    }
  | { kind: 'sample'; stepId: string; action: Action; result: PayloadRef }
  | { kind: 'referral'; reason: Reason }
);

/** Written in the same commit as the state. */
export type Write =
  | { write: 'journal'; entry: JournalEntry }
  | { write: 'review'; request: ReviewRequest }
  | { write: 'wait'; kind: 'input' | 'pause'; stepId?: string; waitId: string }
  | { write: 'withdrawal'; waitId: string };

/** Done only after that commit. */
export type Effect =
  /** With `giveUp`, the call is settled without reaching the agent. */
  | { do: 'send'; stepId: string; flight: Flight; giveUp?: Reason }
  | { do: 'abort'; stepId: string; flight: Flight; reason: Reason }
  | { do: 'cancel_task'; call: Pick<Call, 'capabilityId' | 'instanceId'>; task: RemoteTask };

export interface Transition {
  state: RunState;
  events: (EventDraft & { actor?: Actor })[];
  writes: Write[];
  effects: Effect[];
}
