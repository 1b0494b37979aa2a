import type { Action, Flight } from '../../../calls/call';
import type { RunContext } from '../../../calls/context';
import { stepInputSchema, type StepInput, type StepResult } from '../../../domain/result';
import { advance } from '../../../runs/machine/advance';
import type { Input } from '../../../runs/machine/protocol';
import { needOf } from '../../../runs/machine/read';
import { initialState, type RunState, type Step } from '../../../runs/machine/state';
import { meetNeed } from '../../../runs/needs';

export interface Attempt {
  input: StepInput;
  /** Whether it would wait for a person. */
  held: boolean;
}

export interface Rehearsal {
  /** The calls of the skill in question that the run would make or propose. */
  attempts: Attempt[];
  /** False when a step of that skill still waits, for an output that is not on record or for a person. */
  ended: boolean;
}

export type Outputs = (skill: string, flight: Flight) => Promise<StepResult | null | undefined>;

/** A call's output, for a step that is not the one in question. */
async function returned(
  run: RunContext,
  step: Step,
  flight: Flight,
  outputs: Outputs,
): Promise<Input | undefined> {
  const output = await outputs(step.capability, flight);
  if (!output) return undefined;
  const { status, sources, confidence } = output;
  const paid = { latencyMs: 0, basis: 'quoted' as const, costMicros: flight.call.reservedMicros };
  return {
    type: 'returned',
    stepId: step.id,
    attempt: flight.call.attempt,
    result: { ...paid, outcome: 'succeeded', result: run.content.put(output), status, sources, confidence },
  };
}

const actionOf = ({ phase, flights }: Step): Action | undefined =>
  phase.is === 'proposed' ? phase.action : flights?.[0]?.call;

/**
 * Plans a request afresh and drives the run's own machine as far as its calls of one skill. The run is dry, and the
 * machine's effects and writes are dropped unread, so nothing is sent and nobody is asked.
 */
export async function rehearse(run: RunContext, skill: string, outputs: Outputs): Promise<Rehearsal> {
  let state: RunState = initialState(run.runId, run.envelope, run.now);
  const asked = new Set<string>();
  async function next(): Promise<Input | undefined> {
    const need = needOf(state);
    if (need) return meetNeed(run, state, need);
    for (const step of state.steps) {
      const [flight] = step.flights ?? [];
      if (!flight || step.capability === skill || asked.has(step.id)) continue;
      asked.add(step.id);
      const input = await returned(run, step, flight, outputs);
      if (input) return input;
    }
    return undefined;
  }
  while (!state.end) {
    const input = await next();
    if (!input) break;
    ({ state } = advance(state, input, state.clock));
  }

  const attempts: Attempt[] = [];
  const steps = state.steps.filter(({ capability }) => capability === skill);
  for (const step of steps) {
    const action = actionOf(step);
    if (action)
      attempts.push({
        input: await run.content.get(action.input, stepInputSchema),
        held: step.phase.is === 'proposed',
      });
  }
  return { attempts, ended: steps.every(({ phase }) => 'reason' in phase) };
}
