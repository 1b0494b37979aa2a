import { z } from 'zod';
import type { EventBody } from '../../domain/event';
import { followEvents } from '../../evidence/follow';
import { withRuns, type RunEvent, type RunOrigin } from '../../evidence/run-origins';
import type { Db } from '../../platform/database';
import type { ResolvedCase } from '../../platform/generated/client';
import type { Platform } from '../../platform/platform';
import { repeat } from '../../platform/repeat';
import type { Tx } from '../../platform/transaction';
import { addFacts, type Fact } from '../rollups';
import { foldModelCalls } from './fold-models';
import { CASES, SPEND } from './rollups';

const figure = z.number().default(0);
const agentCallSchema = z.object({
  agentId: z.string(),
  costBasis: z.string().optional(),
  overcharged: z.boolean().default(false),
  costMicros: figure,
  meteredMicros: figure,
});

/** A step's model calls and child runs have events of their own, so only the agent's own charge counts here. */
function agentSpend({ at, data }: EventBody, { teamId, useCaseKey }: RunOrigin): Fact<typeof SPEND> {
  const { agentId, costBasis, overcharged, costMicros, meteredMicros } = agentCallSchema.parse(data);
  return {
    at: Date.parse(at),
    teamId,
    useCaseKey,
    agentId,
    model: '',
    source: 'run',
    calls: 1,
    [costBasis === 'estimated' ? 'estimatedMicros' : 'declaredMicros']: costMicros - meteredMicros,
    overcharges: Number(overcharged),
  };
}

/** A case is resolved when its last run completed and nobody marked that run wrong. */
async function foldCases(db: Db, endings: RunEvent[]): Promise<void> {
  if (endings.length === 0) return;
  const where = { caseId: { in: endings.map(({ run }) => run.caseId) } };
  const before = await db.resolvedCase.findMany({ where });
  const resolved = new Map(before.map((row) => [row.caseId, row]));
  for (const { event, run } of endings) {
    const { id: runId, caseId, teamId, useCaseKey } = run;
    if (event.type === 'run.ended' && event.data.status === 'completed')
      resolved.set(caseId, { caseId, runId, teamId, useCaseKey, at: new Date(event.at) });
    else if (event.type === 'run.ended' || resolved.get(caseId)?.runId === runId) resolved.delete(caseId);
  }
  const counted = (rows: ResolvedCase[], change: number): Fact<typeof CASES>[] =>
    rows.map(({ at, teamId, useCaseKey }) => ({ at: at.getTime(), teamId, useCaseKey, resolved: change }));
  await addFacts(db, CASES, [...counted(before, -1), ...counted([...resolved.values()], 1)]);
  if (before.length > 0) await db.resolvedCase.deleteMany({ where });
  await db.$executeRaw`
    INSERT INTO "ResolvedCase"
    SELECT * FROM json_populate_recordset(NULL::"ResolvedCase", ${JSON.stringify([...resolved.values()])}::text::json)`;
}

async function fold({ db }: Tx, events: EventBody[]): Promise<void> {
  const placed = await withRuns(db, events);
  const returns = placed.filter(({ event }) => event.type === 'call.returned');
  await addFacts(
    db,
    SPEND,
    returns.map(({ event, run }) => agentSpend(event, run)),
  );
  await foldCases(
    db,
    placed.filter(
      ({ event, run }) => event.type !== 'call.returned' && !run.parentId && run.origin !== 'trial',
    ),
  );
}

export async function foldCosts(platform: Platform): Promise<void> {
  await followEvents(platform, 'costs', ['call.returned', 'run.ended', 'run.marked_wrong'], fold);
  await foldModelCalls(platform);
}

export function startCosts(platform: Platform): void {
  repeat(platform, 'costs', 1000, () => foldCosts(platform));
}
