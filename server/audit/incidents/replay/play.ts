import type { CallResult, Flight } from '../../../calls/call';
import type { RunContext } from '../../../calls/context';
import { actorOf, type PayloadRef } from '../../../domain/event';
import { SYSTEM } from '../../../domain/principal';
import { planSchema, type Plan } from '../../../domain/plan';
import { stepInputSchema, stepResultSchema, type StepResult } from '../../../domain/result';
import type { Decision } from '../../../domain/run-message';
import { reasonSchema, type Reason } from '../../../domain/run-status';
import { canonicalJson } from '../../../evidence/digest';
import { sealPlan, type MadePlan, type Trail } from '../../../planning/make-plan';
import { stepOutlineSchema, validatePlan, type PlanRefusal } from '../../../planning/validate';
import { advance } from '../../../runs/machine/advance';
import type { Input, Transition } from '../../../runs/machine/protocol';
import { needOf, wakeAtOf, type Need } from '../../../runs/machine/read';
import { initialState, type RunState, type Step } from '../../../runs/machine/state';
import { meetNeed } from '../../../runs/needs';
import type { Recorded } from '../../story/record';
import type { SkillThen } from '../../story/terms';
import { tapeOf, type Tape } from './tape';
import { asItWas, pinnedTo } from './world';

/** Refusals that came from the state of the world at the time, which the gate alone cannot give again. */
const OF_THE_MOMENT: Reason[] = [
  'stopped',
  'rate_limited',
  'agent_unreachable',
  'unknown_capability',
  'not_permitted',
  'approval_expired',
  'approval_void',
  'no_valid_source',
  'deadline',
];

export type Origin = 'recorded' | 'replaced' | 'called_again';

export interface Changes {
  /** What to use in place of a step's output, if anything. */
  replace(stepId: string, recorded: StepResult | undefined): StepResult | undefined;
  /** Given only tier 1 calls whose input has changed, or that were never made. */
  callAgain?: (flight: Flight, run: RunContext) => Promise<StepResult | null>;
}

export interface Played {
  state: RunState;
  events: Transition['events'];
  origins: Map<string, Origin>;
}

interface Playing extends Played {
  run: RunContext;
  recorded: Recorded[];
  skill: SkillThen;
  tape: Tape;
  changes: Changes;
}

async function sameInput(
  { content }: RunContext,
  one: PayloadRef | undefined,
  other: PayloadRef,
): Promise<boolean> {
  const textOf = async (ref: PayloadRef): Promise<string> =>
    canonicalJson(await content.get(ref, stepInputSchema));
  return one !== undefined && (await textOf(one)) === (await textOf(other));
}

/** A recorded plan, through the validator again. Each step is tied to its agent, so constraints have no say. */
async function revalidated({ run, state }: Playing, ref: PayloadRef): Promise<MadePlan | PlanRefusal> {
  const recorded = await run.content.get(ref, planSchema);
  const plan: Plan = { ...recorded, steps: recorded.steps.map(({ constraints, ...step }) => step) };
  const settled = state.steps
    .filter(({ phase }) => phase.is !== 'pending')
    .map((step) => stepOutlineSchema.parse(step));
  const checked = validatePlan(run, plan, settled);
  return 'reason' in checked ? checked : sealPlan(run, checked);
}

/** What a model charged for a plan comes out of the budget again, though no model is asked. */
function trailOf({ state: { planning } }: Playing, event: Recorded | undefined): Trail {
  const micros = event?.facts.planningMicros;
  return micros ? { spend: { micros: (planning?.micros ?? 0) + micros, tokens: 0 } } : {};
}

async function planned(playing: Playing): Promise<Input | undefined> {
  const event = playing.recorded.find(({ type }) => type === 'plan.made');
  const ref = event?.payloads.plan;
  if (!ref) return undefined;
  const made = await revalidated(playing, ref);
  if ('reason' in made) return { type: 'planned', planned: { ok: false, reason: made.reason, nearest: [] } };
  const kept = playing.recorded.flatMap(
    ({ type, facts: { stepId = '', capabilityId }, payloads, parents: [cause] }) =>
      type === 'step.kept' && cause ? { stepId, capabilityId, result: payloads.result, cause } : [],
  );
  return { type: 'planned', planned: { ok: true, kept, ...made, ...trailOf(playing, event) } };
}

async function prepared({ run, state, tape, skill }: Playing, need: Need & { step: Step }): Promise<Input> {
  const stepId = need.step.id;
  const returned = tape.peek(stepId, 'call.returned');
  const capability = asItWas(skill, returned ? tape.sentFor(returned) : tape.peek(stepId, 'step.proposed'));
  const registry = capability ? pinnedTo(run.registry, [capability]) : run.registry;
  const input = await meetNeed({ ...run, registry }, state, need);
  const reason = tape.lossOf(stepId);
  const sends = input.type === 'prepared' && input.preparation.next === 'send';
  if (!sends || returned || !reason || !OF_THE_MOMENT.includes(reason)) return input;
  return { type: 'prepared', stepId, preparation: { next: 'refuse', reason } };
}

async function needed(playing: Playing, need: Need): Promise<Input | undefined> {
  if (need.of === 'plan') return planned(playing);
  if (need.of === 'answer') return meetNeed(playing.run, playing.state, need);
  if (need.of === 'preparation') return prepared(playing, need);
  const revised = playing.tape.take(need.step.id, 'plan.revised');
  const ref = revised?.payloads.plan;
  const made = ref && (await revalidated(playing, ref));
  return {
    type: 'replanned',
    stepId: need.step.id,
    made: made && !('reason' in made) ? made : null,
    trail: trailOf(playing, revised),
  };
}

async function resultFor(playing: Playing, stepId: string, flight: Flight): Promise<CallResult | undefined> {
  const { run, tape, changes, origins } = playing;
  const returned = tape.take(stepId, 'call.returned');
  const recorded = returned && tape.resultOf(returned);
  const paid = {
    latencyMs: 0,
    basis: 'quoted' as const,
    costMicros: flight.call.reservedMicros,
    ...recorded,
  };
  const output =
    recorded?.outcome === 'succeeded' ? await run.content.get(recorded.result, stepResultSchema) : undefined;
  const unchanged =
    returned && (await sameInput(run, tape.sentFor(returned)?.payloads.input, flight.call.input));

  const replacement = changes.replace(stepId, output);
  const mayCall =
    !replacement && !unchanged && flight.call.tier === 1 && origins.get(stepId) !== 'called_again';
  const fresh = mayCall ? await changes.callAgain?.(flight, run) : undefined;
  if (fresh === undefined && !replacement) {
    if (recorded && !origins.has(stepId)) origins.set(stepId, 'recorded');
    return recorded;
  }
  origins.set(stepId, replacement ? 'replaced' : 'called_again');
  const result = replacement ?? fresh;
  if (!result) return { ...paid, outcome: 'failed', reason: 'agent_refused', reached: 'replied' };
  const { status, sources, confidence } = result;
  return { ...paid, outcome: 'succeeded', result: run.content.put(result), status, sources, confidence };
}

/** A person decided on exact arguments, so their decision is played back only for those. */
async function decisionFor({ run, tape }: Playing, { id, phase }: Step): Promise<Input | undefined> {
  if (phase.is !== 'proposed' && phase.is !== 'unknown') return undefined;
  const proposed = phase.is === 'proposed' ? tape.take(id, 'step.proposed') : undefined;
  if (phase.is === 'proposed' && !(await sameInput(run, proposed?.payloads.input, phase.action.input)))
    return undefined;
  const reviewed = tape.take(id, 'step.reviewed');
  const { waitId } = phase;
  if (!reviewed) {
    const expired = ['review_expired', 'outcome_unknown'].includes(tape.lossOf(id) ?? '');
    return expired ? { type: 'wait_expired', waitId, actor: actorOf(SYSTEM) } : undefined;
  }
  const { outcome, code = '', edited = false, approverIds = [], reviewId = '', digest = '' } = reviewed.facts;
  const { input } = reviewed.payloads;
  const decision: Decision =
    outcome === 'approved' && input
      ? { outcome, input, digest, edited, approverIds, validUntil: Infinity }
      : outcome === 'happened' || outcome === 'did_not_happen'
        ? { outcome }
        : { outcome: 'rejected', code };
  return { type: 'decided', waitId, reviewId, decision, actor: reviewed.actor };
}

function replyFor({ tape }: Playing, { id, phase }: Step): Input | undefined {
  if (phase.is !== 'asking') return undefined;
  const given = tape.take(id, 'input.given');
  const { waitId } = phase;
  if (given?.payloads.reply)
    return { type: 'replied', waitId, reply: given.payloads.reply, actor: given.actor };
  return tape.lossOf(id) === 'input_expired'
    ? { type: 'wait_expired', waitId, actor: actorOf(SYSTEM) }
    : undefined;
}

/** What the record has to say to a step that waits. A step for which it has nothing is not asked about again. */
async function arrival(playing: Playing, stuck: Set<string>): Promise<Input | undefined> {
  for (const step of playing.state.steps.filter(({ id }) => !stuck.has(id))) {
    const [flight] = step.flights ?? [];
    if (!flight && !('waitId' in step.phase)) continue;
    const result = flight && (await resultFor(playing, step.id, flight));
    if (flight && result) return { type: 'returned', stepId: step.id, attempt: flight.call.attempt, result };
    const input = replyFor(playing, step) ?? (await decisionFor(playing, step));
    if (input) return input;
    stuck.add(step.id);
  }
  return undefined;
}

/** Drives the run's own machine from its record. The machine's effects and writes are dropped unread. */
export async function play(
  run: RunContext,
  recorded: Recorded[],
  skill: SkillThen,
  changes: Changes,
): Promise<Played> {
  const state = initialState(run.runId, run.envelope, run.now);
  const playing: Playing = {
    run,
    recorded,
    skill,
    changes,
    state,
    tape: tapeOf(recorded),
    events: [],
    origins: new Map(),
  };
  const stuck = new Set<string>();
  const haltedFor = reasonSchema.safeParse(
    recorded.find(({ type }) => type === 'run.halted')?.facts.reason,
  ).data;

  function lastResort(): Input | undefined {
    if (wakeAtOf(playing.state)) return { type: 'tick' };
    // The supervisor's own halts come again by themselves. These came from outside the machine.
    const outside =
      haltedFor === 'cancelled' ||
      haltedFor === 'erased' ||
      haltedFor === 'internal_error' ||
      haltedFor === 'not_permitted';
    return outside && !playing.state.halt ? { type: 'halted', reason: haltedFor } : undefined;
  }
  /** A switch that handed the run to a person holds again once the replay has got as far as the run did. */
  function contained(): Input | undefined {
    if ((haltedFor !== 'diverted' && haltedFor !== 'source_stopped') || playing.state.halt) return undefined;
    const progress = (events: { type: string }[]): number =>
      events.filter(({ type }) => ['plan.made', 'call.returned', 'step.reviewed'].includes(type)).length;
    const before = recorded.slice(
      0,
      recorded.findIndex(({ type }) => type === 'run.halted'),
    );
    return progress(playing.events) >= progress(before) ? { type: 'halted', reason: haltedFor } : undefined;
  }
  while (!playing.state.end) {
    const need = needOf(playing.state);
    const input = need
      ? (contained() ?? (await needed(playing, need)))
      : ((await arrival(playing, stuck)) ?? lastResort());
    if (!input) break;
    const next = advance(
      playing.state,
      input,
      (input.type === 'tick' && wakeAtOf(playing.state)) || playing.state.clock,
    );
    playing.state = next.state;
    playing.events.push(...next.events);
  }
  return playing;
}
