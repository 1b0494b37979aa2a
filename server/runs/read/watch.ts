import type { Caller } from '../../access/caller';
import { parseRunHint } from '../../domain/live';
import { hasEnded } from '../../domain/run-status';
import type { Topic } from '../../platform/bus';
import { perPlatform, type Platform } from '../../platform/platform';
import { findRun } from './find';
import { getRun, viewOfRun, type RunView } from './get';
import { statusOf } from '../machine/read';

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

const isAtRest = (status: RunView['status']): boolean => hasEnded(status) || status.startsWith('waiting');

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

/** Resolves with the run once it has ended or waits for a person and is `done`, or when `signal` is aborted. */
export async function awaitRun(
  caller: Caller,
  id: string,
  signal: AbortSignal,
  done = (_run: RunView): boolean => true,
): Promise<RunView> {
  for await (const runId of wakings(caller.platform, id, 'rest', signal)) {
    const found = await findRun(caller, runId);
    const run = isAtRest(statusOf(found.state)) && (await viewOfRun(caller, found));
    if (run && done(run)) return run;
  }
  return getRun(caller, id);
}
