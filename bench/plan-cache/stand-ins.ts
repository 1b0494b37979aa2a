import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { SCHEMAS_EXTENSION, SIGNALBOX_EXTENSION } from '../../server/a2a/extension';
import { responderCard } from '../support/responder-card';
import { SKILLS, type Request } from './traffic';

export const MODEL_LATENCY_MS = 200;
/** With this usage, every plan costs $0.006. */
export const PRICE = { input: 3, output: 15 };
const USAGE = { prompt_tokens: 1500, completion_tokens: 100, total_tokens: 1600 };

const CONTRACT = {
  mediaType: 'application/vnd.account+json',
  schema: {
    type: 'object',
    properties: { accountId: { type: 'string', pattern: '^ACC-\\d{5}$' } },
    required: ['accountId'],
  },
};

interface StandIns {
  origin: string;
  /** By account: the request, from which the model takes its plan, and the skills that were called. */
  known: Map<string, Request>;
  called: Map<string, string[]>;
  close(): void;
}

/** A planning model that is always right, at /v1, and one agent with every skill, at /card. */
export async function startStandIns(): Promise<StandIns> {
  const [known, called] = [new Map<string, Request>(), new Map<string, string[]>()];

  async function plan(body: string): Promise<object> {
    const { skills = [], accountId } = known.get(/ACC-\d{5}/.exec(body)?.[0] ?? '') ?? {};
    const inputs = [{ name: 'accountId', from: 'request', value: accountId }];
    const content = JSON.stringify({
      steps: skills.map((skill) => ({ id: skill, skill, instruction: skill, inputs })),
    });
    await setTimeout(MODEL_LATENCY_MS);
    return {
      choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }],
      usage: USAGE,
      data: [],
    };
  }

  function work(body: string): object {
    const { id, params } = JSON.parse(body);
    const accountId = /"accountId":"([^"]+)"/.exec(body)?.[1] ?? '';
    called.set(accountId, [
      ...(called.get(accountId) ?? []),
      params.message.metadata[SIGNALBOX_EXTENSION].skillId,
    ]);
    return {
      jsonrpc: '2.0',
      id,
      result: { message: { messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ text: 'Here.' }] } },
    };
  }

  const card = (): object => ({
    ...responderCard('accounts', origin),
    capabilities: { extensions: [{ uri: SCHEMAS_EXTENSION, params: { schemas: [CONTRACT] } }] },
    skills: SKILLS.map((skill) => ({ ...skill, tags: [], inputModes: [CONTRACT.mediaType] })),
  });
  const server = createServer((request, response) => {
    void text(request)
      .then((body) => (request.url?.startsWith('/v1') ? plan(body) : body ? work(body) : card()))
      .then((reply) => response.setHeader('content-type', 'application/json').end(JSON.stringify(reply)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, known, called, close: () => server.close().closeAllConnections() };
}
