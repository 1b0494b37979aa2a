import type { Action, CallResult, Preparation, RemoteTask } from '../../calls/call';
import type { Actor, PayloadRef } from '../../domain/event';
import type { RunMessage } from '../../domain/run-message';
import type { Reason } from '../../domain/run-status';
import type { EventDraft } from '../../evidence/append';
import type { Planned } from '../../planning/make-plan';
import type { FlightState, RunState } from './state';

export type Input =
  /** A driver has taken the run. Whatever the one before had under way is cut off. */
  | { type: 'resumed' }
  | { type: 'planned'; planned: Planned }
  | { type: 'prepared'; stepId: string; preparation: Preparation }
  | { type: 'accepted'; stepId: string; task: RemoteTask }
  | { type: 'returned'; stepId: string; result: CallResult }
  | { type: 'backed_off'; stepId: string }
  | { type: 'answered'; answer: PayloadRef | undefined; partial: boolean }
  /** The run cannot be driven any further. */
  | { type: 'halted'; reason: Reason }
  | RunMessage;

/** One row of the journal of calls. */
export interface JournalEntry extends FlightState {
  stepId: string;
  attempt: number;
  ended?: { outcome: string; reason: Reason | null; costMicros: number; latencyMs: number; at: number };
}

/** Something to put to a person. `seq` is the event that asked for it. */
export type ReviewRequest = { seq: number } & (
  | { kind: 'approval'; stepId: string; waitId: string; action: Action }
  | {
      kind: 'unknown_outcome';
      stepId: string;
      waitId: string;
      action: Action;
      reason: Reason;
      sentAt: number;
    }
  | { kind: 'sample'; stepId: string; action: Action; result: PayloadRef }
  | { kind: 'referral'; reason: Reason }
);

/** Written in the same commit as the state. */
export type Write =
  | { write: 'journal'; entry: JournalEntry }
  | { write: 'review'; request: ReviewRequest }
  | { write: 'question'; stepId: string; waitId: string }
  | { write: 'withdrawal'; waitId: string };

/** Done only after that commit. */
export type Effect =
  | { do: 'send'; stepId: string; flight: FlightState }
  | { do: 'abort'; stepId: string; reason: Reason }
  | { do: 'back_off'; stepId: string; ms: number };

export interface Transition {
  state: RunState;
  events: (EventDraft & { actor?: Actor })[];
  writes: Write[];
  effects: Effect[];
}
