import { toMicros, usdSchema, type Micros } from '../domain/money';

/** What a call cost, and how that is known. */
export interface Settlement {
  costMicros: Micros;
  /** Reported by the agent, taken from the skill's price, or assumed because no reply came. */
  basis: 'reported' | 'quoted' | 'estimated';
}

/** How far a call got: its work was done, no answer came, or it was turned away. */
export type Progress = 'done' | 'unanswered' | 'not_done';

export function settle(reservedMicros: Micros, progress: Progress, reportedUsd?: number): Settlement {
  const reported = reportedUsd === undefined ? undefined : usdSchema.safeParse(reportedUsd).data;
  if (reported !== undefined) return { costMicros: toMicros(reported), basis: 'reported' };
  if (progress === 'unanswered') return { costMicros: reservedMicros, basis: 'estimated' };
  return { costMicros: progress === 'done' ? reservedMicros : 0, basis: 'quoted' };
}
