import type { Caller } from '../access/caller';
import { hasEnded } from '../domain/run-status';
import { perPlatform } from '../platform/platform';
import { getRun, type RunView } from './get';

const POLL_MS = 1000;

/** Who waits for which run. One subscription serves them all. */
const watchersOf = perPlatform(({ bus }) => {
  const watchers = new Map<string, Set<() => void>>();
  bus.subscribe('run_rested', (id) => watchers.get(id)?.forEach((wake) => wake()));
  return watchers;
});

export const isAtRest = ({ status }: RunView): boolean => hasEnded(status) || status.startsWith('waiting');

/** Resolves with the run once it is `done`, by default ended or waiting for a person, or when `signal` is aborted. */
export async function awaitRun(
  caller: Caller,
  id: string,
  signal: AbortSignal,
  done = isAtRest,
): Promise<RunView> {
  const watchers = watchersOf(caller.platform);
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
    for (;;) {
      changed = false;
      const run = await getRun(caller, id);
      if (done(run) || signal.aborted) return run;
      if (!changed) await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    clearInterval(poll);
    signal.removeEventListener('abort', onChange);
    if (mine.delete(onChange) && mine.size === 0) watchers.delete(id);
  }
}
