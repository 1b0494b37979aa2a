import type { Platform } from '../../../server/platform/platform';
import { repeat } from '../../../server/platform/repeat';
import { companyOf } from '../company';
import { installCast } from './cast';
import { playBatch } from './fill';
import { playMemories } from './memories';
import type { Stage } from './play';
import { HISTORY_RUNS } from './progress';
import { stockQueue, trickle } from './trickle';

const TRICKLE_MS = 20_000;

/** Fills in the last 30 days and then keeps the company ticking over, in the background until shutdown. */
export function startTraffic(platform: Platform, historyRuns = HISTORY_RUNS): void {
  const company = companyOf(platform);
  const { memory } = company;
  const stopping = new AbortController();
  let stage: Stage | undefined;
  let stockedAt = 0;

  async function step(): Promise<void> {
    stage ??= { platform, cast: await installCast(platform, company), signal: stopping.signal };
    await playMemories(stage, company);
    if ((memory.value.history?.played ?? 0) >= historyRuns) return trickle(stage);
    if (Date.now() - stockedAt > TRICKLE_MS) {
      stockedAt = Date.now();
      await stockQueue(stage);
    }
    await playBatch(stage, memory, historyRuns);
    again();
  }

  const again = repeat(platform, 'example traffic', TRICKLE_MS, () =>
    step().catch((error: unknown) => {
      if (!stopping.signal.aborted) throw error;
    }),
  );
  // Added after the loop, so that it is undone first and the loop need not finish its batch.
  platform.closers.add(() => stopping.abort());
}
