import { z } from 'zod';
import { demand, type Caller } from '../../../access/caller';
import type { Download } from '../../../domain/download';
import { notFound } from '../../../domain/errors';
import { toUsd } from '../../../domain/money';
import { MEASURES, measureSchema, type Measure } from '../../../domain/release';
import { toCsv } from '../../../platform/csv';
import type { Canary } from '../../../platform/generated/client';
import { proportion, proportionSchema } from '../../../review/oversight/proportion';
import { intervalOf, regressions, termsSchema, type Trial } from './judge';
import { tallySchema, type Tally } from './tally';

const MOST_CASES = 20;

const figureSchema = z.object({
  measure: measureSchema,
  /** For cost, `rate` is in dollars, `count` is the resolved cases and `total` those that have had an ending. */
  canary: proportionSchema,
  live: proportionSchema,
  /** Bounds on the canary's figure over the live release's, which hold however often they are looked at. */
  low: z.number(),
  high: z.number().nullable(),
  tolerance: z.number(),
  verdict: z.enum(['worse', 'expected', 'better', 'within', 'undecided']),
});
type Figure = z.infer<typeof figureSchema>;

export const canaryReportSchema = z.object({
  id: z.string(),
  release: z.int(),
  share: z.number(),
  useCaseKeys: z.array(z.string()),
  startedAt: z.string(),
  endedAt: z.string().nullable(),
  falseAlarmRate: z.number(),
  cases: z.object({ canary: z.int(), live: z.int() }),
  figures: z.array(figureSchema),
});

const trialOf = ({ terms, tally, share }: Canary): Trial => ({
  ...termsSchema.parse(terms),
  share,
  tally: tallySchema.parse(tally),
});

export const regressionsOf = (canary: Canary): Measure[] => regressions(trialOf(canary));

function sideOf(measure: Measure, { cases, answers, marks, spend }: Tally['live']): Figure['live'] {
  if (measure !== 'cost') return proportion(marks[measure] ?? 0, measure === 'unsourced' ? answers : cases);
  const rate = spend.resolved > 0 ? toUsd(Math.round(spend.cost / spend.resolved)) : null;
  return { count: spend.resolved, total: spend.cases, rate, low: null, high: null };
}

export function reportOf(canary: Canary): z.infer<typeof canaryReportSchema> {
  const trial = trialOf(canary);
  const { tally, falseAlarmRate } = trial;
  const worse = regressions(trial);
  const figures = measureSchema.options.map((measure): Figure => {
    const { low, high } = intervalOf(measure, trial);
    const tolerance = trial.tolerance[measure];
    const verdicts: [Figure['verdict'], boolean][] = [
      ['worse', worse.includes(measure)],
      ['expected', trial.expected.includes(measure)],
      ['better', high !== null && high < 0.999],
      ['within', high !== null && high <= 1.001 + tolerance],
    ];
    const verdict = verdicts.find(([, holds]) => holds)?.[0] ?? 'undecided';
    const sides = { canary: sideOf(measure, tally.canary), live: sideOf(measure, tally.live) };
    return { measure, ...sides, low, high, tolerance, verdict };
  });
  const { id, releaseId: release, share, useCaseKeys, startedAt, endedAt } = canary;
  return {
    ...{ id, release, share, useCaseKeys, falseAlarmRate, figures },
    startedAt: startedAt.toISOString(),
    endedAt: endedAt?.toISOString() ?? null,
    cases: { canary: tally.canary.cases, live: tally.live.cases },
  };
}

async function findCanary(caller: Caller, id: string): Promise<Canary> {
  demand(caller, 'releases.read');
  const canary = await caller.platform.db.canary.findUnique({ where: { id } });
  if (!canary) throw notFound('canary');
  return canary;
}

export const canaryCasesQuerySchema = z.object({ id: z.uuid(), measure: measureSchema });
export const canaryCaseSchema = z.object({ runId: z.string(), onCanary: z.boolean(), costUsd: z.number() });

/** The first runs of the cases behind a figure: on each side the newest, or for cost the dearest. */
export async function listCanaryCases(
  caller: Caller,
  { id, measure }: z.infer<typeof canaryCasesQuerySchema>,
): Promise<{ items: z.infer<typeof canaryCaseSchema>[] }> {
  await findCanary(caller, id);
  const items = [];
  for (const onCanary of [true, false]) {
    const rows = await caller.platform.db.canaryCase.findMany({
      where: { canaryId: id, onCanary, ...(measure !== 'cost' && { marks: { has: measure } }) },
      orderBy: measure === 'cost' ? { costMicros: 'desc' } : { caseId: 'desc' },
      take: MOST_CASES,
    });
    items.push(...rows.map(({ runId, costMicros }) => ({ runId, onCanary, costUsd: toUsd(costMicros) })));
  }
  return { items };
}

export async function exportCanary(caller: Caller, id: string): Promise<Download> {
  const { release, figures } = reportOf(await findCanary(caller, id));
  const header = ['Canary', 'Live'].flatMap((side) => [`${side} count`, `${side} total`, `${side} figure`]);
  const rows = figures.map(({ measure, canary, live, low, high, tolerance, verdict }) => [
    MEASURES[measure][0],
    ...[canary, live].flatMap(({ count, total, rate }) => [count, total, rate]),
    ...[low, high, 1 + tolerance, verdict],
  ]);
  const body = toCsv([
    ['Measure', ...header, 'Ratio from', 'Ratio to', 'Ratio tolerated', 'Verdict'],
    ...rows,
  ]);
  return { fileName: `canary-of-release-${release}.csv`, body };
}
