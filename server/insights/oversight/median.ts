/** Each bin is this much longer than the one before. */
const STEP = 1.2;

export interface Bin {
  bin: string;
  times: number;
  totalMs: number;
}

export const binOf = (ms: number): Bin => ({
  bin: String(Math.floor(Math.log(Math.max(1, ms)) / Math.log(STEP))),
  times: 1,
  totalMs: Math.round(ms),
});

/** Each time counts as the mean of its bin, so this is exact for a few times and at worst a fifth out. */
export function medianOf(rows: Bin[]): number | null {
  const bins: { times: number; totalMs: number }[] = [];
  let count = 0;
  for (const { bin, times, totalMs } of rows) {
    const sum = (bins[Number(bin)] ??= { times: 0, totalMs: 0 });
    sum.times += times;
    sum.totalMs += totalMs;
    count += times;
  }
  function nth(rank: number): number {
    const { times = 1, totalMs = 0 } = bins.find((bin) => bin && (rank -= bin.times) < 0) ?? {};
    return totalMs / times;
  }
  return count === 0 ? null : (nth(Math.floor((count - 1) / 2)) + nth(Math.floor(count / 2))) / 2;
}
