import { AgentCard, type Message, type Task } from '@a2a-js/sdk';
import {
  ContentTypeNotSupportedError,
  ExtendedAgentCardNotConfiguredError,
  PushNotificationNotSupportedError,
  RequestMalformedError,
  TaskNotCancelableError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors';
import type { A2ARequestHandler } from '@a2a-js/sdk/server';
import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { Refusal, notFound } from '../../domain/errors';
import { getRun, type RunView } from '../../runs/get';
import { replySchema, replyToRun } from '../../runs/reply';
import { newRunSchema } from '../../runs/request';
import { startRun } from '../../runs/start';
import { steerRun } from '../../runs/steer';
import { awaitRun, isAtRest } from '../../runs/watch';
import { parseInput, toApiError } from '../errors';
import { ownCard } from './card';
import { taskOfRun } from './task';

/** Only messages written for the caller get through, in A2A's own errors. */
async function answering(
  caller: Caller,
  Conflict: new (message: string) => Error,
  work: () => Promise<RunView>,
): Promise<Task> {
  try {
    return taskOfRun(await work());
  } catch (error) {
    if (!(error instanceof Refusal)) {
      caller.platform.log.error({ err: error }, 'An A2A call failed');
      throw toApiError(error);
    }
    if (error.code === 'not_found') throw new TaskNotFoundError(error.message);
    throw error.code === 'conflict' ? new Conflict(error.message) : new RequestMalformedError(error.message);
  }
}

function runIdOf(taskId: string): string {
  if (!z.uuid().safeParse(taskId).success) throw notFound('run');
  return taskId;
}

/** Starts a run, or answers the question of the run that the message names. */
async function take(
  caller: Caller,
  { taskId, messageId, parts }: Message,
): Promise<{ id: string; answered?: string }> {
  const text = parts.flatMap(({ content }) => (content?.$case === 'text' ? content.value : [])).join('\n');
  const values: unknown = parts.find(({ content }) => content?.$case === 'data')?.content?.value;
  if (!taskId) {
    const asked = parseInput(newRunSchema, { request: text, input: values });
    return startRun(caller, asked, { idempotencyKey: messageId ? `a2a ${messageId}` : undefined });
  }
  const { id, questions } = await getRun(caller, runIdOf(taskId));
  const questionId = questions[0]?.id;
  await replyToRun(caller, parseInput(replySchema, { id, questionId, text, values }));
  return { id, answered: questionId };
}

function unsupported(): never {
  throw new UnsupportedOperationError();
}

function noPush(): never {
  throw new PushNotificationNotSupportedError();
}

/** A2A's calls, as a shell over runs. A blocking call returns once the run has ended or waits for a person. */
export function peerHandler(caller: Caller, hungUp: AbortSignal): A2ARequestHandler {
  return {
    getAgentCard: () => Promise.resolve(AgentCard.fromJSON(ownCard(caller.platform))),
    sendMessage({ message, configuration }) {
      if (!message) throw new RequestMalformedError('The call has no message.');
      if (message.parts.some(({ content }) => content?.$case !== 'text' && content?.$case !== 'data')) {
        throw new ContentTypeNotSupportedError('Send text and data parts only.');
      }
      return answering(caller, UnsupportedOperationError, async () => {
        const { id, answered } = await take(caller, message);
        if (configuration?.returnImmediately) return getRun(caller, id);
        return awaitRun(
          caller,
          id,
          hungUp,
          (run) => isAtRest(run) && run.questions.every((open) => open.id !== answered),
        );
      });
    },
    getTask: ({ id }) => answering(caller, RequestMalformedError, () => getRun(caller, runIdOf(id))),
    cancelTask: ({ id }) =>
      answering(caller, TaskNotCancelableError, async () => {
        await steerRun(caller, runIdOf(id), 'cancel');
        return awaitRun(caller, id, hungUp, (run) => isAtRest(run) && !run.mayCancel);
      }),
    getAuthenticatedExtendedAgentCard: () => Promise.reject(new ExtendedAgentCardNotConfiguredError()),
    sendMessageStream: unsupported,
    resubscribe: unsupported,
    listTasks: unsupported,
    createTaskPushNotificationConfig: noPush,
    getTaskPushNotificationConfig: noPush,
    listTaskPushNotificationConfigs: noPush,
    deleteTaskPushNotificationConfig: noPush,
  };
}
