import { randomUUID } from 'node:crypto';
import OpenAI from 'openai';
import { serve } from './loopback';
import { TEST_KEY } from './rest';

const USAGE = { prompt_tokens: 20, completion_tokens: 10, total_tokens: 30 };
/** With this price, `USAGE` costs 120 micros. */
const PRICE = { input: 1, output: 10 };

export function sendJson(response, body, status = 200) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export function sendEvent(response, data) {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(`data: ${JSON.stringify(data)}\n\n`);
}

export const chunkOf = (delta, finish_reason = null) => ({
  ...{ id: 'reply', object: 'chat.completion.chunk', created: 1, model: 'mock-2027' },
  choices: [{ index: 0, delta, finish_reason }],
});

/** Answers as an OpenAI server does. A stream carries three characters at a time. */
export function answer(response, body, { text = undefined, calls = [], usage = USAGE, finish = undefined }) {
  const finish_reason = finish ?? (calls.length > 0 ? 'tool_calls' : 'stop');
  const tool_calls = calls.map(([name, args], index) => ({
    ...{ id: `call_${index}`, type: 'function' },
    function: { name, arguments: JSON.stringify(args) },
  }));
  if (!body.stream) {
    const message = { role: 'assistant', content: text ?? null, ...(calls.length > 0 && { tool_calls }) };
    const head = { id: 'reply', object: 'chat.completion', created: 1, model: 'mock-2027', vendor_field: 7 };
    return sendJson(response, { ...head, choices: [{ index: 0, message, finish_reason }], usage });
  }
  const pieces = (whole = '') => whole.match(/.{1,3}/gsu) ?? [];
  sendEvent(response, chunkOf({ role: 'assistant' }));
  for (const content of pieces(text)) sendEvent(response, chunkOf({ content }));
  tool_calls.forEach((call, index) => {
    const send = (piece) => sendEvent(response, chunkOf({ tool_calls: [{ index, ...piece }] }));
    send({ ...call, function: { name: call.function.name, arguments: '' } });
    for (const piece of pieces(call.function.arguments)) send({ function: { arguments: piece } });
  });
  sendEvent(response, chunkOf({}, finish_reason));
  if (usage && body.stream_options?.include_usage)
    sendEvent(response, { ...chunkOf({}), choices: [], usage });
  response.end('data: [DONE]\n\n');
}

/**
 * An upstream with one priced model, until the test ends. `handler(body, response)` returns a text or the
 * last argument of `answer`; or it writes the response itself and returns nothing.
 */
export async function startModel(rest, handler, { price = PRICE, model = 'mock', ...settings } = {}) {
  const requests = [];
  const origin = await serve(async (request, response, text) => {
    if (request.method === 'GET') return sendJson(response, { data: [] });
    const body = JSON.parse(text);
    requests.push({ body, url: request.url, headers: request.headers });
    const reply = await handler(body, response);
    if (reply) answer(response, body, typeof reply === 'string' ? { text: reply } : reply);
  });
  const upstream = { name: randomUUID(), baseUrl: `${origin}/v1`, key: 'upstream-key', ...settings };
  const { id } = (await rest('POST', '/models/upstreams', upstream)).body;
  if (price) await rest('PATCH', `/models/upstreams/${id}`, { prices: [{ model, ...price }] });
  return { requests, target: { upstreamId: id, model } };
}

/** Saves a route to these models, and resolves with its key. */
export async function routeTo(rest, models, settings = {}) {
  const key = `route-${randomUUID()}`;
  const targets = models.map(({ target }) => target);
  const { status, body } = await rest('PUT', `/models/routes/${key}`, { targets, ...settings });
  if (status !== 200) throw new Error(body.message);
  return key;
}

export const openAi = (url, apiKey = TEST_KEY) => new OpenAI({ baseURL: `${url}/v1`, apiKey, maxRetries: 0 });

export const asking = (model, content = 'Hello', more = {}) => ({
  model,
  messages: [{ role: 'user', content }],
  ...more,
});

/** The gateway's events for one route, oldest first. */
export async function eventsOfRoute(db, route) {
  const rows = await db.event.findMany({ where: { type: { startsWith: 'model.' } }, orderBy: { id: 'asc' } });
  return rows.map(({ body }) => body).filter(({ data }) => data.route === route);
}

/** A client whose key belongs to a new team with a use case of its own, so that nothing else shares its budgets. */
export async function newTenant(box, useCase = {}) {
  const useCaseKey = `case-${randomUUID()}`;
  await box.admin.api.policy.saveUseCase.mutate({ key: useCaseKey, name: 'Tenant', ...useCase });
  const team = await box.platform.db.team.create({ data: { name: `Team ${randomUUID()}`, useCaseKey } });
  const { secret } = (
    await box.admin.rest('POST', '/keys', { name: 'Models', roles: ['owner'], teamId: team.id })
  ).body;
  return {
    ...{ team, useCaseKey, secret, client: openAi(box.url, secret) },
    setBudget: (limits) =>
      box.admin.api.budgets.save.mutate({ scope: 'team', targetId: team.id, period: 'month', ...limits }),
    budget: async () =>
      (await box.admin.api.budgets.list.query()).items.find(({ targetId }) => targetId === team.id),
  };
}
