import type { Reply, WireError } from '../a2a/wire';
import { settle } from '../budget/settle';
import { violationOf } from '../domain/contract';
import type { Question, StepResult } from '../domain/result';
import { reasonSchema, type Reason } from '../domain/run-status';
import type { Call, CallResult, RemoteTask } from './call';
import type { RunContext } from './context';

const MAX_DETAIL_LENGTH = 2000;
const FAILURES = {
  working: 'bad_reply',
  failed: 'agent_error',
  canceled: 'agent_error',
  rejected: 'agent_refused',
  auth_required: 'auth_required',
} as const satisfies Partial<Record<Reply['state'], Reason>>;

/** These ids go into the run's state, so they must be short and plain. */
const isPlainId = (id: string | undefined): id is string => /^[ -~]{1,256}$/.test(id ?? '');

export function taskOf({ taskId, contextId }: Reply): RemoteTask | undefined {
  return isPlainId(taskId)
    ? { id: taskId, contextId: isPlainId(contextId) ? contextId : undefined }
    : undefined;
}

export function resultOfReply(run: RunContext, call: Call, reply: Reply, latencyMs: number): CallResult {
  const { state, text, data, report } = reply;
  const progress = state === 'completed' ? 'done' : 'not_done';
  const paid = { ...settle(call.reservedMicros, progress, report.costUsd), latencyMs };
  const failed = (reason: Reason, message: string): CallResult => ({
    ...paid,
    outcome: 'failed',
    reason,
    reached: 'replied',
    detail: message ? run.content.put(message.slice(0, MAX_DETAIL_LENGTH)) : undefined,
  });

  if (state === 'input_required') {
    const question: Question = { text: text || 'The agent needs more information.', schema: null };
    return { ...paid, outcome: 'input_required', question: run.content.put(question), task: taskOf(reply) };
  }
  if (state !== 'completed') return failed(FAILURES[state], text);

  const { status = 'success', confidence, sources = [] } = report;
  // An action may have nothing to say. A read that gives nothing has not answered.
  if (call.tier === 1 && status !== 'not_found' && !text.trim() && !data) {
    return failed('bad_reply', 'The reply was empty.');
  }
  const contract = run.registry.byId.get(call.capabilityId)?.outputSchema ?? null;
  const violation = status === 'not_found' && !data ? null : violationOf(contract, data ?? text);
  if (violation) return failed('contract_violation', `In the reply, ${violation}.`);
  const result: StepResult = { text, data, status, confidence, sources };
  const ref = run.content.put(result, call.tier === 1 ? 'content' : 'action');
  return { ...paid, outcome: 'succeeded', result: ref, status, sources };
}

export function resultOfError(
  run: RunContext,
  call: Call,
  error: WireError,
  { sent, abortedFor, latencyMs }: { sent: boolean; abortedFor: unknown; latencyMs: number },
): CallResult {
  const unanswered = sent && (!call.idempotent || error.code === 'agent_timeout');
  return {
    ...settle(call.reservedMicros, unanswered ? 'unanswered' : 'not_done'),
    latencyMs,
    outcome: 'failed',
    reason: reasonSchema.safeParse(abortedFor).data ?? error.code,
    reached: sent ? 'unknown' : 'not_sent',
    detail: run.content.put(error.message.slice(0, MAX_DETAIL_LENGTH)),
    retryAfterMs: error.retryAfterMs,
  };
}
