import type { Health, HealthCause } from '../../domain/agent-health';
import { actorOf } from '../../domain/event';
import { SYSTEM } from '../../domain/principal';
import { appendIn, type EventDraft } from '../../evidence/append';
import type { Db } from '../../platform/database';
import type { Platform } from '../../platform/platform';
import { repeat } from '../../platform/repeat';
import { transaction, type Tx } from '../../platform/transaction';
import { agentStream, lockAgent } from '../ownership';
import { isAgentFault } from '../reputation/run-facts';
import { registrySettings } from '../settings';
import { tellOwner } from '../tell-owner';
import { MISSED_PROBES, nextState, sampleSize, type BreakerFacts, type BreakerPolicy } from './breaker';

const WATCH_MS = 500;

interface Watched extends BreakerFacts {
  id: string;
  agentId: string;
}

/** The journal is the breaker's memory. Every process reads the same one, and a call writes nothing more. */
async function readFacts(db: Db, ids: string[], policy: BreakerPolicy): Promise<Watched[]> {
  const rows = await db.$queryRaw<(Omit<Watched, 'calls'> & { latest: [string, string | null][] | null })[]>`
    SELECT i.id, v."agentId", i.state::text, i."missedProbes", i."goodProbes", (
      SELECT json_agg(json_build_array(outcome, "errorCode")) FROM (
        SELECT outcome, "errorCode" FROM "Call"
        WHERE "instanceId" = i.id AND "sentAt" >= i."countFrom" AND "endedAt" >= CASE
          WHEN i.state = 'trial' THEN i."countFrom" ELSE now() - make_interval(secs => ${policy.windowSeconds}) END
        ORDER BY "endedAt" DESC LIMIT ${sampleSize(policy)}
      ) calls
    ) AS latest
    FROM "Instance" i JOIN "AgentVersion" v ON v.id = i."versionId" WHERE i.id = ANY(${ids}::uuid[])`;
  return rows.map(({ latest, ...row }) => {
    const calls = { succeeded: 0, failed: 0, throttled: 0 };
    for (const [outcome, reason] of latest ?? []) {
      if (isAgentFault({ outcome, reason })) calls[reason === 'agent_throttled' ? 'throttled' : 'failed']++;
      else if (outcome === 'succeeded' || outcome === 'input_required') calls.succeeded++;
    }
    return { ...row, calls };
  });
}

/** Moves a breaker and gives the event to record. The agent must be locked. */
export async function moveBreaker(
  tx: Tx,
  instanceId: string,
  from: Health,
  to: Health,
  cause: HealthCause,
): Promise<EventDraft> {
  const fresh = to === 'trial' ? { countFrom: new Date(), missedProbes: 0 } : {};
  await tx.db.instance.update({ where: { id: instanceId }, data: { state: to, goodProbes: 0, ...fresh } });
  return { type: 'instance.health_changed', data: { instanceId, from, to, cause } };
}

/** Brings the breakers of these instances level with their calls and probes. */
export async function judgeInstances(platform: Platform, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  const { breaker: policy } = registrySettings(platform);
  const moving = (await readFacts(platform.db, ids, policy)).filter((facts) => nextState(facts, policy));
  for (const { id, agentId } of moving) {
    await transaction(platform, async (tx) => {
      await lockAgent(tx, agentId);
      // Another worker may have moved it first.
      const [facts] = await readFacts(tx.db, [id], policy);
      const next = facts && nextState(facts, policy);
      if (!facts || !next) return;
      // A failed trial is the same outage, and the owner has been told.
      if (next.to === 'open' && facts.state !== 'trial') await tellOwner(tx, agentId, 'agent_cut_off');
      const draft = await moveBreaker(tx, id, facts.state, next.to, next.cause);
      await appendIn(
        tx,
        agentStream(agentId),
        { ...draft, data: { ...draft.data, ...facts.calls } },
        actorOf(SYSTEM),
      );
    });
  }
}

/** Judges the instances that calls could move. Probes look after the rest. */
export async function watchCalls(platform: Platform): Promise<void> {
  const { rows } = await platform.pool.query<{ id: string }>({
    name: 'breaker-suspects',
    text: `
      SELECT "instanceId" AS id FROM "Call"
      WHERE outcome IN ('failed', 'unknown') AND "endedAt" >= now() - make_interval(secs => $1)
      UNION SELECT id FROM "Instance" WHERE state = 'trial' OR (state = 'degraded' AND "missedProbes" < $2)`,
    values: [registrySettings(platform).breaker.windowSeconds, MISSED_PROBES],
  });
  await judgeInstances(
    platform,
    rows.map(({ id }) => id),
  );
}

export function startBreakers(platform: Platform): void {
  repeat(platform, 'breakers', WATCH_MS, () => watchCalls(platform));
}
