import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { visibleProviders } from '../../access/visibility';
import { toUsd } from '../../domain/money';
import { can } from '../../domain/roles';
import { configurationAt, currentRelease } from '../../policy/configuration';
import { USE_CASES } from '../../policy/use-cases';
import { rangeSchema, resolveRange, type RangeQuery } from '../range';
import { sum } from '../rollups';
import { CASES, SPEND, type Spend } from './rollups';

export const dimensionSchema = z.enum(['team', 'use_case', 'agent', 'model']);
export type Dimension = z.infer<typeof dimensionSchema>;
const KEYS = { team: 'teamId', use_case: 'useCaseKey', agent: 'agentId', model: 'model' } as const;

const moneySchema = z.object({
  meteredUsd: z.number(),
  declaredUsd: z.number(),
  estimatedUsd: z.number(),
  totalUsd: z.number(),
});
const figuresSchema = moneySchema.extend({
  /** The part of the total that was spent outside any run. */
  backgroundUsd: z.number(),
  calls: z.number(),
  overcharges: z.number(),
  tokens: z.number(),
  promptTokens: z.number(),
  cachedTokens: z.number(),
  repeatedTokens: z.number(),
  repeatedUsd: z.number(),
  /** Null for an agent or a model, because a case is served by several. */
  resolvedCases: z.number().nullable(),
  /** All that runs spent, those that failed included, over the cases resolved. */
  perResolvedUsd: z.number().nullable(),
});
/** A line has no id when it stands for no one thing that the caller can open. */
const lineSchema = figuresSchema.extend({
  id: z.string().nullable(),
  name: z.string(),
  isToolServer: z.boolean().optional(),
});
export type Line = z.infer<typeof lineSchema>;

export const costsSchema = z.object({
  range: rangeSchema,
  totals: figuresSchema,
  previous: moneySchema,
  /** A point for each of the range's periods. */
  series: z.array(moneySchema),
  by: z.record(dimensionSchema, z.array(lineSchema)),
});

const MONEY = ['meteredMicros', 'declaredMicros', 'estimatedMicros'] as const;
type Money = Record<(typeof MONEY)[number], number>;
type Row = Spend & { source: string } & Partial<Record<(typeof KEYS)[Dimension], string>>;

const total = <K extends string>(rows: Record<K, number>[], ...measures: K[]): number =>
  rows.reduce((all, row) => measures.reduce((part, measure) => part + row[measure], all), 0);

function moneyOf(rows: Money[]): z.infer<typeof moneySchema> {
  return {
    meteredUsd: toUsd(total(rows, 'meteredMicros')),
    declaredUsd: toUsd(total(rows, 'declaredMicros')),
    estimatedUsd: toUsd(total(rows, 'estimatedMicros')),
    totalUsd: toUsd(total(rows, ...MONEY)),
  };
}

function figuresOf(rows: Row[], resolvedCases: number | null): z.infer<typeof figuresSchema> {
  const inRuns = total(
    rows.filter(({ source }) => source === 'run'),
    ...MONEY,
  );
  return Object.assign(moneyOf(rows), {
    backgroundUsd: toUsd(total(rows, ...MONEY) - inRuns),
    calls: total(rows, 'calls'),
    overcharges: total(rows, 'overcharges'),
    tokens: total(rows, 'tokens'),
    promptTokens: total(rows, 'promptTokens'),
    cachedTokens: total(rows, 'cachedTokens'),
    repeatedTokens: total(rows, 'repeatedTokens'),
    repeatedUsd: toUsd(total(rows, 'repeatedMicros')),
    resolvedCases,
    perResolvedUsd: resolvedCases ? toUsd(Math.round(inRuns / resolvedCases)) : null,
  });
}

type Label = Pick<Line, 'id' | 'name' | 'isToolServer'>;

async function labelsFor({ platform, principal }: Caller): Promise<Record<Dimension, (id: string) => Label>> {
  const { db } = platform;
  const select = { id: true, name: true };
  const agents = await db.agent.findMany({
    where: visibleProviders(principal),
    select: { ...select, kind: true },
  });
  const providers = agents.map(({ id, name, kind }) => ({
    id,
    name,
    ...(kind === 'tool_server' && { isToolServer: true }),
  }));
  const known = new Map<string, Label>(
    [...providers, ...(await db.team.findMany({ select }))].map((label) => [label.id, label]),
  );
  const useCases = await configurationAt(platform, USE_CASES, await currentRelease(platform));
  return {
    team: (id) => known.get(id) ?? { id: null, name: 'Signalbox itself' },
    use_case: (id) => ({ id, name: useCases.get(id)?.body.name ?? id }),
    agent: (id) =>
      known.get(id) ?? { id: null, name: id ? 'Agents that you cannot see' : 'API keys and planning' },
    model: (id) => ({ id: id || null, name: id || 'No model: agents’ own charges' }),
  };
}

/** What the teams that the caller may see have spent. It reads rollups alone. */
export async function costReport(caller: Caller, query: RangeQuery): Promise<z.infer<typeof costsSchema>> {
  demand(caller, 'costs.read');
  const { platform, principal } = caller;
  const { range, span, previousSpan, periodSpans } = resolveRange(query, Date.now());
  const where = can(principal, 'runs.read_all') ? {} : { teamId: principal.teamIds };
  const whole = { spans: [span], measures: SPEND.measures, where };
  const [rows, ofAgents, cases, points] = await Promise.all([
    sum(platform, SPEND, { ...whole, by: ['teamId', 'useCaseKey', 'model', 'source'] }),
    sum(platform, SPEND, { ...whole, by: ['agentId', 'source'] }),
    sum(platform, CASES, { spans: [span], by: CASES.keys, measures: CASES.measures, where }),
    sum(platform, SPEND, { spans: [previousSpan, ...periodSpans], by: [], measures: MONEY, where }),
  ]);
  const labels = await labelsFor(caller);

  function linesBy(dimension: Dimension): Line[] {
    const key = KEYS[dimension];
    const groups = new Map<string, { label: Label; members: Row[] }>();
    for (const row of (dimension === 'agent' ? ofAgents : rows) as Row[]) {
      const label = labels[dimension](row[key] ?? '');
      const group = groups.get(label.id ?? label.name) ?? { label, members: [] };
      group.members.push(row);
      groups.set(label.id ?? label.name, group);
    }
    const resolvedBy = (id: string | null): number | null =>
      key === 'teamId' || key === 'useCaseKey'
        ? total(
            cases.filter((row) => row[key] === id),
            'resolved',
          )
        : null;
    return [...groups.values()]
      .map(({ label, members }) => Object.assign(figuresOf(members, resolvedBy(label.id)), label))
      .sort((a, b) => b.totalUsd - a.totalUsd || b.tokens - a.tokens || a.name.localeCompare(b.name));
  }
  const moneyIn = (index: number): z.infer<typeof moneySchema> =>
    moneyOf(points.filter((point) => point.span === index));
  return {
    range,
    totals: figuresOf(rows, total(cases, 'resolved')),
    previous: moneyIn(0),
    series: periodSpans.map((_, index) => moneyIn(index + 1)),
    by: {
      team: linesBy('team'),
      use_case: linesBy('use_case'),
      agent: linesBy('agent'),
      model: linesBy('model'),
    },
  };
}
