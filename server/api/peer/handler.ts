import { randomUUID } from 'node:crypto';
import { AgentCard, Message, type StreamResponse, type Task } from '@a2a-js/sdk';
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
import { hasEnded } from '../../domain/run-status';
import { macOf } from '../../platform/crypto/mac';
import { latestInCase } from '../../runs/start/case-key';
import { isDelegate } from '../../runs/children';
import { followRun } from '../../runs/read/follow';
import { getRun, type RunView } from '../../runs/read/get';
import { replySchema, replyToRun } from '../../runs/steer/reply';
import { newRunSchema } from '../../runs/start/request';
import { startRun } from '../../runs/start/start';
import { steerRun } from '../../runs/steer/steer';
import { awaitRun } from '../../runs/read/watch';
import { parseInput, toApiError } from '../errors';
import { ownCard } from './card';
import { listTasks } from './list';
import { streamOf } from './stream';
import { contextOf, taskOfRun } from './task';

type ErrorClass = new (message: string) => Error;

/** Only messages written for the caller get through, in A2A's own errors. */
function errorFor(caller: Caller, Conflict: ErrorClass, error: unknown): Error {
  if (!(error instanceof Refusal)) {
    caller.platform.log.error({ err: error }, 'An A2A call failed');
    return toApiError(error);
  }
  if (error.code === 'not_found') return new TaskNotFoundError(error.message);
  return error.code === 'conflict' ? new Conflict(error.message) : new RequestMalformedError(error.message);
}

function answering(caller: Caller, Conflict: ErrorClass, work: () => Promise<RunView>): Promise<Task> {
  return Promise.resolve()
    .then(work)
    .then((run) => taskOfRun(caller, run))
    .catch((error: unknown) => Promise.reject(errorFor(caller, Conflict, error)));
}

function accepted(message: Message | undefined): Message {
  if (!message) throw new RequestMalformedError('The call has no message.');
  if (message.taskId && filesIn(message.parts).length > 0)
    throw new ContentTypeNotSupportedError('A reply takes text and data parts only.');
  return message;
}

/** Files or data with no words are no request yet. A2A lets an agent ask in a message, before there is a task. */
function askForWords({ taskId, contextId, parts }: Message): Message | null {
  if (taskId || parts.length === 0 || parts.some(({ content }) => !content || content.$case === 'text'))
    return null;
  return Message.fromJSON({
    messageId: randomUUID(),
    contextId: contextId || randomUUID(),
    role: 'ROLE_AGENT',
    parts: [
      {
        text: 'What should be done with this? Nothing was started. Send it again with a text part that says so.',
      },
    ],
  });
}

function filesIn(parts: Message['parts']): object[] {
  return parts.flatMap(({ content, filename, mediaType }): object[] => {
    const file = { name: filename || 'file', mediaType: mediaType || 'application/octet-stream' };
    if (content?.$case === 'raw') return [{ ...file, base64: Buffer.from(content.value).toString('base64') }];
    return content?.$case === 'url' ? [{ ...file, url: content.value }] : [];
  });
}

function runIdOf(taskId: string): string {
  if (!z.uuid().safeParse(taskId).success) throw notFound('run');
  return taskId;
}

/** Starts a run, or answers the question of the run that the message names. */
async function take(
  caller: Caller,
  { taskId, contextId, messageId, parts }: Message,
): Promise<{ id: string; answered?: string }> {
  const text = parts.flatMap(({ content }) => (content?.$case === 'text' ? content.value : [])).join('\n');
  const values: unknown = parts.find(({ content }) => content?.$case === 'data')?.content?.value;
  if (!taskId) {
    const files = filesIn(parts);
    // Clients reuse a message's id for other messages, so only the same id with the same content is a repeat.
    const whole = JSON.stringify([messageId, contextId, text, values, files]);
    const idempotencyKey = `a2a ${macOf(caller.platform.keys, 'a2a message', whole)}`;
    const follows =
      contextId && !isDelegate(caller) ? await latestInCase(caller, contextId, idempotencyKey) : undefined;
    const asked = parseInput(newRunSchema, {
      request: text,
      input: values,
      follows,
      caseKey: contextId || undefined,
      files: files.length > 0 ? files : undefined,
    });
    return startRun(caller, asked, { idempotencyKey: messageId ? idempotencyKey : undefined });
  }
  const run = await getRun(caller, runIdOf(taskId));
  const { id, questions } = run;
  if (contextId && contextId !== contextOf(run))
    throw new Refusal('invalid', 'The task belongs to another context.');
  const questionId = questions[0]?.id;
  await replyToRun(caller, parseInput(replySchema, { id, questionId, text, values }));
  return { id, answered: questionId };
}

function noPush(): never {
  throw new PushNotificationNotSupportedError();
}

/** A2A's calls, as a shell over runs. A blocking call returns once the run has ended or waits for a person. */
export function peerHandler(
  caller: Caller,
  identify: () => Promise<Caller>,
  hungUp: AbortSignal,
): A2ARequestHandler {
  async function* streaming(
    begin: () => Promise<{ id: string; answered?: string }>,
    subscribed = false,
  ): AsyncGenerator<StreamResponse> {
    try {
      const { id, answered } = await begin();
      yield* streamOf(caller, followRun(caller.platform, identify, id, hungUp), answered, subscribed);
    } catch (error) {
      throw errorFor(caller, UnsupportedOperationError, error);
    }
  }

  return {
    getAgentCard: () => Promise.resolve(AgentCard.fromJSON(ownCard(caller.platform))),
    async sendMessage({ message: given, configuration }) {
      const message = accepted(given);
      const question = askForWords(message);
      if (question) return question;
      return answering(caller, UnsupportedOperationError, async () => {
        const { id, answered } = await take(caller, message);
        if (configuration?.returnImmediately) return getRun(caller, id);
        return awaitRun(caller, id, hungUp, (run) => run.questions.every((open) => open.id !== answered));
      });
    },
    getTask: ({ id }) => answering(caller, RequestMalformedError, () => getRun(caller, runIdOf(id))),
    cancelTask: ({ id }) =>
      answering(caller, TaskNotCancelableError, async () => {
        await steerRun(caller, runIdOf(id), 'cancel');
        return awaitRun(caller, id, hungUp, (run) => !run.mayCancel);
      }),
    getAuthenticatedExtendedAgentCard: () => Promise.reject(new ExtendedAgentCardNotConfiguredError()),
    async *sendMessageStream({ message: given }) {
      const message = accepted(given);
      const question = askForWords(message);
      if (question) yield { payload: { $case: 'message', value: question } };
      else yield* streaming(() => take(caller, message));
    },
    resubscribe: ({ id }) =>
      streaming(async () => {
        const { status, questions } = await getRun(caller, runIdOf(id));
        if (hasEnded(status)) throw new Refusal('conflict', 'The task has ended. Get it instead.');
        return { id, answered: questions[0]?.id };
      }, true),
    listTasks: (query) =>
      listTasks(caller, query).catch((error: unknown) =>
        Promise.reject(errorFor(caller, RequestMalformedError, error)),
      ),
    createTaskPushNotificationConfig: noPush,
    getTaskPushNotificationConfig: noPush,
    listTaskPushNotificationConfigs: noPush,
    deleteTaskPushNotificationConfig: noPush,
  };
}
