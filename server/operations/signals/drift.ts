import { z } from 'zod';
import { labelOf } from '../../domain/fields';
import { groupBy } from '../../domain/group-by';
import type { Span } from '../../insights/buckets';
import { sum } from '../../insights/rollups';
import type { Platform } from '../../platform/platform';
import { CONFIDENCE_BINS, SIZE_STEP } from './outputs';
import { OUTPUTS } from './rollups';
import { baselineOf } from './totals';

export const LEAST_BASELINE = 50;
/** Two samples of one distribution differ by more than this many standard units once in a thousand times. */
const CHANCE = Math.sqrt(Math.log(2 / 0.001) / 2);

/** By bin, how many outputs. */
export type Histogram = Map<string, number>;

export const driftSchema = z.object({
  agentId: z.string(),
  skill: z.string(),
  dimension: z.string(),
  /** The share of outputs that lie elsewhere than in the baseline. */
  shift: z.number(),
  /** False while chance could explain it. */
  beyondChance: z.boolean(),
  outputs: z.int(),
  baselineOutputs: z.int(),
  /** What changed, in words. */
  change: z.string(),
});
export type Drift = z.infer<typeof driftSchema>;

const sizeOf = (histogram: Histogram): number => [...histogram.values()].reduce((a, b) => a + b, 0);
const percent = (share: number): string => `${Math.round(share * 100)}%`;

function shareWhere(histogram: Histogram, test: (bin: string) => boolean): number {
  let [some, all] = [0, 0];
  histogram.forEach((count, bin) => {
    all += count;
    if (test(bin)) some += count;
  });
  return some / all;
}

function shiftOfLabels(before: Histogram, now: Histogram): { shift: number; change: string } {
  const moves = [...new Set([...before.keys(), ...now.keys()])].map((label) => {
    const [was, is] = [shareWhere(before, (bin) => bin === label), shareWhere(now, (bin) => bin === label)];
    // Of two labels that traded places, the one that rose is the news.
    const rank = Math.abs(is - was) + (is > was ? 1e-9 : 0);
    return {
      rank,
      shift: Math.abs(is - was),
      change: `“${label}” went from ${percent(was)} to ${percent(is)}`,
    };
  });
  const { shift, change } = moves.reduce((most, move) => (move.rank > most.rank ? move : most));
  return { shift, change };
}

/** A move into the next bin does not count: steady outputs near the edge of a bin would all seem to have moved. */
function shiftOfScale(before: Histogram, now: Histogram): number {
  const upTo = (histogram: Histogram, edge: number): number =>
    shareWhere(histogram, (bin) => Number(bin) <= edge);
  const gaps = [...new Set([...before.keys(), ...now.keys()])]
    .map(Number)
    .flatMap((edge) => [upTo(before, edge) - upTo(now, edge + 1), upTo(now, edge) - upTo(before, edge + 1)]);
  return Math.max(0, ...gaps);
}

function meanOf(histogram: Histogram): number {
  return [...histogram].reduce((total, [bin, count]) => total + Number(bin) * count, 0) / sizeOf(histogram);
}

const ROUGHLY = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 2 });
const SCALES: Record<string, (bin: number) => string> = {
  confidence: (bin) => (bin / CONFIDENCE_BINS).toFixed(2),
  size: (bin) => `${ROUGHLY.format(SIZE_STEP ** bin)} characters`,
};

/** How far one dimension of a skill's outputs has moved from its baseline. */
export function compare(
  dimension: string,
  before: Histogram,
  now: Histogram,
): Omit<Drift, 'agentId' | 'skill' | 'dimension'> {
  const scale = SCALES[dimension];
  const { shift, change } = scale
    ? {
        shift: shiftOfScale(before, now),
        change: `typically ${scale(meanOf(now))}, against ${scale(meanOf(before))} before`,
      }
    : shiftOfLabels(before, now);
  const [baselineOutputs, outputs] = [sizeOf(before), sizeOf(now)];
  const beyondChance = shift > CHANCE * Math.sqrt(1 / outputs + 1 / baselineOutputs);
  const name = labelOf(dimension.replace(/^label:/, ''));
  return { shift, beyondChance, outputs, baselineOutputs, change: `${name}: ${change}` };
}

/** Every dimension of every skill that has outputs in the span and a baseline, the furthest moved first. */
export async function readDrift(platform: Platform, span: Span): Promise<Drift[]> {
  const query = { by: OUTPUTS.keys, measures: OUTPUTS.measures };
  const recent = await sum(platform, OUTPUTS, { spans: [span], ...query });
  if (recent.length === 0) return [];
  const where = { agentId: [...new Set(recent.map(({ agentId }) => agentId))] };
  const earlier = await sum(platform, OUTPUTS, { spans: [baselineOf(span)], where, ...query });
  type Row = (typeof recent)[number];
  const nameOf = ({ agentId, skill, dimension }: Row): string => `${agentId}\n${skill}\n${dimension}`;
  const histogramOf = (rows: Row[] = []): Histogram =>
    new Map(rows.map(({ bin, outputs }) => [bin, outputs]));
  const baselines = groupBy(earlier, nameOf);
  return [...groupBy(recent, nameOf)]
    .flatMap(([name, rows]) => {
      const before = histogramOf(baselines.get(name));
      if (!rows[0] || sizeOf(before) < LEAST_BASELINE) return [];
      const { agentId, skill, dimension } = rows[0];
      return { agentId, skill, dimension, ...compare(dimension, before, histogramOf(rows)) };
    })
    .sort((a, b) => Number(b.beyondChance) - Number(a.beyondChance) || b.shift - a.shift);
}
