import type { RunContext } from '../calls/context';
import { prepareCall, type ReadyStep } from '../calls/prepare';
import { planSchema } from '../domain/plan';
import { stepInputSchema, stepResultSchema, type StepResult } from '../domain/result';
import { makePlan } from '../planning/make-plan';
import { composeAnswer } from './answer';
import type { Input } from './machine/protocol';
import { remainingMicros, stepOf, type Need } from './machine/read';
import type { RunState, Step } from './machine/state';

/** The results of the steps that one comes after, by step id. */
export async function earlierResults(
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
  const again = { text: step.askedBy.task ? reply.text : `${text}\n\n${reply.text}`, data };
  return { supplied: {}, continuation: { ...step.askedBy, reply: again } };
}

async function readyStep(run: RunContext, state: RunState, step: Step): Promise<ReadyStep> {
  const plan = state.plan && (await run.content.get(state.plan.ref, planSchema));
  const planned = plan?.steps.find(({ id }) => id === step.id);
  if (!planned) throw new Error(`The plan of run ${state.runId} has no step ${step.id}.`);
  const later = state.steps.filter(({ id, phase }) => phase.is === 'pending' && id !== step.id);
  return {
    ...(await repliesOf(run, step)),
    step: planned,
    earlier: await earlierResults(run, state, step),
    turn: step.turn ?? 0,
    avoid: step.failures?.map(({ instanceId }) => instanceId) ?? [],
    approved: step.approved,
    remainingMs: state.envelope.deadlineMs - state.activeMs,
    remainingMicros: remainingMicros(state, step.id),
    laterMicros: later.reduce((sum, { floorMicros }) => sum + floorMicros, 0),
    stepsLeft: later.length + 1,
  };
}

/** Works out what the machine asks for. Nothing here reaches an agent, so it may be lost and done again. */
export async function meetNeed(run: RunContext, state: RunState, need: Need): Promise<Input> {
  switch (need.of) {
    case 'plan':
      return { type: 'planned', planned: await makePlan(run) };
    case 'preparation': {
      const preparation = await prepareCall(run, await readyStep(run, state, need.step));
      return { type: 'prepared', stepId: need.step.id, preparation };
    }
    case 'answer': {
      const { answer, partial } = await composeAnswer(run.content, state);
      return { type: 'answered', answer: answer && run.content.put(answer), partial };
    }
  }
}
