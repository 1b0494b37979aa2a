import type { RequestListener } from 'node:http';
import { AGENT_CARD_PATH, type Task } from '@a2a-js/sdk';
import { DefaultRequestHandler, type TaskStore } from '@a2a-js/sdk/server';
import { UserBuilder, agentCardHandler, jsonRpcHandler } from '@a2a-js/sdk/server/express';
import express from 'express';
import { LRUCache } from 'lru-cache';
import { sameSecret } from '../platform/crypto/mac';
import type { Agent } from './agent';
import { cardOf } from './card';
import { REMEMBERED, executorOf } from './executor';
import { createMeter, type Meter } from './meter';

const MAX_BODY = '4mb';

export interface HandlerOptions {
  /** Where callers reach the agent. It goes on the card. */
  url: string;
  /** When set, every call must bring it as a bearer token. The card stays public. */
  token?: string;
  /** By default a message that comes again gets its first answer. With `run`, the skill runs again. */
  repeats?: 'answer' | 'run';
  /** Told of what a skill throws, and of trouble in reaching Signalbox. By default `console.error`. */
  onError?: (error: unknown) => void;
}

/** The SDK's own store keeps every task for ever, with its messages, which hold the calls' tokens. */
function recentTasks(): TaskStore {
  const tasks = new LRUCache<string, Task>({ max: REMEMBERED });
  return {
    save: async (task) => void tasks.set(task.id, structuredClone({ ...task, history: [] })),
    load: async (id) => structuredClone(tasks.get(id)),
    // Callers are not told apart, so a list would show each the others' results.
    list: async () => ({ tasks: [], nextPageToken: '', pageSize: 0, totalSize: 0 }),
  };
}

/** The card and the A2A endpoint, for a server of your own: `createServer(handler)` or `app.use(path, handler)`. */
export function agentHandler(
  agent: Agent,
  { url, token, repeats = 'answer', onError = console.error }: HandlerOptions,
  meter: Meter = createMeter(),
): RequestListener {
  if (token === '') throw new Error('The agent’s token is empty.');
  const requestHandler = new DefaultRequestHandler(
    cardOf(agent, url, token !== undefined),
    recentTasks(),
    executorOf(agent, meter, { repeats, onError }),
  );
  return express()
    .disable('x-powered-by')
    .set('env', 'production')
    .use(`/${AGENT_CARD_PATH}`, agentCardHandler({ agentCardProvider: requestHandler }))
    .use((request, response, next) => {
      if (!token || sameSecret(request.get('authorization') ?? '', `Bearer ${token}`)) return next();
      response.set('www-authenticate', 'Bearer').sendStatus(401);
    })
    .use(express.json({ limit: MAX_BODY }))
    .use(jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
}
