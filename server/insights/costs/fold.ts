import { z } from 'zod';
import type { EventBody } from '../../domain/event';
import { followEvents } from '../../evidence/follow';
import type { Db } from '../../platform/database';
import type { ResolvedCase } from '../../platform/generated/client';
import type { Platform } from '../../platform/platform';
import { repeat } from '../../platform/repeat';
import type { Tx } from '../../platform/transaction';
import { addFacts, type Fact } from '../rollups';
import { CASES, SPEND } from './rollups';

const figure = z.number().default(0);
const modelCallSchema = z.object({
  teamId: z.string(),
  useCaseKey: z.string(),
  agentId: z.string().nullable(),
  model: z.string(),
  spentBy: z.string(),
  basis: z.string(),
  usage: z.object({ input: figure, cacheRead: figure, cacheWrite: figure }).prefault({}),
  ...{ meteredMicros: figure, tokens: figure, repeatedTokens: figure, repeatedMicros: figure },
});
const agentCallSchema = z.object({
  agentId: z.string(),
  costBasis: z.string().optional(),
  overcharged: z.boolean().default(false),
  ...{ costMicros: figure, meteredMicros: figure },
});

interface RunFacts {
  id: string;
  caseId: string;
  parentId: string | null;
  origin: string;
  teamId: string;
  useCaseKey: string;
}

function modelSpend({ at, data }: EventBody): Fact<typeof SPEND> {
  const { agentId, spentBy, basis, usage, meteredMicros, ...call } = modelCallSchema.parse(data);
  return {
    ...{ ...call, at: Date.parse(at), agentId: agentId ?? '', source: spentBy, calls: 1 },
    [basis === 'estimated' ? 'estimatedMicros' : 'meteredMicros']: meteredMicros,
    promptTokens: usage.input + usage.cacheRead + usage.cacheWrite,
    cachedTokens: usage.cacheRead,
  };
}

/** A step's model calls and child runs have events of their own, so only the agent's own charge counts here. */
function agentSpend({ at, data }: EventBody, { teamId, useCaseKey }: RunFacts): Fact<typeof SPEND> {
  const { agentId, costBasis, overcharged, costMicros, meteredMicros } = agentCallSchema.parse(data);
  return {
    ...{ at: Date.parse(at), teamId, useCaseKey, agentId, model: '', source: 'run', calls: 1 },
    [costBasis === 'estimated' ? 'estimatedMicros' : 'declaredMicros']: costMicros - meteredMicros,
    overcharges: Number(overcharged),
  };
}

/** A case is resolved when its last run completed and nobody marked that run wrong. */
async function foldCases(db: Db, endings: { event: EventBody; run: RunFacts }[]): Promise<void> {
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

/** Most facts of a page fall in the same bucket, and adding them up here spares the database. */
function merged(facts: Fact<typeof SPEND>[]): Fact<typeof SPEND>[] {
  const sums = new Map<string, Fact<typeof SPEND>>();
  for (const fact of facts) {
    const name = `${Math.floor(fact.at / 60_000)} ${SPEND.keys.map((key) => fact[key]).join(' ')}`;
    const sum = sums.get(name);
    if (!sum) sums.set(name, fact);
    else for (const measure of SPEND.measures) sum[measure] = (sum[measure] ?? 0) + (fact[measure] ?? 0);
  }
  return [...sums.values()];
}

async function fold({ db }: Tx, events: EventBody[]): Promise<void> {
  const ofRuns = events.filter(({ type }) => type !== 'model.called');
  const runs = await db.run.findMany({
    where: { id: { in: [...new Set(ofRuns.flatMap(({ runId }) => runId ?? []))] } },
    select: { id: true, caseId: true, parentId: true, origin: true, teamId: true, useCaseKey: true },
  });
  const runOf = new Map(runs.map((run) => [run.id, run]));
  const placed = ofRuns.flatMap((event) => {
    const run = runOf.get(event.runId ?? '');
    return run ? { event, run } : [];
  });
  const spend = [
    ...events.filter(({ type }) => type === 'model.called').map(modelSpend),
    ...placed
      .filter(({ event }) => event.type === 'call.returned')
      .map(({ event, run }) => agentSpend(event, run)),
  ];
  await addFacts(db, SPEND, merged(spend));
  await foldCases(
    db,
    placed.filter(
      ({ event, run }) => event.type !== 'call.returned' && !run.parentId && run.origin !== 'trial',
    ),
  );
}

export function foldCosts(platform: Platform): Promise<void> {
  return followEvents(
    platform,
    'costs',
    ['model.called', 'call.returned', 'run.ended', 'run.marked_wrong'],
    fold,
  );
}

export function startCosts(platform: Platform): void {
  repeat(platform, 'costs', 1000, () => foldCosts(platform));
}
