import { Task } from '@a2a-js/sdk';
import type { Caller } from '../../access/caller';
import type { RunStatus } from '../../domain/run-status';
import { answerFiles } from '../../runs/read/answer-file';
import type { RunView } from '../../runs/read/get';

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

/** A run's case is its context, under the name that the client gave it, if any. */
export const contextOf = ({ caseKey, caseId }: RunView): string => caseKey ?? caseId;

/** The answer's words, then its data, then its files. */
async function answerParts(caller: Caller, { id, answer, results, files }: RunView): Promise<object[]> {
  const stored = files.length > 0 ? await answerFiles(caller, id) : [];
  return [
    { text: answer },
    ...results.map(({ stepId, data }) => ({ data, mediaType: 'application/json', metadata: { stepId } })),
    ...files.flatMap(({ name: filename, mediaType, url }, index) => {
      const raw = stored[index]?.base64;
      return raw === undefined && !url
        ? []
        : { filename, mediaType, ...(raw === undefined ? { url } : { raw }) };
    }),
  ];
}

export async function taskOfRun(caller: Caller, run: RunView): Promise<Task> {
  const { id, status, reason, explanation, questions, answer, missing } = run;
  const contextId = contextOf(run);
  const [question] = questions;
  const waiting = status === 'waiting_review' ? 'An action waits for a person’s review.' : null;
  const text = question?.text ?? (explanation ? [explanation, ...missing].join(' ') : waiting);
  const parts = [{ text }, ...(question?.schema ? [{ data: question.schema }] : [])];
  const message = {
    messageId: question?.id ?? `${id}-${status}`,
    taskId: id,
    contextId,
    role: 'ROLE_AGENT',
    parts,
  };
  return Task.fromJSON({
    id,
    contextId,
    status: {
      state: `TASK_STATE_${STATES[status]}`,
      message: text ? message : undefined,
      timestamp: run.endedAt,
    },
    artifacts: answer === null ? [] : [{ artifactId: 'answer', parts: await answerParts(caller, run) }],
    metadata: { status, reason },
  });
}
