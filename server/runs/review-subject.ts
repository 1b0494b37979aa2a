import { z } from 'zod';
import type { RunContext } from '../calls/context';
import { runStream } from '../domain/event';
import { stepInputSchema, stepResultSchema } from '../domain/result';
import { describeReason } from '../domain/run-status';
import type { Basis, Failure, ReviewSubject } from '../review/subject';
import { lostCallOf } from './lost-calls';
import type { ReviewRequest } from './machine/protocol';
import { confidenceBefore, stepOf } from './machine/read';
import type { RunState, Step } from './machine/state';

/** Every finished step that one rests on, however far back. */
async function basisOf(run: RunContext, state: RunState, step: Step): Promise<Basis[]> {
  const earlier = new Set(step.after);
  for (const id of earlier) for (const before of stepOf(state, id).after) earlier.add(before);
  const basis: Basis[] = [];
  const { sources = [] } = run.request;
  if (sources.length > 0) {
    const result = { text: '', data: null, status: 'success' as const, sources };
    basis.push({
      skillName: 'Read before the call was proposed',
      agentName: 'The proposing agent’s run',
      result,
    });
  }
  for (const { id, name, phase, capabilityId = '' } of state.steps) {
    if (!earlier.has(id) || phase.is !== 'completed' || !phase.result) continue;
    const agentName = run.registry.byId.get(capabilityId)?.agentName ?? '';
    basis.push({ skillName: name, agentName, result: await run.content.get(phase.result, stepResultSchema) });
  }
  return basis;
}

async function failuresOf(run: RunContext, state: RunState): Promise<Failure[]> {
  const failures: Failure[] = [];
  for (const { name, phase, capabilityId = '' } of state.steps) {
    if (phase.is !== 'failed') continue;
    // The referral must open even when the agent's own words can no longer be read.
    const detail = phase.detail && (await run.content.get(phase.detail, z.string()).catch(() => ''));
    failures.push({
      skillName: name,
      agentName: run.registry.byId.get(capabilityId)?.agentName ?? '',
      why: [describeReason(phase.reason), detail].filter(Boolean).join(' '),
    });
  }
  return failures;
}

/** Gathers all that a reviewer will be shown, before the transaction that opens the review. */
export async function subjectOf(
  run: RunContext,
  state: RunState,
  request: ReviewRequest,
): Promise<ReviewSubject> {
  const ofRun = {
    runId: run.runId,
    release: run.release,
    envelope: run.envelope,
    requester: run.principal,
    requestText: run.request.text,
    cause: { stream: runStream(run.runId), seq: request.seq },
  };
  if (request.kind === 'referral') {
    const failures = await failuresOf(run, state);
    return { ...ofRun, kind: 'referral', reason: request.reason, nearest: state.nearest ?? [], failures };
  }

  const { action, stepId } = request;
  const capability = run.registry.byId.get(action.capabilityId);
  if (!capability) throw new Error(`Capability ${action.capabilityId} is not in the registry.`);
  const basis = await basisOf(run, state, stepOf(state, stepId));
  const askerId = capability.tool && run.envelope.callerAgentIds?.at(-1);
  const asker = askerId ? await run.platform.db.agent.findUnique({ where: { id: askerId } }) : null;
  const ofCall = {
    ...ofRun,
    stepId,
    capability,
    basis,
    askedBy: asker?.name,
    inputRef: action.input,
    digest: action.digest,
    input: await run.content.get(action.input, stepInputSchema),
    confidence: confidenceBefore(state, stepOf(state, stepId)) ?? null,
  };
  if (request.kind === 'sample')
    return { ...ofCall, kind: 'sample', result: await run.content.get(request.result, stepResultSchema) };
  const { waitId } = request;
  if (request.kind === 'unknown_outcome') {
    const lost =
      request.reason === 'restored' && request.sentAt === undefined
        ? await lostCallOf(run.platform.db, run.runId, { stepId, capabilityId: capability.id })
        : undefined;
    return {
      ...ofCall,
      kind: request.kind,
      waitId,
      reason: request.reason,
      sentAt: request.sentAt === undefined ? lost?.sentAt : new Date(request.sentAt),
      messageId: lost?.messageId ?? request.action.key,
    };
  }
  return action.widening
    ? { ...ofCall, kind: 'widen', waitId, ...action.widening }
    : { ...ofCall, kind: 'approval', waitId, proposalId: waitId };
}
