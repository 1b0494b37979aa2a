import { Task } from '@a2a-js/sdk';
import type { RunStatus } from '../../domain/run-status';
import type { RunView } from '../../runs/get';

const STATES: Record<RunStatus, string> = {
  queued: 'SUBMITTED',
  planning: 'WORKING',
  running: 'WORKING',
  waiting_review: 'WORKING',
  waiting_input: 'INPUT_REQUIRED',
  completed: 'COMPLETED',
  refused: 'REJECTED',
  referred: 'REJECTED',
  policy_conflict: 'REJECTED',
  failed: 'FAILED',
  expired: 'FAILED',
  cancelled: 'CANCELED',
};

/** A run as an A2A task. Its case is the context. */
export function taskOfRun({
  id,
  caseId,
  status,
  reason,
  explanation,
  questions,
  answer,
  missing,
}: RunView): Task {
  const [question] = questions;
  const waiting = status === 'waiting_review' ? 'An action waits for a person’s review.' : null;
  const text = question?.text ?? (explanation ? [explanation, ...missing].join(' ') : waiting);
  const parts = [{ text }, ...(question?.schema ? [{ data: question.schema }] : [])];
  const message = {
    messageId: question?.id ?? `${id}-${status}`,
    taskId: id,
    contextId: caseId,
    role: 'ROLE_AGENT',
    parts,
  };
  return Task.fromJSON({
    id,
    contextId: caseId,
    status: { state: `TASK_STATE_${STATES[status]}`, message: text ? message : undefined },
    artifacts: answer === null ? [] : [{ artifactId: 'answer', parts: [{ text: answer }] }],
    metadata: { status, reason },
  });
}
