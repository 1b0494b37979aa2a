import type { RunContext } from '../calls/context';
import { prepareCall } from '../calls/prepare';
import type { ReadyStep } from '../calls/ready-step';
import { planSchema, type Plan } from '../domain/plan';
import { stepInputSchema, stepResultSchema, type StepResult } from '../domain/result';
import { makePlan } from '../planning/make-plan';
import { replan } from '../planning/replan';
import { stepOutlineSchema } from '../planning/validate';
import { composeAnswer } from './answer';
import type { Input } from './machine/protocol';
import { confidenceBefore, isLost, remaining, sourcesUpTo, stepOf, type Need } from './machine/read';
import type { RunState, Step } from './machine/state';

/** The results of the steps that one comes after, by step id. */
async function earlierResults(
  run: RunContext,
  state: RunState,
  step: Step,
): Promise<Map<string, StepResult>> {
  const results = new Map<string, StepResult>();
  for (const id of step.after) {
    const { phase } = stepOf(state, id);
    if (phase.is === 'completed' && phase.result)
      results.set(id, await run.content.get(phase.result, stepResultSchema));
  }
  return results;
}

async function repliesOf(
  { content }: RunContext,
  step: Step,
): Promise<Pick<ReadyStep, 'supplied' | 'continuation'>> {
  const reply = step.reply && (await content.get(step.reply, stepInputSchema));
  if (!reply || !step.askedBy) return { supplied: reply?.data ?? {} };
  // An agent that kept no task has forgotten the question, and one with a contract needs its arguments again.
  const { text, data } = await content.get(step.askedBy.input, stepInputSchema);
  const again = {
    text: step.askedBy.task ? reply.text : `${text}\n\n${reply.text}`.trim(),
    data: reply.data ? { ...data, ...reply.data } : data,
  };
  return { supplied: {}, continuation: { ...step.askedBy, reply: again } };
}

async function planOf(run: RunContext, state: RunState): Promise<Plan> {
  if (!state.plan) throw new Error(`Run ${state.runId} has no plan.`);
  return run.content.get(state.plan.ref, planSchema);
}

async function readyStep(run: RunContext, state: RunState, step: Step): Promise<ReadyStep> {
  const { steps } = await planOf(run, state);
  const planned = steps.find(({ id }) => id === step.id);
  if (!planned) throw new Error(`The plan of run ${state.runId} has no step ${step.id}.`);
  const later = state.steps.filter(({ id, phase }) => phase.is === 'pending' && id !== step.id);
  const left = remaining(state, step.id);
  const tried = [...(step.failures ?? []), ...(step.flights ?? []).map(({ call }) => call)];
  const { supplied, continuation } = await repliesOf(run, step);
  return {
    supplied,
    continuation,
    step: planned,
    steps,
    earlier: await earlierResults(run, state, step),
    lacking: step.after
      .map((id) => stepOf(state, id))
      .flatMap((before) => (isLost(before) ? before.name : [])),
    confidence: confidenceBefore(state, step) ?? null,
    sources: sourcesUpTo(state, step),
    attempt: step.attempts + 1,
    turn: step.turn ?? 0,
    deferrals: step.deferrals ?? 0,
    avoid: tried.map(({ instanceId }) => instanceId),
    approved: step.approved,
    suspect: state.envelope.restored && !step.cleared,
    remainingMs: state.envelope.deadlineMs - state.activeMs,
    // A hedge is a luxury, so it may not touch what the later steps need.
    remainingMicros: step.flights ? left.micros - floorOf(later) : left.micros,
    remainingTokens: left.tokens,
    laterMicros: step.flights ? 0 : floorOf(later),
    later: step.flights ? [] : later,
    stepsLeft: later.length + 1,
  };
}

const floorOf = (steps: Step[]): number => steps.reduce((sum, { floorMicros }) => sum + floorMicros, 0);

/** Works out what the machine asks for. Nothing here reaches an agent, so it may be lost and done again. */
export async function meetNeed(run: RunContext, state: RunState, need: Need): Promise<Input> {
  switch (need.of) {
    case 'plan':
      return { type: 'planned', planned: await makePlan(run) };
    case 'preparation': {
      const preparation = await prepareCall(run, await readyStep(run, state, need.step));
      return { type: 'prepared', stepId: need.step.id, preparation };
    }
    case 'replan': {
      const settled = state.steps
        .filter(({ phase }) => phase.is !== 'pending')
        .map((step) => stepOutlineSchema.parse(step));
      const means = {
        ...remaining(state),
        ms: state.envelope.deadlineMs - state.activeMs,
        spent: state.planning,
      };
      const replanned = await replan(run, await planOf(run, state), need.step, settled, means);
      return { type: 'replanned', stepId: need.step.id, ...replanned };
    }
    case 'answer': {
      // What rests on a withdrawn source must not reach the requester.
      if (state.halt?.reason === 'source_stopped')
        return { type: 'answered', answer: undefined, partial: false };
      const { answer, partial } = await composeAnswer(run.content, state);
      return { type: 'answered', answer: answer && run.content.put(answer), partial };
    }
  }
}
