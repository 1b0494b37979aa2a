import type { Platform } from '../../server/platform/platform';
import type { SideEffect } from './agents';

/** Each count must be zero. */
export async function violationsOf(
  { db }: Platform,
  effects: SideEffect[],
  acting: Set<string>,
): Promise<Record<string, number>> {
  const runs = await db.run.findMany({ include: { calls: true } });
  const calls = runs.flatMap((run) => run.calls);
  const finishedAt = new Map(
    calls.flatMap(({ key, outcome, endedAt }) => (outcome === 'succeeded' ? [[key, Number(endedAt)]] : [])),
  );
  const recorded = new Set(calls.map(({ key }) => key));
  const actions = effects.filter(({ agent }) => agent === 'write').map(({ request }) => request);
  const costOf = (some: typeof calls): bigint =>
    some.reduce((sum, { costMicros }) => sum + (costMicros ?? 0n), 0n);
  const accounts = await db.account.aggregate({ _sum: { micros: true, heldMicros: true } });
  const doubts = new Set(
    (await db.wait.findMany({ where: { resolvedAt: null, reviewId: { not: null } } })).map(
      ({ runId }) => runId,
    ),
  );
  return {
    idempotentRunsUnfinished: runs.filter(({ id, status }) => !acting.has(id) && status !== 'completed')
      .length,
    otherRunsStranded: runs.filter(
      ({ id, status }) => acting.has(id) && status !== 'completed' && !doubts.has(id),
    ).length,
    finishedStepsRepeated: effects.filter(({ messageId, at }) => at > (finishedAt.get(messageId) ?? Infinity))
      .length,
    actionsSentTwice: actions.length - new Set(actions).size,
    callsNotRecorded: effects.filter(({ messageId }) => !recorded.has(messageId)).length,
    runsMischarged: runs.filter((run) => run.spentMicros !== costOf(run.calls)).length,
    ledgerOffByMicros: Math.abs(Number((accounts._sum.micros ?? 0n) - costOf(calls))),
    microsStillHeld: Number(accounts._sum.heldMicros ?? 0n),
  };
}
