import { z } from 'zod';
import type { Caller } from '../../../access/caller';
import type { RunContext } from '../../../calls/context';
import { eventBodySchema, runStream } from '../../../domain/event';
import { gate } from '../../../domain/gate';
import { requestSchema } from '../../../domain/plan';
import type { Fate } from '../../../domain/release';
import { stepInputSchema, stepResultSchema, type StepInput, type StepResult } from '../../../domain/result';
import { priorityModeSchema } from '../../../domain/use-case';
import { canonicalJson } from '../../../evidence/digest';
import { readPayload, readPayloads } from '../../../evidence/payloads';
import { dryContextOf } from '../../../planning/dry-context';
import type { Platform } from '../../../platform/platform';
import { configurationAt } from '../../../policy/configuration';
import { USE_CASES } from '../../../policy/use-cases';
import { routeCall } from '../../../review/rules/route-call';
import { snapshotSchema, type Snapshot, type SnapshotCall } from '../../../review/snapshot';
import { callAgain } from '../../../runs/start/call-again';
import { rehearse, type Attempt } from './rehearse';

const labelSchema = z.object({ proposed: stepInputSchema, expected: stepInputSchema.nullable() });
type Label = z.infer<typeof labelSchema>;

/** A reviewer's override, and all that is on record of the run that led to it. */
export interface Override extends Label, Pick<RunContext, 'request' | 'priorityMode'> {
  runId: string;
  snapshot: Snapshot;
  call: SnapshotCall;
  /** By skill id, what its steps returned, in order. */
  outputs: Map<string, StepResult[]>;
}

async function outputsOf({ db, keys }: Platform, runId: string): Promise<Override['outputs']> {
  const rows = await db.event.findMany({
    where: { stream: runStream(runId), type: { in: ['call.sent', 'call.returned'] } },
    orderBy: { seq: 'asc' },
  });
  const events = rows.map(({ body }) => eventBodySchema.parse(body));
  const contents = await readPayloads(
    db,
    keys,
    events.flatMap(({ payloads }) => payloads.result?.id ?? []),
  );
  const outputs: Override['outputs'] = new Map();
  for (const { payloads, parents } of events) {
    const result = stepResultSchema.safeParse(contents.get(payloads.result?.id ?? '')).data;
    const skill = String(events.find(({ seq }) => seq === parents[0]?.seq)?.data.skill);
    if (result) outputs.set(skill, [...(outputs.get(skill) ?? []), result]);
  }
  return outputs;
}

/** Null once its content has been erased. */
export async function readOverride(platform: Platform, id: string): Promise<Override | null> {
  const { db, keys } = platform;
  const row = await db.feedbackCase.findUnique({ where: { id } });
  const review = row && (await db.review.findUnique({ where: { id: row.reviewId } }));
  const run = review?.runId && (await db.run.findUnique({ where: { id: review.runId } }));
  if (!row || !review || !run) return null;
  const label = await readPayload(db, keys, row.payloadId, labelSchema);
  const snapshot = await readPayload(db, keys, review.snapshotId, snapshotSchema);
  if (!label || !snapshot?.call) return null;
  // A request may expire sooner than the action that it led to, whose snapshot keeps its words.
  const asked = await readPayload(db, keys, run.requestId, requestSchema);
  return {
    ...label,
    snapshot,
    runId: run.id,
    call: snapshot.call,
    request: {
      ...(asked ?? { text: snapshot.requestText, input: {} }),
      previewed: undefined,
      rerun: undefined,
    },
    priorityMode: priorityModeSchema.parse(run.priorityMode),
    outputs: await outputsOf(platform, run.id),
  };
}

/** What the gate and the rules make of the very call that the reviewer saw. Null when it is refused. */
async function judgeRecorded(run: RunContext, { call, proposed }: Override): Promise<Attempt | null> {
  const { platform, release, principal, envelope } = run;
  const { confidence, capability: then } = call;
  const capability =
    run.registry.byKey.get(then.key)?.find(({ agentId }) => agentId === then.agentId) ?? then;
  const args = proposed.data;
  const facts = { release, principal, capability, args, confidence, useCaseKey: envelope.useCaseKey };
  const routing = await routeCall(platform, { ...facts, random: 1 });
  const remainingMicros = envelope.costLimitMicros;
  const { verdict } = gate({
    envelope,
    principal,
    capability,
    remainingMicros,
    stops: [],
    call: { args, routing, digest: '' },
  });
  return verdict === 'refuse' ? null : { input: proposed, held: verdict === 'review' };
}

const argumentsOf = ({ data, text }: StepInput): string => canonicalJson(data ?? text);

function fateOf(attempts: Attempt[], { expected }: Pick<Label, 'expected'>): Fate {
  const wrong = attempts.filter(({ input }) => !expected || argumentsOf(input) !== argumentsOf(expected));
  if (wrong.some(({ held }) => !held)) return 'unreviewed';
  if (wrong.length < attempts.length) return 'corrected';
  if (wrong.length > 0) return 'held';
  return expected ? 'lost' : 'avoided';
}

/**
 * What a release would do with the request behind an override. With a `reader`, tier 1 steps are called again, as
 * trial runs of that release in their name. Every other step only ever gets its recorded output.
 */
export async function tryCase(
  platform: Platform,
  override: Override,
  release: number,
  reader?: Caller,
): Promise<Fate> {
  const { snapshot, request, priorityMode, call } = override;
  const useCase = (await configurationAt(platform, USE_CASES, release)).get(snapshot.envelope.useCaseKey);
  if (!useCase) return fateOf([], override);
  const { principalId, caseId, useCaseKey, callerAgentIds } = snapshot.envelope;
  const envelope = {
    ...useCase.body.limits,
    principalId,
    caseId,
    useCaseKey,
    callerAgentIds,
    hedging: false,
  };
  // An agent's tool call is allowed by its entitlement, whatever plans the use case takes.
  if (callerAgentIds) envelope.workflowsOnly = false;
  const requester = { platform, principal: snapshot.requester };
  // A stop switch would hide what the release itself does.
  const run = { ...(await dryContextOf(requester, { request, envelope, release, priorityMode })), stops: [] };

  const used = new Map<string, number>();
  const { attempts, ended } = await rehearse(run, call.capability.key, async (skill, flight) => {
    const turn = used.get(skill) ?? 0;
    used.set(skill, turn + 1);
    if (!reader || flight.call.tier > 1) return override.outputs.get(skill)?.[turn];
    return callAgain(reader, flight, { ...run, runId: override.runId }, release);
  });
  if (attempts.length > 0) return fateOf(attempts, override);
  // With no way to the action, the rules are still tried on it: another request may well get there.
  const recorded = await judgeRecorded(run, override);
  return fateOf(recorded && !(ended && recorded.held) ? [recorded] : [], override);
}
