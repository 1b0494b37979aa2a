import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { onBehalfOf } from '../../access/end-users';
import { toMicros, toUsd } from '../../domain/money';
import { nearMissSchema, planOriginSchema } from '../../domain/plan';
import { priorityModeSchema } from '../../domain/priority-mode';
import { describeReason, reasonSchema } from '../../domain/run-status';
import { criticalPathMs } from '../../planning/checks/time';
import { afterSpending } from '../../planning/decision';
import { dryContextOf } from '../../planning/dry-context';
import { propose } from '../../planning/make-plan';
import { liveRelease } from '../../policy/rollout';
import { estimateSteps, stepEstimateSchema } from './estimate';
import { sealPreview } from './preview-token';
import type { NewRun } from './request';
import { askedOf, frameOf } from './terms';

export const previewSchema = z.object({
  /** Pass it as `preview`, with the same request, to run this very plan. Null when there is no plan. */
  token: z.string().nullable(),
  /** Why the run would end before its first step. */
  reason: reasonSchema.nullable(),
  explanation: z.string().nullable(),
  nearest: z.array(nearMissSchema),
  useCase: z.string(),
  priorityMode: priorityModeSchema,
  deferredUntil: z.string().nullable(),
  planSource: z.string().nullable(),
  workflow: planOriginSchema.nullable(),
  steps: z.array(stepEstimateSchema),
  /** Parts of the request that no skill covers. */
  uncovered: z.array(z.string()),
  costUsd: z.number(),
  budgetUsd: z.number(),
  /** What a model charged to make this preview. */
  planningUsd: z.number(),
  /** Of the longest chain, without waits for people. A step with no record counts as nothing. */
  timeMs: z.number(),
});
export type Preview = z.infer<typeof previewSchema>;

/** Plans a request as a run would, and says what running it would take. No agent is called. */
export async function previewRun(asker: Caller, asked: Omit<NewRun, 'preview'>): Promise<Preview> {
  const caller = await onBehalfOf(asker, asked.onBehalfOf);
  const { request, terms } = await askedOf(caller, asked, {});
  const { envelope, release, priorityMode } = await frameOf(caller, request, {
    release: terms.after ? undefined : await liveRelease(caller.platform),
    ...terms,
  });
  const run = await dryContextOf(caller, { request, envelope, release, priorityMode });
  const { verdict, nearest, why, spend } = await propose(run);
  const { useCaseKey, deferredUntil, costLimitMicros } = envelope;
  const framed = {
    nearest,
    priorityMode,
    useCase: useCaseKey,
    deferredUntil: deferredUntil ? new Date(deferredUntil).toISOString() : null,
    budgetUsd: toUsd(costLimitMicros),
    planningUsd: toUsd(spend?.micros ?? 0),
  };
  if (!verdict || 'reason' in verdict) {
    const explanation = verdict
      ? `${describeReason(verdict.reason)} ${verdict.message}`
      : `No agent fits this request, so it would be handed to a person. ${why ?? ''}`.trim();
    const none = {
      token: null,
      planSource: null,
      workflow: null,
      steps: [],
      uncovered: [],
      costUsd: 0,
      timeMs: 0,
    };
    return { ...framed, ...none, explanation, reason: verdict?.reason ?? 'nothing_fits' };
  }
  const { plan } = verdict;
  const steps = await estimateSteps(afterSpending(run, spend), verdict);
  return {
    ...framed,
    steps,
    reason: null,
    explanation: null,
    token: sealPreview(caller, useCaseKey, request, plan),
    planSource: plan.source,
    workflow: (plan.source === 'workflow' && plan.origin) || null,
    uncovered: plan.uncovered,
    costUsd: toUsd(steps.reduce((sum, { costUsd }) => sum + toMicros(costUsd), 0)),
    timeMs: criticalPathMs(steps, ({ latencyMs }) => latencyMs ?? 0),
  };
}
