import { setTimeout as sleep } from 'node:timers/promises';
import { Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent, type Message } from '@a2a-js/sdk';
import { AgentEvent, type AgentExecutor } from '@a2a-js/sdk/server';
import { DateTime } from 'luxon';
import { z } from 'zod';
import { SIGNALBOX_EXTENSION } from '../../../server/a2a/extension';
import { Declined, Unclear, type ExampleAgent } from '../agents/agent';
import type { Ledger } from '../agents/ledger';
import { recordsOn } from '../data/records';
import { TIMEOUT_MS, mediaTypeOf } from './card';

export const CONDITIONS = ['healthy', 'slow', 'throttled', 'broken'] as const;

/** One running copy of an agent. */
export interface Instance {
  key: string;
  agent: ExampleAgent;
  url: string;
  cardUrl: string;
  condition: (typeof CONDITIONS)[number];
  /** Messages received since the demo started. */
  calls: number;
}

const addressSchema = z.object({ skillId: z.string() });
const grantSchema = z.object({ token: z.string(), toolsUrl: z.string() });

/** Does the work that a message asks for, and returns the artifact in the protocol's JSON form. */
async function perform({ skills }: ExampleAgent, message: Message, ledger: Ledger): Promise<object> {
  const skillId = addressSchema.safeParse(message.metadata?.[SIGNALBOX_EXTENSION]).data?.skillId;
  const skill = skillId ? skills.find(({ id }) => id === skillId) : skills[0];
  if (!skill) throw new Declined('This agent has no such skill.');
  const contents = message.parts.map((part) => part.content);
  const input = skill.input.safeParse(contents.find((content) => content?.$case === 'data')?.value ?? {});
  if (!input.success) throw new Declined(z.prettifyError(input.error));

  const { text, data, ...report } = await skill.answer(input.data, {
    grant: grantSchema.safeParse(message.metadata?.[SIGNALBOX_EXTENSION]).data,
    text: contents.flatMap((content) => (content?.$case === 'text' ? content.value : [])).join('\n'),
    records: recordsOn(DateTime.utc()),
    ledger,
  });
  return {
    artifactId: 'answer',
    parts: [{ text }, { data, mediaType: mediaTypeOf(skill, 'output') }],
    metadata: { [SIGNALBOX_EXTENSION]: { ...report, costUsd: skill.priceUsd } },
  };
}

export function executorOf(instance: Instance, ledger: Ledger): AgentExecutor {
  const { agent } = instance;
  return {
    async execute({ taskId, contextId, userMessage }, bus) {
      function end(state: string, text?: string): void {
        const message = text && { messageId: `${taskId}-why`, role: 'ROLE_AGENT', parts: [{ text }] };
        const status = { state: `TASK_STATE_${state}`, message };
        bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status })));
        bus.finished();
      }

      instance.calls += 1;
      bus.publish(
        AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_WORKING' } })),
      );
      await sleep(instance.condition === 'slow' ? 2 * TIMEOUT_MS : agent.latencyMs * (0.5 + Math.random()));
      if (Math.random() < (agent.failureRate ?? 0)) return end('FAILED', 'The index is being rebuilt.');
      try {
        const artifact = await perform(agent, userMessage, ledger);
        bus.publish(
          AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact })),
        );
        end('COMPLETED');
      } catch (error) {
        if (error instanceof Unclear) end('INPUT_REQUIRED', error.message);
        else if (error instanceof Declined) end('REJECTED', error.message);
        else throw error;
      }
    },
    cancelTask: () => Promise.reject(new Error('A task that has begun cannot be cancelled.')),
  };
}
