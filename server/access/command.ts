import { actorOf, type Actor, type EventRef } from '../domain/event';
import type { Permission } from '../domain/roles';
import { appendIn, type EventDraft } from '../evidence/append';
import { transaction, type Tx } from '../platform/transaction';
import { demand, type Caller } from './caller';

export interface CommandTx extends Tx {
  /** Appends an event with the caller as its actor. */
  record: (stream: string, draft: EventDraft) => Promise<Recorded>;
}

declare const recorded: unique symbol;
/** Only `record` makes one, so a command cannot return without having left an event. */
export type Recorded = EventRef & { readonly [recorded]: true };

export function recordingAs(actor: Actor, tx: Tx): CommandTx {
  return {
    ...tx,
    async record(stream, draft) {
      const { seq } = await appendIn(tx, stream, draft, actor);
      return { stream, seq } as Recorded;
    },
  };
}

/** The door for callers' writes: one permission, one transaction and at least one event. */
export async function command<T>(
  caller: Caller,
  permission: Permission,
  body: (tx: CommandTx) => Promise<{ result: T; event: Recorded }>,
): Promise<T> {
  demand(caller, permission);
  if (caller.within) return (await body(caller.within)).result;
  const actor = actorOf(caller.principal);
  const { result } = await transaction(
    caller.platform,
    (tx) => body(recordingAs(actor, tx)),
    caller.clockOffsetMs,
  );
  return result;
}
