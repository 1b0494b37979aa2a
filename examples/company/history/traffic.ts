import { setTimeout as sleep } from 'node:timers/promises';
import type { Platform } from '../../../server/platform/platform';
import { repeat } from '../../../server/platform/repeat';
import { rolloutView } from '../../../server/policy/rollout';
import { companyOf } from '../company';
import { USE_CASE, installCast } from './cast';
import { playBatch } from './fill';
import { playMemories } from './memories';
import type { Stage } from './play';
import { HISTORY_RUNS } from './progress';
import { stockQueue, trickle } from './trickle';

const TRICKLE_MS = 20_000;
/** At the usual pace a canary would take an hour to show anything, so its first cases come faster. */
const HURRY = { gapMs: 500, cases: 400 };

/** Fills in the last 30 days and then keeps the company ticking over, in the background until shutdown. */
export function startTraffic(platform: Platform, historyRuns = HISTORY_RUNS): void {
  const company = companyOf(platform);
  const { memory } = company;
  const stopping = new AbortController();
  let stage: Stage | undefined;
  let stockedAt = 0;

  const hurried = new Map<string, number>();

  async function hurry(): Promise<void> {
    const { canary } = await rolloutView(platform);
    const cases = (canary && hurried.get(canary.id)) ?? 0;
    if (!canary?.useCaseKeys.includes(USE_CASE) || cases >= HURRY.cases) return;
    hurried.set(canary.id, cases + 1);
    await sleep(HURRY.gapMs, undefined, { signal: stopping.signal });
    again();
  }

  async function step(): Promise<void> {
    stage ??= { platform, cast: await installCast(platform, company), signal: stopping.signal };
    await playMemories(stage, company);
    if ((memory.value.history?.played ?? 0) >= historyRuns) return trickle(stage).then(hurry);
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
