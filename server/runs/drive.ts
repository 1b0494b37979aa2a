import { createPermits } from '../calls/bulkhead';
import type { RunContext } from '../calls/context';
import { runHint } from '../domain/live';
import { requestSchema, type RunRequest } from '../domain/plan';
import { createContent } from '../evidence/content';
import { openPayload } from '../evidence/payloads';
import { patiently } from '../platform/patiently';
import type { Platform } from '../platform/platform';
import { activeStops } from '../policy/stop-switches';
import { chargeParent } from './children';
import { readInbox, type Claim, type Lease } from './claim';
import { containmentOf } from './contained';
import { contextOf } from './context';
import { createEffects, type Effects } from './effects';
import { needOf, wakeAtOf } from './machine/read';
import type { RunState } from './machine/state';
import { meetNeed } from './needs';
import { noteRest, traceStretch } from './observe';
import { createOutbox, type Outbox } from './outbox';
import { save } from './save';

/** A run that must wait longer than this for a time to come lets go of its worker. */
const LONGEST_HELD_MS = 1500;

/** `finished`: it ended or waits. `lost`: another driver has it. `unfinished`: it has more to do. */
export type Stretch = 'finished' | 'lost' | 'unfinished';

export interface Driver {
  done: Promise<Stretch>;
  /** How long it has been doing nothing but wait. */
  waitedMs(): number;
  checkInbox(): void;
  /** Starts no more calls, and stops once those under way have returned. */
  drain(): void;
  /** Stops now. The next driver deals with what was under way. */
  abandon(): void;
}

interface Work {
  lease: Lease;
  outbox: Outbox;
  effects: Effects;
  told: Record<'mail' | 'drain' | 'abandon', boolean>;
}

/** The run was given up, perhaps because its content cannot be read. So none is read to end it. */
const isDiscarded = ({ halt }: RunState): boolean =>
  halt?.reason === 'internal_error' || halt?.reason === 'erased';

function requestOf({ keys }: Platform, { requestId: id, ciphertext }: Lease): RunRequest {
  if (!ciphertext) throw new Error(`Payload ${id} has been erased.`);
  return requestSchema.parse(openPayload(keys, { id, ciphertext }));
}

/**
 * Feeds the machine all that has happened, then all that it asks for. Returns true if it still asks, and
 * `stale` after waiting for a model: a cancellation or a stop switch may have come meanwhile.
 */
async function catchUp(
  run: RunContext & { active: boolean },
  { lease, outbox, effects, told }: Work,
): Promise<boolean | 'stale'> {
  for (const input of effects.takeArrivals()) outbox.feed(input);
  if (!run.active) outbox.feed({ type: 'halted', reason: 'not_permitted' });
  if ((wakeAtOf(outbox.state()) ?? Infinity) <= Date.now() - lease.clockOffsetMs)
    outbox.feed({ type: 'tick' });

  for (;;) {
    const state = outbox.state();
    const need = needOf(state);
    if (!need || (told.drain && need.of === 'preparation')) return need !== null;
    // One pass can plan and prepare many steps, and under load that outlasts the second that a switch may take.
    run.stops = await patiently(run.platform, () => activeStops(run.platform));
    const contained = containmentOf(run, state, need);
    if (contained) outbox.feed({ type: 'halted', reason: contained });
    else if (isDiscarded(state)) outbox.feed({ type: 'answered', answer: undefined, partial: false });
    else outbox.feed(await patiently(run.platform, () => meetNeed(run, state, need)));
    if (outbox.state().planning !== state.planning) return 'stale';
  }
}

/** Carries one run through one active stretch: feed the machine, commit, and only then act. */
export function drive(platform: Platform, claim: Claim): Driver {
  const effects = createEffects();
  const permits = createPermits(platform);
  const told = { mail: false, drain: false, abandon: false };
  let waitingSince: number | undefined;

  async function loop(): Promise<Stretch> {
    const lease = claim.open();
    const now = (): number => Date.now() - lease.clockOffsetMs;
    const scope = { caseId: lease.state.envelope.caseId, runId: lease.id, subjects: [lease.principalId] };
    const content = createContent(platform, scope, now);
    const outbox = createOutbox(lease, content);
    // A run must see what changed while it waited, and what another process did just before it began.
    const notBefore = lease.state.plan ? Date.now() : platform.bus.isAlone() ? 0 : lease.createdAt.getTime();
    told.mail ||= lease.hasMail;
    outbox.feed({ type: 'resumed' });

    let request: RunRequest | undefined;
    while (!told.abandon) {
      if (told.mail) {
        told.mail = false;
        for (const { id, message } of await patiently(platform, () => readInbox(platform, lease.id)))
          outbox.feed(message, id);
      }
      request ??= isDiscarded(outbox.state()) ? { text: '', input: {} } : requestOf(platform, lease);
      const own = { request, content, permits };
      const run = await patiently(platform, () => contextOf(platform, lease, own, notBefore));
      const held = await catchUp(run, { lease, outbox, effects, told });
      if (held === 'stale') {
        told.mail = true;
        continue;
      }
      const wakeAt = wakeAtOf(outbox.state());
      const dueSoon = wakeAt !== undefined && wakeAt - now() < LONGEST_HELD_MS && !told.drain;
      const quiet = !effects.busy() && !outbox.willSend() && !dueSoon;

      if (quiet || !outbox.isEmpty()) {
        const { change, writes, effects: due } = outbox.take();
        const { end } = change.state;
        if (end && lease.parentId) await chargeParent(platform, change.state);
        const saved = await patiently(platform, () =>
          save(run, lease, change, { writes, idle: quiet && !held && !end }),
        );
        if (saved === 'lost') return 'lost';
        platform.bus.publish('run_changed', runHint(lease));
        for (const effect of due) effects.perform(run, effect);
        if (saved === 'released' || end) {
          noteRest(platform, lease, change.state);
          platform.bus.publish('run_rested', lease.id);
          return 'finished';
        }
        if (quiet && held) return 'unfinished';
      }
      // A quiet run that was not released has mail.
      if (quiet) told.mail = true;
      else {
        waitingSince = performance.now();
        await effects.wait(wakeAt && Math.max(1, wakeAt - now()));
        waitingSince = undefined;
      }
    }
    return 'unfinished';
  }

  function tell(flag: keyof typeof told): void {
    told[flag] = true;
    effects.nudge();
  }
  return {
    done: traceStretch(platform, claim, loop).finally(() => {
      effects.abortAll();
      permits.giveBackAll();
    }),
    waitedMs: () => (waitingSince === undefined ? 0 : performance.now() - waitingSince),
    checkInbox: () => tell('mail'),
    drain: () => tell('drain'),
    abandon: () => tell('abandon'),
  };
}
