import { createHash } from 'node:crypto';
import { Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import { AgentEvent, type AgentExecutor, type ExecutionEventBus } from '@a2a-js/sdk/server';
import { LRUCache } from 'lru-cache';
import type { Agent } from './agent';
import type { Meter } from './meter';
import { perform, readMessage, type Asked, type Ending } from './perform';

export const REMEMBERED = 1000;

interface Options {
  repeats: 'answer' | 'run';
  onError: (error: unknown) => void;
}

/** The arguments count too, so that knowing a call's id is not enough to read its result. */
function keyOf({ skillId, args, call }: Asked): string {
  return createHash('sha256')
    .update(JSON.stringify([call.id, skillId, args, call.text]))
    .digest('base64');
}

function publish(bus: ExecutionEventBus, ids: { taskId: string; contextId: string }, ending: Ending): void {
  if (ending.state === 'COMPLETED')
    bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ ...ids, ...ending })));
  const message =
    'why' in ending
      ? { messageId: `${ids.taskId}-why`, role: 'ROLE_AGENT', parts: [{ text: ending.why }] }
      : undefined;
  const status = { state: `TASK_STATE_${ending.state}`, message };
  bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ ...ids, status })));
  bus.finished();
}

export function executorOf(agent: Agent, meter: Meter, { repeats, onError }: Options): AgentExecutor {
  const endings = new LRUCache<string, Promise<Ending>>({ max: REMEMBERED });
  const questions = new LRUCache<string, Omit<Asked, 'call'>>({ max: REMEMBERED });
  const running = new Map<string, AbortController>();

  /** A repeat waits for the first, and gets its ending. What did not get done may be tried again. */
  async function once(asked: Asked, signal: AbortSignal): Promise<Ending> {
    const key = keyOf(asked);
    const known = repeats === 'answer' && endings.get(key);
    if (known) return known;
    const done = meter.begin();
    const work = perform(agent, asked, signal, onError);
    if (repeats === 'answer') endings.set(key, work);
    const ending = await work;
    done(ending.state === 'FAILED');
    if (ending.state === 'FAILED' || ending.state === 'CANCELED') endings.delete(key);
    return ending;
  }

  return {
    async execute({ taskId, contextId, userMessage }, bus) {
      const status = { state: 'TASK_STATE_WORKING' };
      bus.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status })));
      const asked = readMessage(userMessage, questions.get(taskId));
      const controller = new AbortController();
      running.set(taskId, controller);
      const ending = await once(asked, controller.signal);
      running.delete(taskId);
      if (ending.state === 'INPUT_REQUIRED')
        questions.set(taskId, { skillId: asked.skillId, args: asked.args });
      publish(bus, { taskId, contextId }, ending);
    },
    // Only the skill knows whether it stopped in time, so a task under way ends as the skill does.
    async cancelTask(taskId, bus) {
      const controller = running.get(taskId);
      if (controller) controller.abort();
      else publish(bus, { taskId, contextId: '' }, { state: 'CANCELED', why: 'The task was cancelled.' });
    },
  };
}
