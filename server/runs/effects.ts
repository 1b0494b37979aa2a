import { setTimeout as sleep } from 'node:timers/promises';
import type { RunContext } from '../calls/context';
import { sendCall } from '../calls/send';
import type { Effect, Input } from './machine/protocol';

/** What one run has under way outside the machine. Each outcome arrives as an input. */
export interface Effects {
  perform(run: RunContext, effect: Effect): void;
  /** The inputs that have arrived. It throws what an effect threw. */
  takeArrivals(): Input[];
  /** True while anything is under way or has arrived unread. */
  busy(): boolean;
  /** Resolves at the next arrival or nudge, or at once if one came since the last wait. */
  wait(): Promise<void>;
  nudge(): void;
  abortAll(): void;
}

export function createEffects(): Effects {
  const underWay = new Map<string, AbortController>();
  const arrivals: (() => Input)[] = [];
  let nudged = false;
  let wake = (): void => {};

  function nudge(): void {
    nudged = true;
    wake();
  }
  function arrive(read: () => Input): void {
    arrivals.push(read);
    nudge();
  }
  function begin(stepId: string, work: (controller: AbortController) => Promise<Input>): void {
    const controller = new AbortController();
    underWay.set(stepId, controller);
    const finish = (read: () => Input): void => {
      underWay.delete(stepId);
      arrive(read);
    };
    work(controller).then(
      (input) => finish(() => input),
      (error: unknown) =>
        finish(() => {
          throw error;
        }),
    );
  }

  return {
    perform(run, effect) {
      const { stepId } = effect;
      if (effect.do === 'abort') return underWay.get(stepId)?.abort(effect.reason);
      begin(stepId, async (controller) => {
        if (effect.do === 'back_off') {
          await sleep(effect.ms, null, { signal: controller.signal }).catch(() => {});
          return { type: 'backed_off', stepId };
        }
        const { call, task } = effect.flight;
        const result = await sendCall(run, {
          ...{ call, task, controller },
          onAccepted: (accepted) => arrive(() => ({ type: 'accepted', stepId, task: accepted })),
        });
        return { type: 'returned', stepId, result };
      });
    },
    takeArrivals: () => arrivals.splice(0).map((read) => read()),
    busy: () => underWay.size > 0 || arrivals.length > 0,
    async wait() {
      if (!nudged) await new Promise<void>((resolve) => (wake = resolve));
      nudged = false;
    },
    nudge,
    abortAll() {
      for (const controller of underWay.values()) controller.abort('interrupted');
    },
  };
}
