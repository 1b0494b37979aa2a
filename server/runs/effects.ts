import type { RunContext } from '../calls/context';
import { passOnCancel } from '../calls/exchange';
import { sendCall } from '../calls/send';
import { endChildren } from './children';
import type { Effect, Input } from './machine/protocol';

/** What one run has under way outside the machine. Each outcome arrives as an input. */
export interface Effects {
  perform(run: RunContext, effect: Effect): void;
  /** The inputs that have arrived. It throws what an effect threw. */
  takeArrivals(): Input[];
  /** True while anything is under way or has arrived unread. */
  busy(): boolean;
  /** Resolves at the next arrival or nudge, or at once if one came since the last wait; at the latest after `ms`. */
  wait(ms: number | undefined): Promise<void>;
  nudge(): void;
  abortAll(): void;
}

type Send = Extract<Effect, { do: 'send' }>;

export function createEffects(): Effects {
  const underWay = new Map<number, AbortController>();
  const arrivals: Input[] = [];
  let thrown: { error: unknown } | undefined;
  let nudged = false;
  let wake = (): void => {};

  function nudge(): void {
    nudged = true;
    wake();
  }
  function arrive(input: Input): void {
    arrivals.push(input);
    nudge();
  }
  async function send(run: RunContext, { stepId, flight, giveUp }: Send): Promise<void> {
    const controller = new AbortController();
    const { attempt, key, capabilityId } = flight.call;
    underWay.set(flight.seq, controller);
    try {
      const result = await sendCall(run, {
        stepId,
        flight,
        giveUp,
        controller,
        beforeClosing: () =>
          run.registry.byId.get(capabilityId)?.delegates ? endChildren(run, { key, attempt }) : undefined,
        onNews: (news) => arrive({ type: 'heard', stepId, attempt, ...news }),
      });
      arrivals.push({ type: 'returned', stepId, attempt, result });
    } catch (error) {
      thrown = { error };
    }
    underWay.delete(flight.seq);
    nudge();
  }

  return {
    perform(run, effect) {
      if (effect.do === 'send') void send(run, effect);
      else if (effect.do === 'abort') underWay.get(effect.flight.seq)?.abort(effect.reason);
      else passOnCancel(run, effect.call, effect.task);
    },
    takeArrivals() {
      if (thrown) throw thrown.error;
      return arrivals.splice(0);
    },
    busy: () => underWay.size > 0 || arrivals.length > 0 || thrown !== undefined,
    async wait(ms) {
      const timer = ms === undefined ? undefined : setTimeout(nudge, ms);
      if (!nudged) await new Promise<void>((resolve) => (wake = resolve));
      clearTimeout(timer);
      nudged = false;
    },
    nudge,
    abortAll() {
      for (const controller of underWay.values()) controller.abort('interrupted');
    },
  };
}
