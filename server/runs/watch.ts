import type { Caller } from '../access/caller';
import { parseRunHint } from '../domain/live';
import { getRun, type RunView } from './get';

const POLL_MS = 2000;

/** The run as it is now, and again after each change, until the reader stops or `signal` is aborted. */
export async function* watchRun(caller: Caller, id: string, signal: AbortSignal): AsyncGenerator<RunView> {
  let changed: boolean;
  let wake = (): void => {};
  const unsubscribe = caller.platform.bus.subscribe('run_changed', (hint) => {
    if (parseRunHint(hint).id !== id) return;
    changed = true;
    wake();
  });
  const poll = setInterval(() => wake(), POLL_MS);
  try {
    do {
      changed = false;
      yield await getRun(caller, id);
      if (!changed) await new Promise<void>((resolve) => (wake = resolve));
    } while (!signal.aborted);
  } finally {
    unsubscribe();
    clearInterval(poll);
  }
}
