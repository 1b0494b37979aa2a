import type { Caller } from '../access/caller';
import { parseRunHint } from '../domain/live';
import { hasEnded } from '../domain/run-status';
import type { Topic } from '../platform/bus';
import { perPlatform, type Platform } from '../platform/platform';
import { getRun, type RunView } from './get';

const POLL_MS = 1000;

type Watchers = Map<string, Set<() => void>>;

/** Who waits for which run. One subscription serves them all. */
const watchersBy = (topic: Topic, idOf: (hint: string) => string): ((platform: Platform) => Watchers) =>
  perPlatform(({ bus }) => {
    const watchers: Watchers = new Map();
    bus.subscribe(topic, (hint) => watchers.size > 0 && watchers.get(idOf(hint))?.forEach((wake) => wake()));
    return watchers;
  });

const WATCHERS = {
  rest: watchersBy('run_rested', (id) => id),
  change: watchersBy('run_changed', (hint) => parseRunHint(hint).id),
};

export const isAtRest = ({ status }: RunView): boolean => hasEnded(status) || status.startsWith('waiting');

/** Yields the id at once, and then whenever the run may have come to rest or changed, until `signal` is aborted. */
export async function* wakings(
  platform: Platform,
  id: string,
  on: keyof typeof WATCHERS,
  signal: AbortSignal,
): AsyncGenerator<string> {
  const watchers = WATCHERS[on](platform);
  const mine = watchers.get(id) ?? new Set();
  let changed: boolean;
  let wake = (): void => {};
  const onChange = (): void => {
    changed = true;
    wake();
  };
  watchers.set(id, mine.add(onChange));
  signal.addEventListener('abort', onChange);
  const poll = setInterval(onChange, POLL_MS);
  try {
    while (!signal.aborted) {
      changed = false;
      yield id;
      if (!changed) await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    clearInterval(poll);
    signal.removeEventListener('abort', onChange);
    if (mine.delete(onChange) && mine.size === 0) watchers.delete(id);
  }
}

/** Resolves with the run once it is `done`, by default ended or waiting for a person, or when `signal` is aborted. */
export async function awaitRun(
  caller: Caller,
  id: string,
  signal: AbortSignal,
  done = isAtRest,
): Promise<RunView> {
  for await (const runId of wakings(caller.platform, id, 'rest', signal)) {
    const run = await getRun(caller, runId);
    if (done(run)) return run;
  }
  return getRun(caller, id);
}
