import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { AgentCard, Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { jsonRpcHandler, restHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express from 'express';
import { SCHEMAS_EXTENSION, SIGNALBOX_EXTENSION } from '../a2a/extension';

/** Await `wait()` in a handler to hold a call. `reached` resolves once one is held. */
export function barrier() {
  let release, arrive;
  const released = new Promise((resolve) => (release = resolve));
  const reached = new Promise((resolve) => (arrive = resolve));
  return {
    reached,
    release,
    wait() {
      arrive();
      return released;
    },
  };
}

/** The card as it is published. Extensions appear only when a skill has a contract or claims. */
export function cardFor({ name, description, version, protocol, transport, skills, streaming, push }, url) {
  const schemas = [];
  const claims = {};
  const modesOf = (schema, id, side) => {
    if (!schema) return undefined;
    const mediaType = `application/vnd.test.${id}.${side}+json`;
    schemas.push({ mediaType, schema });
    return ['text/plain', mediaType];
  };
  const entries = skills.map(({ id, input, output, claims: claimed, ...wording }) => {
    if (claimed) claims[id] = claimed;
    const modes = { inputModes: modesOf(input, id, 'in'), outputModes: modesOf(output, id, 'out') };
    return { id, name: id, description: description, tags: [], ...wording, ...modes };
  });
  const extensions = [
    ...(schemas.length > 0 ? [{ uri: SCHEMAS_EXTENSION, params: { schemas } }] : []),
    ...(Object.keys(claims).length > 0 ? [{ uri: SIGNALBOX_EXTENSION, params: { skills: claims } }] : []),
  ];
  return {
    ...{
      name,
      description,
      version,
      skills: entries,
      capabilities: { extensions, streaming, pushNotifications: push },
    },
    ...{ defaultInputModes: ['text/plain'], defaultOutputModes: ['text/plain'] },
    ...(protocol === '1.0'
      ? { supportedInterfaces: [{ url, protocolBinding: transport, protocolVersion: '1.0' }] }
      : { url, preferredTransport: transport, protocolVersion: `${protocol}.0` }),
  };
}

const filePartOf = ({ name, mediaType, base64, url }) => ({ filename: name, mediaType, raw: base64, url });
const partsOf = ({ text, data, files = [] }) => [
  ...(text === undefined ? [] : [{ text }]),
  ...(data ? [{ data }] : []),
  ...files.map(filePartOf),
];

async function answerOf(get) {
  try {
    const answer = await get();
    return typeof answer === 'string' ? { text: answer } : (answer ?? { text: 'Done.' });
  } catch (error) {
    return { state: 'failed', text: error.message };
  }
}

function callOf({ userMessage, taskId, task, request, context }) {
  const { parts, messageId, metadata } = Message.toJSON(userMessage);
  const said = metadata?.[SIGNALBOX_EXTENSION] ?? {};
  return {
    messageId,
    taskId,
    continues: Boolean(task),
    skillId: said.skillId,
    metadata: said,
    text: parts.flatMap((part) => part.text ?? []).join('\n'),
    data: parts.find((part) => part.data)?.data ?? null,
    files: parts
      .filter((part) => part.raw ?? part.url)
      .map(({ filename, mediaType, raw, url }) => ({ name: filename, mediaType, base64: raw, url })),
    blocking: !request.configuration?.returnImmediately,
    push: request.configuration?.taskPushNotificationConfig,
    headers: context.state.get('headers'),
  };
}

function executorFor(agent) {
  const contexts = new Map();
  const update = (bus, taskId, status) =>
    bus.publish(
      AgentEvent.statusUpdate(
        TaskStatusUpdateEvent.fromJSON({ taskId, contextId: contexts.get(taskId), status }),
      ),
    );

  async function execute(request, bus) {
    const { taskId, contextId } = request;
    const call = callOf(request);
    agent.calls.push(call);
    const messageOf = (answer) => ({
      ...{ messageId: randomUUID(), contextId, role: 'ROLE_AGENT', parts: partsOf(answer) },
      metadata: answer.report && { [SIGNALBOX_EXTENSION]: answer.report },
    });
    const publishTask = (fields) =>
      bus.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, ...fields })));

    const answer = await answerOf(() => agent.handler(call));
    if (answer.state || answer.working || call.continues) contexts.set(taskId, contextId);
    if (answer.working) {
      const { working } = answer;
      const state = 'TASK_STATE_WORKING';
      publishTask({ status: { state } });
      const progress = (text) => update(bus, taskId, { state, message: messageOf({ text }) });
      const last = await answerOf(() => (typeof working === 'function' ? working(progress) : working));
      if (agent.cancels.includes(taskId)) return;
      const { status, artifacts } = endingOf(last, messageOf);
      for (const artifact of artifacts)
        bus.publish(
          AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact })),
        );
      update(bus, taskId, status);
    } else if (contexts.has(taskId)) publishTask(endingOf(answer, messageOf));
    else bus.publish(AgentEvent.message(Message.fromJSON(messageOf(answer))));
    bus.finished();
  }

  async function cancelTask(taskId, bus) {
    agent.cancels.push(taskId);
    update(bus, taskId, { state: 'TASK_STATE_CANCELED' });
    bus.finished();
  }
  return { execute, cancelTask };
}

function endingOf(answer, messageOf) {
  const state = `TASK_STATE_${(answer.state ?? 'completed').toUpperCase().replace('-', '_')}`;
  const message = messageOf(answer);
  if (state !== 'TASK_STATE_COMPLETED') return { status: { state, message }, artifacts: [] };
  return {
    status: { state },
    artifacts: [{ artifactId: 'answer', parts: message.parts, metadata: message.metadata }],
  };
}

/**
 * A real A2A agent on loopback, built on the official SDK.
 *
 * `skills` are `{id, name?, description?, tags?, examples?, input?, output?, claims?}`; `input` and `output`
 * are JSON Schemas. `handler(call)` returns, or resolves with:
 * - a string, or `{text?, data?, files?, report?}`, sent as a bare message;
 * - the same with a `state` (completed, input-required, auth-required, rejected, failed), sent as a task;
 * - `{working: promise}`, a task that is under way until the promise gives one of the above. In its place,
 *   a function is given `progress(text)`, which sends a status update.
 * A handler that throws gives a failed task. Nothing is answered until the handler returns.
 *
 * While it runs, `handler` and `card` can be replaced, `headers` are added to every response, and
 * `failCalls` or `failCard` answer with an HTTP status instead.
 */
export async function startAgent({
  name = 'Echo agent',
  description = 'Repeats what it is told.',
  version = '1.0.0',
  protocol = '1.0',
  transport = 'JSONRPC',
  skills = [{ id: 'echo' }],
  handler = (call) => call.text,
  cardPath = protocol === '0.2' ? '/.well-known/agent.json' : '/.well-known/agent-card.json',
  port = 0,
  streaming = false,
  push = false,
} = {}) {
  const app = express();
  const server = app.listen(port, '127.0.0.1');
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const url = `${origin}/a2a`;
  const card = cardFor({ name, description, version, protocol, transport, skills, streaming, push }, url);
  const agent = {
    ...{ origin, url, cardUrl: origin + cardPath, card, handler },
    /** The messages that reached the handler. */
    calls: [],
    /** The ids of the tasks that it was asked to cancel while they were under way. */
    cancels: [],
    /** Every HTTP request, probes included. */
    requests: [],
    headers: {},
    failCalls: null,
    failCard: null,
    async stop() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };

  const protocolVersion = protocol === '1.0' ? '1.0' : '0.3';
  const served = AgentCard.fromJSON({
    ...card,
    supportedInterfaces: [{ url, protocolBinding: transport, protocolVersion }],
  });
  const requestHandler = new DefaultRequestHandler(served, new InMemoryTaskStore(), executorFor(agent));
  const options = {
    requestHandler,
    userBuilder: UserBuilder.noAuthentication,
    legacyCompat: { enabled: protocol !== '1.0' },
  };
  app.use((request, response, next) => {
    agent.requests.push({ method: request.method, path: request.path, headers: request.headers });
    response.set(agent.headers);
    const failure = request.path === cardPath ? agent.failCard : agent.failCalls;
    if (failure) response.sendStatus(failure);
    else next();
  });
  app.get(cardPath, (_request, response) => void response.json(agent.card));
  app.use(
    '/a2a',
    express.json({ limit: '8mb' }),
    (transport === 'JSONRPC' ? jsonRpcHandler : restHandler)(options),
  );
  return agent;
}

/** Starts an agent and registers it as free, tier 1 and idempotent, unless `settings` say otherwise. */
export async function registerTestAgent(rest, options = {}, settings = {}) {
  const agent = await startAgent(options);
  const registration = { cardUrl: agent.cardUrl, riskTier: 1, idempotent: true, costUsd: 0, ...settings };
  const { status, body } = await rest('POST', '/agents', registration);
  if (status >= 300) throw new Error(`Registration failed: ${body.message}`);
  return Object.assign(agent, { id: body.id, versionId: body.versionId });
}
