import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { noteContentRead } from '../../access/records';
import { tierSchema } from '../../domain/capability';
import { jsonObjectSchema } from '../../domain/json';
import { toUsd } from '../../domain/money';
import { nearMissSchema, planOriginSchema, requestSchema } from '../../domain/plan';
import { priorityModeSchema } from '../../domain/priority-mode';
import { answerSchema, questionSchema, sourceSchema, stepResultSchema } from '../../domain/result';
import {
  describeReason,
  hasEnded,
  reasonSchema,
  runStatusSchema,
  stepStatusSchema,
} from '../../domain/run-status';
import { lookUpPayloads } from '../../evidence/payloads';
import { registryView } from '../../registry/view';
import { reviewsOfRun, runReviewSchema } from '../../review/read/of-run';
import { lastProducers } from '../answer';
import { noteCollected } from './collect';
import { findRun, type FoundRun, withheldFrom } from './find';
import { batchOf, statusOf, stepStatusOf } from '../machine/read';
import { maySteer } from '../steer/steer';

const stepSchema = z.object({
  id: z.string(),
  capability: z.string(),
  name: z.string(),
  after: z.array(z.string()),
  tier: tierSchema,
  status: stepStatusSchema,
  reason: reasonSchema.nullable(),
  agentId: z.string().nullable(),
  agentName: z.string().nullable(),
  attempts: z.int(),
  progress: z.string().nullable().describe('The agent’s latest word on a call under way'),
  costUsd: z.number(),
});

export const runSchema = z.object({
  id: z.string(),
  caseId: z.string(),
  caseKey: z.string().nullable().describe('The name that the requester gave the case'),
  parentId: z.string().nullable().describe('The run whose agent started this one'),
  status: runStatusSchema,
  reason: reasonSchema.nullable(),
  explanation: z
    .string()
    .nullable()
    .describe('The reason as a sentence, with its cause where the caller may read it'),
  withheld: z
    .enum(['no_grant', 'under_review'])
    .nullable()
    .describe('Why the request, the answer and the questions are null or empty for this caller'),
  request: z.string().nullable(),
  input: jsonObjectSchema.nullable(),
  answer: z.string().nullable(),
  results: z
    .array(z.object({ stepId: z.string(), data: jsonObjectSchema }))
    .describe('The structured data behind the answer, from each of the last steps that gave any'),
  missing: z.array(z.string()).describe('What a partial answer lacks'),
  sources: z.array(sourceSchema),
  files: z
    .array(z.object({ name: z.string(), mediaType: z.string(), url: z.string().nullable() }))
    .describe('`url` is the agent’s own address for a file, or this API’s when the agent sent its bytes'),
  fallback: z
    .boolean()
    .describe('True when the answer rests on a model that stood in for the one that its route names'),
  spentUsd: z.number(),
  budgetUsd: z.number(),
  raisedFromUsd: z
    .number()
    .nullable()
    .describe('The budget that it began with, when a reviewer has raised it to pay for an action'),
  activeMs: z.number(),
  useCase: z.string(),
  origin: z.string(),
  priorityMode: priorityModeSchema.describe('The mode that was in force when it was asked'),
  deferredUntil: z.string().nullable().describe('Set while it waits for its use case’s next batch'),
  planSource: z.string().nullable(),
  workflow: planOriginSchema.nullable().describe('The stored workflow that it follows'),
  steps: z.array(stepSchema),
  questions: z
    .array(questionSchema.extend({ id: z.string(), stepId: z.string() }))
    .describe('What the run waits to hear from its requester'),
  reviews: z.array(runReviewSchema),
  nearest: z.array(nearMissSchema).describe('When nothing fits: the skills that came closest'),
  followedById: z.string().nullable().describe('The run that a reviewer started in place of a referred one'),
  mine: z.boolean(),
  mayCancel: z.boolean().describe('Whether the caller may cancel, pause or resume it now'),
  paused: z
    .boolean()
    .describe(
      'A paused run starts no calls. Once those under way have returned, its status is `waiting_input`',
    ),
  markedWrong: z.boolean(),
  createdAt: z.string(),
  endedAt: z.string().nullable(),
});
export type RunView = z.infer<typeof runSchema>;

export async function getRun(caller: Caller, id: string): Promise<RunView> {
  return viewOfRun(caller, await findRun(caller, id));
}

export async function viewOfRun(caller: Caller, run: FoundRun): Promise<RunView> {
  const { platform, principal } = caller;
  const { db, keys } = platform;
  const { id } = run;
  const {
    steps,
    end,
    envelope,
    plan,
    nearest = [],
    spentMicros,
    activeMs,
    pauseId,
    raisedMicros,
  } = run.state;
  // A run's state does not change while a model plans it, so only its row can say so.
  const status = run.status === 'planning' ? run.status : statusOf(run.state);
  const batch = batchOf(run.state);
  const asking = steps.flatMap(({ id: stepId, phase }) =>
    phase.is === 'asking' ? { ...phase, stepId } : [],
  );
  const withheld = await withheldFrom(db, principal, run);
  if (!withheld) await noteContentRead(caller, [run]);
  const produced = (end?.answer ? lastProducers(run.state) : []).flatMap(({ id: stepId, phase }) =>
    phase.is === 'completed' && phase.result ? { stepId, resultId: phase.result.id } : [],
  );
  const wanted = [
    ...produced.map(({ resultId }) => resultId),
    run.requestId,
    end?.answer?.id,
    end?.detail?.id,
    ...asking.map(({ question }) => question.id),
    ...steps.map(({ note }) => note?.id),
  ];
  const content = await lookUpPayloads(platform, withheld ? [] : wanted.filter((one) => one !== undefined));
  const read = <T>(payloadId: string | undefined, schema: z.ZodType<T>): T | undefined =>
    schema.optional().parse(content.get(payloadId ?? ''));
  const request = read(run.requestId, requestSchema);
  const answer = read(end?.answer?.id, answerSchema);
  const registry = await registryView(platform);
  const follower =
    run.referralId &&
    (await db.run.findFirst({
      where: { principalId: run.principalId, idempotencyKey: `rerun ${run.referralId}` },
      select: { id: true },
    }));
  const reviews = run.state.reviewed ? await reviewsOfRun(db, keys, id, principal) : [];
  if (!reviews.some(({ kind, state }) => kind === 'referral' && state === 'open'))
    await noteCollected(caller, run);

  return {
    id,
    caseId: run.caseId,
    caseKey: request?.caseKey ?? null,
    status,
    withheld,
    nearest,
    activeMs,
    origin: run.origin,
    useCase: run.useCaseKey,
    reason: end?.reason ?? null,
    explanation: end
      ? [describeReason(end.reason), end.cause && describeReason(end.cause), read(end.detail?.id, z.string())]
          .filter(Boolean)
          .join(' ')
      : null,
    request: request?.text ?? null,
    input: request?.input ?? null,
    answer: answer?.text ?? null,
    results: produced.flatMap(({ stepId, resultId }) => {
      const data = read(resultId, stepResultSchema)?.data;
      return data ? { stepId, data } : [];
    }),
    missing: answer?.missing ?? [],
    sources: answer?.sources ?? [],
    files: (answer?.files ?? []).map(({ name, mediaType, url, base64 }, index) => ({
      name,
      mediaType,
      url:
        base64 === undefined
          ? /^https?:\/\//i.test(url ?? '')
            ? String(url)
            : null
          : `/api/v1/runs/${id}/files/${index}`,
    })),
    fallback: answer?.fallback ?? false,
    parentId: run.parentId,
    spentUsd: toUsd(spentMicros),
    budgetUsd: toUsd(raisedMicros ?? envelope.costLimitMicros),
    raisedFromUsd: raisedMicros === undefined ? null : toUsd(envelope.costLimitMicros),
    priorityMode: priorityModeSchema.parse(run.priorityMode),
    deferredUntil: batch ? new Date(batch).toISOString() : null,
    planSource: plan?.source ?? null,
    workflow: (plan?.source === 'workflow' && plan.origin) || null,
    steps: steps.map((step) => ({
      ...step,
      status: stepStatusOf(step),
      reason: 'reason' in step.phase ? step.phase.reason : null,
      agentId: step.agentId ?? null,
      agentName: registry.byId.get(step.capabilityId ?? '')?.agentName ?? null,
      costUsd: toUsd(step.costMicros),
      progress: read(step.note?.id, z.string()) ?? null,
    })),
    questions: asking.flatMap(({ waitId, stepId, question }) => {
      const asked = read(question.id, questionSchema);
      return asked ? { ...asked, id: waitId, stepId } : [];
    }),
    reviews,
    followedById: follower ? follower.id : null,
    mine: run.principalId === principal.id,
    mayCancel: !hasEnded(status) && !run.state.halt && maySteer(principal, run),
    paused: pauseId !== undefined,
    markedWrong: run.markedWrongAt !== null,
    createdAt: run.createdAt.toISOString(),
    endedAt: run.endedAt?.toISOString() ?? null,
  };
}
