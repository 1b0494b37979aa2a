import { EventEmitter, once } from 'node:events';

/** Counts an instance's calls, for its heartbeats. */
export interface Meter {
  /** Returns the function that ends the call. */
  begin(): (failed: boolean) => void;
  /** The figures since it was last read. */
  read(): { latencyMs?: number; errorRate?: number };
  /** Resolves once no call is under way. */
  idle(): Promise<void>;
}

export function createMeter(): Meter {
  const events = new EventEmitter();
  let inFlight = 0;
  let [calls, failures, totalMs] = [0, 0, 0];
  return {
    begin() {
      const started = performance.now();
      inFlight += 1;
      return (failed) => {
        calls += 1;
        failures += Number(failed);
        totalMs += performance.now() - started;
        if (--inFlight === 0) events.emit('idle');
      };
    },
    read() {
      const vitals = calls > 0 ? { latencyMs: totalMs / calls, errorRate: failures / calls } : {};
      [calls, failures, totalMs] = [0, 0, 0];
      return vitals;
    },
    idle: async () => void (inFlight > 0 && (await once(events, 'idle'))),
  };
}
