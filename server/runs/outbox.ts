import { actorOf, runStream } from '../domain/event';
import { SYSTEM } from '../domain/principal';
import { append, type EventRow } from '../evidence/append';
import type { Content } from '../evidence/content';
import type { Lease } from './claim';
import type { Change } from './commit';
import { advance } from './machine/advance';
import type { Effect, Input, Write } from './machine/protocol';
import type { RunState } from './machine/state';

const SYSTEM_ACTOR = actorOf(SYSTEM);

/** Feeds the machine, and keeps what comes out until the next commit takes it. */
export interface Outbox {
  state(): RunState;
  feed(input: Input, inboxId?: string): void;
  /** True when nothing has been fed since the last `take`. */
  isEmpty(): boolean;
  willSend(): boolean;
  take(): { change: Change; writes: Write[]; effects: Effect[] };
}

export function createOutbox(lease: Lease, content: Content): Outbox {
  let { state, version } = lease;
  let taken = state;
  let head = { stream: runStream(lease.id), seq: state.seq, hash: lease.headHash };
  const events: EventRow[] = [];
  const writes: Write[] = [];
  const effects: Effect[] = [];
  const inboxIds: string[] = [];
  return {
    state: () => state,
    feed(input, inboxId) {
      const now = Date.now() - lease.clockOffsetMs;
      const next = advance(state, input, now);
      state = next.state;
      for (const event of next.events) {
        const draft = { runId: lease.id, release: lease.releaseId, ...event };
        const row = append(head, draft, event.actor ?? SYSTEM_ACTOR, new Date(now));
        events.push(row);
        head = row;
      }
      writes.push(...next.writes);
      effects.push(...next.effects);
      if (inboxId) inboxIds.push(inboxId);
    },
    isEmpty: () => taken === state && inboxIds.length === 0,
    willSend: () => effects.some((effect) => effect.do === 'send'),
    take: () => ({
      change: {
        version: version++,
        state: (taken = state),
        headHash: head.hash,
        events: events.splice(0),
        payloads: content.takeNew(),
        journal: writes.flatMap((write) => (write.write === 'journal' ? write.entry : [])),
        inboxIds: inboxIds.splice(0),
      },
      writes: writes.splice(0),
      effects: effects.splice(0),
    }),
  };
}
