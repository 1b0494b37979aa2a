import { runHint } from '../domain/live';
import { createContent } from '../evidence/content';
import type { Platform } from '../platform/platform';
import { readInbox, type Claim } from './claim';
import { contextOf } from './context';
import { createEffects } from './effects';
import { needOf } from './machine/read';
import { meetNeed } from './needs';
import { createOutbox } from './outbox';
import { save } from './save';

/** A run that has thrown this often is ended rather than tried again. */
const FAILURES_ALLOWED = 5;

/** `finished`: it ended or waits. `lost`: another driver has it. `paused`: it has more to do. */
export type Stretch = 'finished' | 'lost' | 'paused';

export interface Driver {
  done: Promise<Stretch>;
  checkInbox(): void;
  /** Starts no more calls, and stops once those under way have returned. */
  drain(): void;
  /** Stops now. The next driver deals with what was under way. */
  abandon(): void;
}

/** Carries one run through one active stretch: feed the machine, commit, and only then act. */
export function drive(platform: Platform, claim: Claim): Driver {
  const effects = createEffects();
  const told = { mail: false, drain: false, abandon: false };

  async function loop(): Promise<Stretch> {
    const lease = claim.open();
    const scope = { caseId: lease.state.envelope.caseId, runId: lease.id, subjects: [lease.principalId] };
    const content = createContent(platform, scope, () => Date.now() - lease.clockOffsetMs, lease.known);
    const outbox = createOutbox(lease, content);
    const givenUp = lease.failures >= FAILURES_ALLOWED;
    // A run that is woken must see what changed while it waited.
    const notBefore = lease.state.plan ? Date.now() : lease.createdAt.getTime();
    told.mail ||= lease.hasMail;
    outbox.feed({ type: 'resumed' });
    if (givenUp) outbox.feed({ type: 'halted', reason: 'internal_error' });

    while (!told.abandon) {
      const run = await contextOf(platform, lease, content, notBefore);
      if (told.mail) {
        told.mail = false;
        for (const { id, message } of await readInbox(platform, lease.id)) outbox.feed(message, id);
      }
      for (const input of effects.takeArrivals()) outbox.feed(input);
      if (!run.active) outbox.feed({ type: 'halted', reason: 'not_permitted' });

      let need = needOf(outbox.state());
      for (; need && !(told.drain && need.of === 'preparation'); need = needOf(outbox.state())) {
        const unanswered = { type: 'answered', answer: undefined, partial: false } as const;
        outbox.feed(givenUp ? unanswered : await meetNeed(run, outbox.state(), need));
      }

      if (outbox.isEmpty() && effects.busy()) {
        await effects.wait();
        continue;
      }
      const { change, writes, effects: due } = outbox.take();
      const quiet = !effects.busy() && due.length === 0;
      const saved = await save(run, lease, change, { writes, idle: quiet && !need && !change.state.end });
      if (saved === 'lost') return 'lost';
      platform.bus.publish('run_changed', runHint(lease));
      if (saved === 'released' || change.state.end) {
        platform.bus.publish('run_rested', lease.id);
        return 'finished';
      }
      if (quiet && need) return 'paused';
      for (const effect of due) effects.perform(run, effect);
      // An idle run that was not released has mail.
      if (effects.busy()) await effects.wait();
      else told.mail = true;
    }
    return 'paused';
  }

  function tell(flag: keyof typeof told): void {
    told[flag] = true;
    if (flag !== 'drain') effects.nudge();
  }
  return {
    done: loop().finally(() => effects.abortAll()),
    checkInbox: () => tell('mail'),
    drain: () => tell('drain'),
    abandon: () => tell('abandon'),
  };
}
