import type { RunContext } from '../../calls/context';
import type { Decision } from '../decision';

/** Null when no model plans for this run. */
export function planWithModel(run: RunContext): Promise<Decision | null> {
  void run;
  return Promise.resolve(null);
}
