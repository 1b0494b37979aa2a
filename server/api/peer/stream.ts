import { StreamResponse, Task } from '@a2a-js/sdk';
import type { Caller } from '../../access/caller';
import { hasEnded } from '../../domain/run-status';
import type { RunNews } from '../../runs/read/follow';
import { contextOf, taskOfRun } from './task';

/**
 * A run as A2A's stream: the task, each later line of the explain log as a working update, the answer, and the
 * last status. It closes when the run ends or puts a question other than `known`, and stays open through a review.
 */
export async function* streamOf(
  caller: Caller,
  news: AsyncIterable<RunNews>,
  known: string | undefined,
  subscribed: boolean,
): AsyncGenerator<StreamResponse> {
  let first = true;
  for await (const { run, lines } of news) {
    const ids = { taskId: run.id, contextId: contextOf(run) };
    const {
      status,
      artifacts = [],
      metadata,
    } = Task.toJSON(await taskOfRun(caller, run)) as Record<string, object[]>;
    const over = hasEnded(run.status) || run.questions.some(({ id }) => id !== known);
    const working = { state: 'TASK_STATE_WORKING' };
    if (first) {
      // A 0.3 client knows the end by a status update, so even a run that is over has one to come.
      const task = {
        id: run.id,
        contextId: contextOf(run),
        status: over || (known && !subscribed) ? working : status,
      };
      yield StreamResponse.fromJSON({ task });
    }
    for (const { id: messageId, at: timestamp, text } of first && (subscribed || known) ? [] : lines) {
      const message = { ...ids, messageId, role: 'ROLE_AGENT', parts: [{ text }] };
      yield StreamResponse.fromJSON({ statusUpdate: { ...ids, status: { ...working, timestamp, message } } });
    }
    first = false;
    if (!over) continue;
    for (const artifact of artifacts)
      yield StreamResponse.fromJSON({ artifactUpdate: { ...ids, artifact, lastChunk: true } });
    yield StreamResponse.fromJSON({ statusUpdate: { ...ids, status, metadata } });
    return;
  }
}
