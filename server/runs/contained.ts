import type { RunContext } from '../calls/context';
import type { Reason } from '../domain/run-status';
import { stopOn } from '../domain/stop-switch';
import type { Need } from './machine/read';
import type { RunState } from './machine/state';

/** Why a switch hands the whole run to a person, if one does. The gate sees to those that forbid a call. */
export function containmentOf({ stops, request }: RunContext, state: RunState, need: Need): Reason | null {
  if (stops.length === 0 || state.halt) return null;
  const cited = state.steps.flatMap(({ phase }) => (phase.is === 'completed' && phase.sources) || []);
  if (cited.concat(request.sources ?? []).some(({ id }) => stopOn(stops, 'source', id)))
    return 'source_stopped';
  // A run that has only its answer left to give needs nothing more of any agent.
  return need.of !== 'answer' && stopOn(stops, 'divert', state.envelope.useCaseKey) ? 'diverted' : null;
}
