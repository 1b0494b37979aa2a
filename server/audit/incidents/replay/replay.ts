import { z } from 'zod';
import { demand, type Caller } from '../../../access/caller';
import { command } from '../../../access/command';
import { accessStream, noteContentRead } from '../../../access/records';
import { mayReadContent } from '../../../access/visibility';
import { violationOf } from '../../../domain/contract';
import { Refusal, notFound } from '../../../domain/errors';
import { runStream } from '../../../domain/event';
import { jsonObjectSchema } from '../../../domain/json';
import { answerSchema, sourceSchema, type StepResult } from '../../../domain/result';
import { describeReason, runStatusSchema } from '../../../domain/run-status';
import { readPayloads } from '../../../evidence/payloads';
import { readRollout } from '../../../policy/rollout';
import { callAgain } from '../../../runs/start/call-again';
import { statusOf } from '../../../runs/machine/read';
import type { RunState } from '../../../runs/machine/state';
import { directoryOf, payloadIdsOf, readRecord, type Directory, type Recorded } from '../../story/record';
import { compare, comparedSchema } from './compare';
import { play, type Changes } from './play';
import { dryContext } from './world';

const replacementSchema = z
  .strictObject({
    /** One step's output, or that of every step that cited a source. */
    stepId: z.string().max(200).optional(),
    sourceId: z.string().max(200).optional(),
    text: z.string().max(100_000),
    /** The recorded data stays when this is left out. */
    data: jsonObjectSchema.nullish(),
    /** What is cited in the place of `sourceId`. */
    source: sourceSchema.optional(),
  })
  .refine(
    ({ source, sourceId }) => !source || sourceId !== undefined,
    'must have a sourceId for source to replace',
  )
  .refine(
    ({ stepId, sourceId }) => (stepId === undefined) !== (sourceId === undefined),
    'must have either stepId or sourceId',
  );
type Replacement = z.infer<typeof replacementSchema>;

export const replaySchema = z.strictObject({
  id: z.uuid(),
  replace: z.array(replacementSchema).max(20).default([]),
  /** The policy to replay under: its limits and review rules. By default, the run's own release. */
  release: z.union([z.int().min(0), z.literal('current')]).optional(),
  /** Calls tier 1 steps again where their input has changed. No other step is ever called. */
  callAgain: z.boolean().default(false),
});

const endingSchema = z.object({
  status: runStatusSchema,
  explanation: z.string().nullable(),
  answer: z.string().nullable(),
  release: z.int(),
});

export const replayedSchema = z.object({
  original: endingSchema,
  replayed: endingSchema,
  /** The first step at which the two paths differ; null when they never do. */
  partsAt: z.string().nullable(),
  steps: z.array(comparedSchema),
});

const stepsCiting = (events: Recorded[], sourceId: string | undefined): (string | undefined)[] =>
  events
    .filter(({ type, sources }) => type === 'call.returned' && sources.some(({ id }) => id === sourceId))
    .map(({ facts }) => facts.stepId);

function replacing(replacements: Replacement[], events: Recorded[]): Changes['replace'] {
  return (stepId, recorded): StepResult | undefined => {
    const found =
      replacements.find((one) => one.stepId === stepId) ??
      replacements.find(({ sourceId }) => recorded && stepsCiting(events, sourceId).includes(stepId));
    if (!found) return undefined;
    const data = found.data === undefined ? (recorded?.data ?? null) : found.data;
    const cited = (recorded?.sources ?? []).map((one) => (one.id === found.sourceId && found.source) || one);
    const sources = [...new Map(cited.map((one) => [one.id, one])).values()];
    return { ...recorded, status: 'success', text: found.text, data, sources };
  };
}

/** A replacement that fits nothing would replay the run unchanged, and pass for proof that it made no difference. */
function demandFitting(
  { skill }: Directory,
  state: RunState,
  events: Recorded[],
  replacements: Replacement[],
): void {
  for (const { stepId, sourceId, data } of replacements) {
    const citing = stepsCiting(events, sourceId);
    const steps = state.steps.filter(({ id }) => id === stepId || citing.includes(id));
    if (steps.length === 0) throw notFound(stepId === undefined ? 'source in this run' : 'step');
    for (const { id, name } of data ? steps : []) {
      const sent = events.findLast(({ type, facts }) => type === 'call.sent' && facts.stepId === id);
      const violation = violationOf((sent && skill(sent)?.outputSchema) ?? null, data);
      if (violation) throw new Refusal('invalid', `“${name}” could not have given that: ${violation}.`);
    }
  }
}

/** Plays a run again from its record, with something changed, and shows where the two paths part. */
export async function replayRun(
  caller: Caller,
  asked: z.infer<typeof replaySchema>,
): Promise<z.infer<typeof replayedSchema>> {
  demand(caller, 'evidence.export');
  if (asked.callAgain) demand(caller, 'runs.start');
  const { platform, principal } = caller;
  const { run, events: all } = await readRecord(caller, asked.id);
  if (!mayReadContent(principal, run))
    throw new Refusal('forbidden', 'A replay shows content, which you have not been given leave to read.');
  if (run.state.envelope.restored)
    throw new Refusal(
      'conflict',
      'A restore may have lost part of this run’s record, so it cannot be replayed.',
    );
  if (!run.state.plan) throw new Refusal('conflict', 'The run has no plan, so there is nothing to replay.');
  const events = all.filter(({ stream }) => stream === runStream(run.id));
  const ids = payloadIdsOf(events);
  const known = await readPayloads(platform.db, platform.keys, ids);
  if (known.size < ids.length)
    throw new Refusal('conflict', 'Content that the replay needs has expired or been erased.');
  const directory = await directoryOf(platform, events);
  demandFitting(directory, run.state, events, asked.replace);

  const release =
    asked.release === 'current' ? (await readRollout(platform.db)).live : (asked.release ?? run.releaseId);
  const world = await dryContext(platform, { run, events, known, directory }, release);
  await noteContentRead(caller, [run]);
  await command(caller, 'evidence.export', async (tx) => {
    const data = { runId: run.id, release, replacements: asked.replace.length, callAgain: asked.callAgain };
    return {
      result: null,
      event: await tx.record(accessStream(principal.id), { type: 'run.replayed', data }),
    };
  });
  const replayed = await play(world, events, directory.skill, {
    replace: replacing(asked.replace, events),
    callAgain: asked.callAgain ? (flight) => callAgain(caller, flight, world) : undefined,
  });

  const endingOf = (state: RunState, under: number): z.infer<typeof endingSchema> => ({
    status: statusOf(state),
    explanation: state.end ? describeReason(state.end.reason) : null,
    answer: answerSchema.safeParse(known.get(state.end?.answer?.id ?? '')).data?.text ?? null,
    release: under,
  });
  const steps = compare({ original: { state: run.state, events }, replayed }, replayed.origins, known);
  return {
    original: endingOf(run.state, run.releaseId),
    replayed: endingOf(replayed.state, release),
    partsAt: steps.find(({ differs }) => differs.length > 0)?.stepId ?? null,
    steps,
  };
}
