import { setTimeout as sleep } from 'node:timers/promises';
import type { Caller } from '../../access/caller';
import { hasEnded } from '../../domain/run-status';
import type { Platform } from '../../platform/platform';
import { explainRun } from '../explain/explain';
import { getRun, type RunView } from './get';
import { wakings } from './watch';

/** Each reading costs the whole log, so a busy run is read no more often than this. */
const GAP_MS = 100;

export interface RunNews {
  run: RunView;
  /** The lines of the explain log that have not been given yet. */
  lines: Awaited<ReturnType<typeof explainRun>>['log'];
}

/**
 * Reads a run at once and after each change, until it ends or `signal` is aborted. `identify` is asked before
 * each reading, so a key that is revoked meanwhile is told no more.
 */
export async function* followRun(
  platform: Platform,
  identify: () => Promise<Caller>,
  id: string,
  signal: AbortSignal,
): AsyncGenerator<RunNews> {
  const given = new Set<string>();
  for await (const runId of wakings(platform, id, 'change', signal)) {
    const caller = await identify();
    // In this order, so that a run that has ended comes with its whole log.
    const run = await getRun(caller, runId);
    const lines = (await explainRun(caller, runId)).log.filter((line) => !given.has(line.id));
    for (const line of lines) given.add(line.id);
    yield { run, lines };
    if (hasEnded(run.status)) return;
    await sleep(GAP_MS);
  }
}
