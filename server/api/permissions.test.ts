import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { TOKEN_PATH } from '../calls/identity/exchange';
import { JWKS_PATH } from '../calls/identity/keys';
import { PUSH_PATH } from '../calls/push';
import { requestOf } from '../client/request';
import { CONFIG_SCHEMA_PATH } from '../domain/config-terms';
import { SSO_LOGOUT_PATH } from '../domain/sso';
import { useDesks } from '../testing/reviews';
import { sampleOf } from '../testing/sample';
import { useSignalbox } from '../testing/signalbox';
import { DOWNLOADS } from './downloads';
import { apiEndpoints } from './endpoints';
import { OWN_TOOLS } from './mcp/own-tools';
import { appRouter } from './router';
import { RUN_EVENTS } from './run-events';
import { UPLOAD_PATH } from './upload';

// Every procedure and download is found by walking the router, so a new one cannot be forgotten.

const PUBLIC = ['access.readLink', 'access.redeemLink', 'access.requestReset', 'access.setup'];

/** All that the weakest role may call. Anything else must be forbidden to it. */
const OPEN_TO_REQUESTERS = Object.entries({
  access: ['me', 'changePassword', 'teams', 'keys', 'createKey', 'revokeKey', 'sessions', 'endSession'],
  policy: ['useCases', 'useCaseNames'],
  discovery: ['search', 'status', 'examples', 'reputation'],
  agents: ['list', 'get', 'history', 'similar'],
  runs: [
    'start',
    'preview',
    'list',
    'get',
    'explain',
    'memory',
    'reply',
    'cancel',
    'pause',
    'resume',
    'rerun',
    'markWrong',
    'tail',
  ],
  workflows: ['list'],
  memory: ['list', 'correct', 'delete', 'deleteSubject'],
  reviews: ['reply'],
  evidence: ['progress'],
  restore: ['dispatch'],
  notices: ['list', 'markRead', 'preferences', 'savePreferences'],
  insights: ['catalog', 'agentUsage'],
})
  .flatMap(([router, names]) => names.map((name) => `${router}.${name}`))
  .concat(
    '/runs/{id}/files/{index}',
    '/runs/{id}/evidence',
    '/evidence/key',
    '/evidence/verifier',
    RUN_EVENTS.path,
  );

/** Inputs that a schema alone does not describe. */
const INPUTS = {
  'access.createPerson': { email: 'someone@example.com' },
  'access.invite': { email: 'someone@example.com' },
  'access.requestReset': { email: 'someone@example.com' },
  'releases.startCanary': { share: 0.1 },
  'releases.saveThresholds': { falseAlarmRate: 0.05 },
  'evidence.erase': { subject: 'someone' },
  'memory.deleteSubject': { handle: '0'.repeat(43) },
  '/memory/export': { handle: '0'.repeat(43) },
  '/costs/export': { by: 'team' },
  '/operations/export': { table: 'agents' },
  '/adoption/export': { table: 'agents' },
  '/oversight/export': { table: 'reviewers' },
};

const box = useSignalbox();
const newDesk = useDesks(box);
const SECRET = 'marmalade';

/** A team with a private agent, a run that waits for review, and a key. */
async function teamWithSecrets() {
  const desk = await newDesk();
  await desk.saveQueue({ teamIds: [desk.teamId] });
  const agentId = desk.agent.id;
  await box.platform.db.agent.update({
    where: { id: agentId },
    data: { teamId: desk.teamId, permittedTeamIds: [desk.teamId], description: SECRET },
  });
  const { runId, id: reviewId } = await desk.refund({ text: `Refund the ${SECRET}` });
  const { id: keyId } = await desk.requester.api.access.createKey.mutate({
    name: SECRET,
    roles: ['requester'],
  });
  return { runId, reviewId, agentId, versionId: desk.agent.versionId, keyId, personId: desk.requester.id };
}

const SAMPLES = new Map();
function inputOf(name, id) {
  const [input] = appRouter._def.procedures[name]._def.inputs;
  if (!SAMPLES.has(name))
    SAMPLES.set(name, input && z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' }));
  const sample = SAMPLES.get(name) && sampleOf(SAMPLES.get(name), id);
  return sample && { ...sample, ...INPUTS[name] };
}

const post = (path, headers, body) =>
  fetch(box.url + path, {
    method: 'POST',
    headers: {
      ...headers,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: JSON.stringify(body),
  });
const rpc = (path, headers, method, params) => post(path, headers, { jsonrpc: '2.0', id: 1, method, params });

/** A procedure's REST route. It goes by the procedure's name, as both must answer alike. */
const REST_CALLS = Object.entries(appRouter._def.procedures).flatMap(([name, { _def }]) => {
  const { method, path } = _def.meta?.openapi ?? {};
  if (!path) return [];
  function send(headers, id) {
    const { path: filled, ...request } = requestOf(`${method} ${path}`, inputOf(name, id) ?? {});
    const json = { ...headers, 'content-type': 'application/json' };
    return fetch(`${box.url}/api/v1${filled}`, { ...request, headers: json });
  }
  return { name, send };
});

const reply = (id) => ({
  message: { messageId: randomUUID(), role: 'ROLE_USER', taskId: id, parts: [{ text: 'Yes' }] },
});
const A2A_CALLS = Object.entries({
  ...{ SendMessage: reply, SendStreamingMessage: reply, ListTasks: () => ({}) },
  ...Object.fromEntries(['GetTask', 'CancelTask', 'SubscribeToTask'].map((name) => [name, (id) => ({ id })])),
}).map(([name, paramsOf]) => ({
  name,
  send: (headers, id) => rpc('/api/a2a', { ...headers, 'a2a-version': '1.0' }, name, paramsOf(id)),
}));

const legacyReply = (id) => ({
  message: {
    kind: 'message',
    messageId: randomUUID(),
    role: 'user',
    taskId: id,
    parts: [{ kind: 'text', text: 'Yes' }],
  },
});
A2A_CALLS.push(
  ...['message/send', 'message/stream', 'tasks/get', 'tasks/cancel', 'tasks/resubscribe'].map((name) => ({
    name,
    send: (headers, id) =>
      rpc('/api/a2a', headers, name, name.startsWith('message') ? legacyReply(id) : { id }),
  })),
);

const MCP_CALLS = OWN_TOOLS.map(({ name, input }) => ({
  name,
  send(headers, id) {
    const args = {
      ...sampleOf(z.toJSONSchema(input, { io: 'input' }), id),
      ...(name.endsWith('start_run') && { follows: id }),
    };
    return rpc('/mcp', headers, 'tools/call', { name, arguments: args });
  },
}));

MCP_CALLS.push({ name: 'tools/list', send: (headers) => rpc('/mcp', headers, 'tools/list', {}) });

const GATEWAY_CALLS = [
  { name: '/v1/models', send: (headers) => fetch(`${box.url}/v1/models`, { headers }) },
  ...['/v1/chat/completions', '/v1/embeddings'].map((name) => ({
    name,
    send: (headers) =>
      post(name, headers, { model: 'any', input: 'Hi', messages: [{ role: 'user', content: 'Hi' }] }),
  })),
];

const CALLS = [
  ...Object.entries(appRouter._def.procedures).map(([name, { _def }]) => ({
    name,
    async send(headers, id) {
      const input = JSON.stringify(inputOf(name, id));
      const url = `${box.url}/api/trpc/${name}`;
      if (_def.type === 'query')
        return fetch(input ? `${url}?input=${encodeURIComponent(input)}` : url, { headers });
      return fetch(url, {
        method: 'POST',
        headers: { ...headers, 'content-type': 'application/json' },
        body: input,
      });
    },
  })),
  {
    name: UPLOAD_PATH,
    send(headers) {
      const body = new FormData();
      body.set('file', new Blob(['# A note']), 'note.md');
      return fetch(`${box.url}/api/v1${UPLOAD_PATH}`, { method: 'POST', headers, body });
    },
  },
  { name: '/metrics', send: (headers) => fetch(`${box.url}/metrics`, { headers }) },
  ...[...DOWNLOADS, RUN_EVENTS].map(({ path }) => ({
    name: path,
    send(headers, id) {
      const query = new URLSearchParams(INPUTS[path]);
      return fetch(
        `${box.url}/api/v1${path
          .replace('{id}', id)
          .replace('{name}', 'roles')
          .replace(/\{\w+\}/g, '0')}?${query}`,
        {
          headers,
        },
      );
    },
  })),
];

function walk(headers, id = randomUUID(), calls = CALLS) {
  return Promise.all(
    calls.map(async ({ name, send }) => {
      const response = await send(headers, id);
      return { name, status: response.status, text: await response.text() };
    }),
  );
}

test('nothing answers a caller who is not signed in', async () => {
  const answered = (await walk({})).filter(({ status }) => status !== 401);
  expect(answered.map(({ name }) => name).sort()).toEqual(PUBLIC);
  expect((await fetch(`${box.url}/api/live`)).status).toBe(401);
  const others = await walk({}, randomUUID(), [...REST_CALLS, ...A2A_CALLS, ...MCP_CALLS, ...GATEWAY_CALLS]);
  expect(others.filter(({ name, status }) => status !== 401 && !PUBLIC.includes(name))).toEqual([]);
});

test('a requester is forbidden all but a known list', async () => {
  const { headers } = await box.person(['requester']);
  const open = (await walk(headers)).filter(({ status }) => status !== 403);
  expect(open.filter(({ status }) => status >= 500)).toEqual([]);
  expect(open.map(({ name }) => name).sort()).toEqual([...PUBLIC, ...OPEN_TO_REQUESTERS].sort());
  const overRest = await walk(headers, randomUUID(), REST_CALLS);
  const isOpen = (name) => open.some((call) => call.name === name);
  expect(overRest.filter(({ name, status }) => status >= 500 || (status !== 403) !== isOpen(name))).toEqual(
    [],
  );
});

test('a requester’s key gets nothing from the gateway, and no run of another’s from A2A or MCP', async () => {
  const desk = await newDesk();
  const { runId } = await desk.refund({ text: `Refund the ${SECRET}` });
  const { secret } = await (await desk.person('requester')).api.access.createKey.mutate({ name: 'Weakest' });
  const headers = { authorization: `Bearer ${secret}` };
  expect((await walk(headers, runId, GATEWAY_CALLS)).filter(({ status }) => status !== 403)).toEqual([]);
  const replies = await walk(headers, runId, [...A2A_CALLS, ...MCP_CALLS]);
  const answered = replies.filter(({ text }) => !/"error"|"isError":true/.test(text));
  expect(answered.map(({ name }) => name)).toEqual(['ListTasks', 'signalbox.search_agents', 'tools/list']);
  expect(answered.filter(({ text }) => text.includes(runId))).toEqual([]);
  // The same calls do reach the run for an admin, so the refusals are not of malformed requests.
  const reads = [...A2A_CALLS, ...MCP_CALLS].filter(({ name }) => /get/i.test(name));
  const read = await walk(box.admin.headers, runId, reads);
  expect(read.map(({ text }) => text.includes(runId) && text.includes('"result"'))).toEqual([
    true,
    true,
    true,
  ]);
});

test('no page elsewhere can make an admin’s browser write, by any door', async () => {
  const { headers } = await box.person(['admin']);
  const writes = [...CALLS, ...REST_CALLS].filter(
    ({ name }) =>
      name === UPLOAD_PATH ||
      (appRouter._def.procedures[name]?._def.type === 'mutation' && !PUBLIC.includes(name)),
  );
  const forged = { ...headers, origin: 'https://wiki.example', 'sec-fetch-site': 'same-site' };
  const replies = await walk(forged, randomUUID(), [...writes, ...A2A_CALLS]);
  expect(replies.filter(({ status, text }) => status !== 403 || !text.includes('another site'))).toEqual([]);
  const cookieless = await walk(headers, randomUUID(), [...MCP_CALLS, ...GATEWAY_CALLS]);
  expect(cookieless.filter(({ status }) => status !== 401)).toEqual([]);
});

test('each route outside the router is walked, or is known to need no caller', () => {
  const pathsOf = ({ stack }) =>
    stack.flatMap(({ route, handle }) => route?.path ?? (handle.stack ? pathsOf(handle) : []));
  const walked = [
    '/api/live',
    '/api/a2a',
    ...CALLS.map(({ name }) => `/api/v1${name.replace(/\{(\w+)\}/g, ':$1')}`),
  ];
  expect(
    pathsOf(apiEndpoints(box.platform))
      .filter((path) => !walked.includes(path))
      .sort(),
  ).toEqual(
    [
      // Each of these checks a token of its own.
      ...[`${PUSH_PATH}/:key`, SSO_LOGOUT_PATH, TOKEN_PATH],
      // These describe the product, and hold nothing of anyone's.
      ...[
        JWKS_PATH,
        CONFIG_SCHEMA_PATH,
        '/.well-known/agent-card.json',
        '/api/a2a/1.0/.well-known/agent-card.json',
      ],
      ...['/openapi.json', '/reference', '/reference.css', '/reference.js'],
    ].sort(),
  );
});

test('a key that only registers agents gets nothing from A2A, MCP or the gateway', async () => {
  const { secret } = (await box.admin.rest('POST', '/agents/registration-keys', { name: 'Announcer' })).body;
  const headers = { authorization: `Bearer ${secret}` };
  const refused = await walk(headers, randomUUID(), [...MCP_CALLS, ...GATEWAY_CALLS]);
  expect(refused.filter(({ status }) => status !== 403)).toEqual([]);
  const overA2a = await walk(headers, randomUUID(), A2A_CALLS);
  expect(overA2a.filter(({ text }) => !text.includes('"error"') || text.includes('"result"'))).toEqual([]);
});

test('another team can neither see nor change a team’s run, review, agent or key', async () => {
  const { db } = box.platform;
  const victim = await teamWithSecrets();
  const { id: teamId } = await db.team.create({ data: { name: 'Outsiders' } });
  const outsider = await box.person(['owner', 'lead', 'reviewer'], { teamId });
  const key = await outsider.api.access.createKey.mutate({ name: 'Outside', roles: ['owner', 'lead'] });
  const withKey = { authorization: `Bearer ${key.secret}` };
  const ids = Object.values(victim);
  const traces = () =>
    db.event.count({
      where: { OR: [{ runId: victim.runId }, ...ids.map((id) => ({ stream: { endsWith: id } }))] },
    });
  const before = await traces();
  for (const id of ids) {
    const told = [SECRET, ...ids.filter((other) => other !== id && other !== victim.personId)];
    const replies = [
      ...(await walk(outsider.headers, id)),
      ...(await walk(withKey, id, [...A2A_CALLS, ...MCP_CALLS, GATEWAY_CALLS[0]])),
      // The procedures are the same, so one id shows that their routes lose nothing of the caller.
      ...(id === victim.runId ? await walk(outsider.headers, id, REST_CALLS) : []),
    ];
    expect(
      replies.filter(({ status, text }) => status >= 500 || told.some((secret) => text.includes(secret))),
    ).toEqual([]);
  }
  expect(await traces()).toBe(before);
});
