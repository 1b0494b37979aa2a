import type { Reply, WireError } from '../a2a/wire';
import { settle } from '../budget/settle';
import { violationOf } from '../domain/contract';
import { holdsNul } from '../domain/json';
import type { StepResult } from '../domain/result';
import { reasonSchema, type Reason } from '../domain/run-status';
import type { Call, CallResult, RemoteTask } from './call';
import type { RunContext } from './context';
import { questionOfAgent } from './question';

const MAX_DETAIL_LENGTH = 2000;
const FAILURES = {
  working: 'bad_reply',
  failed: 'agent_error',
  canceled: 'agent_error',
  rejected: 'agent_refused',
} as const satisfies Partial<Record<Reply['state'], Reason>>;

/** These ids go into the run's state, so they must be short and plain. */
const isPlainId = (id: string | undefined): id is string => /^[ -~]{1,256}$/.test(id ?? '');

export function taskOf({ taskId, contextId }: Reply): RemoteTask | undefined {
  return isPlainId(taskId)
    ? { id: taskId, contextId: isPlainId(contextId) ? contextId : undefined }
    : undefined;
}

type Reader = Pick<RunContext, 'content' | 'registry'>;
type Sent = Pick<Call, 'capabilityId' | 'tier' | 'idempotent' | 'reservedMicros'>;

export function resultOfReply(run: Reader, call: Sent, reply: Reply, latencyMs: number): CallResult {
  const { state, text, data, files, report } = reply;
  const progress = state === 'completed' ? 'done' : 'not_done';
  const paid = { latencyMs, ...settle(call.reservedMicros, progress, report.costUsd) };
  const failed = (reason: Reason, message: string): CallResult => ({
    ...paid,
    outcome: 'failed',
    reason,
    reached: 'replied',
    detail: message ? run.content.put(message.slice(0, MAX_DETAIL_LENGTH)) : undefined,
  });

  const capability = run.registry.byId.get(call.capabilityId);
  if (state === 'input_required' || state === 'auth_required') {
    const question = run.content.put(questionOfAgent(capability, reply));
    return { ...paid, outcome: 'input_required', question, task: taskOf(reply) };
  }
  if (state !== 'completed') return failed(capability?.tool ? 'tool_error' : FAILURES[state], text);

  const { status = 'success', confidence, sources = [] } = report;
  // An action may have nothing to say. A read that gives nothing has not answered, unless a tool
  // made it: a file can be empty.
  if (
    call.tier === 1 &&
    !capability?.tool &&
    status !== 'not_found' &&
    !text.trim() &&
    !data &&
    files.length === 0
  ) {
    return failed('bad_reply', 'The reply was empty.');
  }
  // It would be handed on to other agents, and many of their databases and libraries cut text off there.
  if (holdsNul(text) || holdsNul(data)) return failed('bad_reply', 'The reply holds a NUL character.');
  const contract = capability?.outputSchema ?? null;
  const violation = status === 'not_found' && !data ? null : violationOf(contract, data ?? text);
  if (violation) return failed('contract_violation', `In the reply, ${violation}.`);
  const result: StepResult = {
    text,
    data,
    status,
    confidence,
    sources,
    files: files.length > 0 ? files : undefined,
  };
  const ref = run.content.put(result, call.tier === 1 ? 'content' : 'action');
  return { outcome: 'succeeded', result: ref, status, sources, confidence, ...paid };
}

export function resultOfError(
  run: Reader,
  call: Sent,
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
    detail: abortedFor ? undefined : run.content.put(error.message.slice(0, MAX_DETAIL_LENGTH)),
    retryAfterMs: error.retryAfterMs,
  };
}
