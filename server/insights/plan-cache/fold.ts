import { z } from 'zod';
import type { EventBody } from '../../domain/event';
import { endStateOf, reasonSchema, type Reason } from '../../domain/run-status';
import { followEvents } from '../../evidence/follow';
import { cacheFactsSchema } from '../../planning/cache/facts';
import { addNews, type News } from '../../planning/cache/news';
import { startLearningPlans } from '../../planning/cache/service';
import type { Platform } from '../../platform/platform';
import type { Tx } from '../../platform/transaction';
import { ofCountedRuns, pastOf, runEndedSchema } from '../../registry/reputation/run-facts';
import { addFacts, type Fact } from '../rollups';
import { PLANNING } from './rollup';

const madeSchema = z.object({ cache: cacheFactsSchema.optional(), planningMicros: z.number().default(0) });
const endedSchema = runEndedSchema.extend({ activeMs: z.number().default(0) });

/** Besides a run or a step that failed. A cancellation, a spent budget or a reviewer's no says nothing of the plan. */
const FAILURES: readonly string[] = [
  'not_recovered',
  'low_confidence',
  'replan_limit',
  'agent_refused',
  'deadline',
] satisfies Reason[];

async function fold({ db }: Tx, events: EventBody[]): Promise<void> {
  const counted = await ofCountedRuns(db, events);
  const ended = counted.filter(({ event }) => event.type === 'run.ended');
  const plansOf = await pastOf(db, ended, 'plan.made', madeSchema);
  const planned = ended.filter(({ run }) => plansOf(run.id)[0]?.cache);
  const lossesOf = await pastOf(db, planned, 'step.failed', z.object({ reason: reasonSchema }));
  const items: { runId: string; news: News }[] = [];
  const facts: Fact<typeof PLANNING>[] = [];

  for (const { event, run } of counted) {
    const [made] = plansOf(run.id);
    if (event.type === 'run.marked_wrong') items.push({ runId: run.id, news: { kind: 'marked_wrong' } });
    if (event.type !== 'run.ended' || !made?.cache) continue;
    const { cache, planningMicros, payloads } = made;
    const { at } = event;
    const savedMicros = cache.hit?.savedMicros;
    facts.push({
      at: Date.parse(at),
      teamId: run.teamId,
      plans: 1,
      hits: cache.hit ? 1 : 0,
      planningMicros,
      savedMicros,
    });
    if (!cache.offer) continue;

    const { status, reason, spentMicros, activeMs } = endedSchema.parse(event.data);
    const lostAStep = lossesOf(run.id).some((loss) => endStateOf(loss.reason) === 'failed');
    const failed = status === 'failed' || FAILURES.includes(reason ?? '') || lostAStep;
    const outcome = failed ? 'failure' : reason === 'answered' ? 'success' : 'neither';
    const figures = { planningMicros, runMicros: spentMicros - planningMicros, activeMs };
    items.push({
      runId: run.id,
      news: { kind: 'ended', at, outcome, cache, planId: payloads.plan?.id ?? '', ...figures },
    });
  }
  await addNews(db, items);
  await addFacts(db, PLANNING, facts);
}

/** Counts what planning cost and saved, and notes for the cache how each run that it could serve ended. */
export function foldPlanning(platform: Platform): Promise<void> {
  return followEvents(platform, 'plan cache', ['run.ended', 'run.marked_wrong'], fold);
}

export const startPlanCacheLearning = (platform: Platform): void =>
  startLearningPlans(platform, foldPlanning);
