import { cpus } from 'node:os';

export interface Round {
  perSecond: number;
  latenciesMs: number[];
  /** Of the whole machine, so the database and the other processes count. */
  cpuMsEach: number;
}

export function quantile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(share * sorted.length))] ?? NaN;
}

export const median = (values: number[]): number => quantile(values, 0.5);
export const rounded = (value: number, digits = 2): number => Number(value.toFixed(digits));

const busyMs = (): number =>
  cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys + times.irq, 0);

/** Keeps `inFlight` pieces of work going for `seconds`, and waits for the last. */
export async function closedLoop(
  work: () => Promise<unknown>,
  inFlight: number,
  seconds: number,
): Promise<Round> {
  const latenciesMs: number[] = [];
  const [started, cpuBefore] = [performance.now(), busyMs()];
  async function lane(): Promise<void> {
    for (let at = performance.now(); at - started < seconds * 1000; at = performance.now()) {
      await work();
      latenciesMs.push(performance.now() - at);
    }
  }
  await Promise.all(Array.from({ length: inFlight }, lane));
  const count = latenciesMs.length;
  return {
    latenciesMs,
    perSecond: (1000 * count) / (performance.now() - started),
    cpuMsEach: (busyMs() - cpuBefore) / count,
  };
}
