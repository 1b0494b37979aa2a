import { createHmac } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { createRemoteJWKSet, decodeProtectedHeader, jwtVerify } from 'jose';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createClient } from '../client/client';
import { addSigningKey, readKeyFile, replaceKeyFile } from '../platform/crypto/keys';
import { barrier } from '../testing/agents';
import { serve } from '../testing/loopback';
import { spawnSignalbox } from '../testing/process';
import { TEST_KEY } from '../testing/rest';
import { useSignalbox } from '../testing/signalbox';
import { Declined, Unclear, serveAgent, skill, z } from './index';

// An engineer's first afternoon: an agent from the kit, and the client, webhooks and commands around it.

const box = useSignalbox();
let client, signalbox;
beforeAll(async () => {
  client = createClient({ url: box.url, key: TEST_KEY });
  const { secret } = await client.call('POST /agents/registration-keys', { name: 'Kit' });
  signalbox = { url: box.url, key: secret };
});

const agentOf = (id, run) => ({
  name: id,
  description: 'Gives the forecast for a city.',
  skills: [
    skill({
      ...{
        id,
        run,
        description: 'Gives the forecast for a city.',
        riskTier: 1,
        idempotent: true,
        costUsd: 0.002,
      },
      input: z.object({ city: z.string() }),
      output: z.object({ sky: z.string() }),
    }),
  ],
});
const sunny = ({ city }) => ({ text: `Sunny in ${city}`, data: { sky: 'clear' } });

async function served(agent, options = {}) {
  const one = await serveAgent(agent, options);
  onTestFinished(() => one.close());
  return one;
}

/** Announced by itself, and then classified by an admin. */
async function inService(key, run, options = {}) {
  const agent = await served(agentOf(key, run), { signalbox, ...options });
  const { id } = agent.registration();
  const [{ skills }] = (await client.call('GET /agents', { name: key })).items;
  const terms = { id, capabilityId: skills[0].id, riskTier: 1, idempotent: true };
  await client.call('PATCH /agents/{id}/skills/{capabilityId}', terms);
  return { ...agent, id };
}

const start = (capability, city = 'Oslo') =>
  client.call('POST /runs', {
    request: 'Forecast',
    input: { city },
    plan: { steps: [{ id: 'a', capability }] },
  });

async function rpc(url, method, params, headers = {}) {
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'a2a-version': '1.0', ...headers },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
  });
  return response.ok ? (await response.json()).result : response.status;
}
const message = (messageId, data) => ({ message: { messageId, role: 'ROLE_USER', parts: [{ data }] } });

describe('the kit', () => {
  test('an agent registers itself, asks a question, reports its cost, beats and leaves', async () => {
    const run = ({ city }, { text }) => {
      if (text !== 'Norway') throw new Unclear('Which country?');
      return { ...sunny({ city }), costUsd: 0.001 };
    };
    const agent = await inService('beating', run, { heartbeatMs: 50 });
    const { id } = await start('beating');
    expect((await box.settled(id)).questions).toMatchObject([{ text: 'Which country?' }]);
    await client.call('POST /runs/{id}/reply', { id, text: 'Norway' });
    expect(await box.settled(id, { status: /completed/ })).toMatchObject({ answer: 'Sunny in Oslo' });
    expect(
      (await box.platform.db.call.findMany({ where: { runId: id } })).map((call) => Number(call.costMicros)),
    ).toContain(1000);

    const instances = () => box.platform.db.instance.findMany({ where: { version: { agentId: agent.id } } });
    await expect.poll(async () => (await instances())[0].vitalsAt).toBeInstanceOf(Date);
    const second = await serveAgent(agentOf('beating', run), { signalbox });
    expect(await instances()).toHaveLength(2);
    await second.close();
    expect(await instances()).toHaveLength(1);
  });

  test('a wrong key stops it from starting, and an absent Signalbox does not', async () => {
    const agent = agentOf('lonely', sunny);
    await expect(serveAgent(agent, { signalbox: { ...signalbox, key: 'wrong' } })).rejects.toThrow(
      /key is unknown/,
    );
    const down = await serve((request, response) => response.writeHead(503).end());
    const errors = [];
    const lonely = await served(agent, {
      signalbox: { url: down, key: 'k' },
      onError: (e) => errors.push(e),
    });
    expect([lonely.registration(), errors.length]).toEqual([null, 1]);
  });

  test('a repeated message runs once, unless it failed; and an error’s text stays inside', async () => {
    const [held, cities, errors] = [barrier(), [], []];
    const run = async ({ city }) => {
      cities.push(city);
      if (city === 'Atlantis') throw new Declined('No such city.');
      if (city === 'Broken') return { data: { sky: 7 } };
      await held.wait();
      return sunny({ city });
    };
    const { url } = await served(agentOf('once', run), { token: 'secret', onError: (e) => errors.push(e) });
    const send = async (id, data) =>
      (await rpc(url, 'SendMessage', message(id, data), { authorization: 'Bearer secret' })).task;
    expect(await rpc(url, 'SendMessage', message('0', { city: 'Oslo' }))).toBe(401);

    const both = Promise.all([send('1', { city: 'Oslo' }), send('1', { city: 'Oslo' })]);
    await held.reached.then(held.release);
    for (const task of [...(await both), await send('1', { city: 'Oslo' })])
      expect(task.artifacts[0].parts[0].text).toBe('Sunny in Oslo');
    expect((await send('2', { city: 5 })).status.state).toBe('TASK_STATE_REJECTED');
    expect((await send('3', { city: 'Atlantis' })).status.message.parts).toEqual([{ text: 'No such city.' }]);
    await send('4', { city: 'Broken' });
    expect((await send('4', { city: 'Broken' })).status.message.parts[0].text).toMatch(/^The agent failed/);
    expect([cities, errors.length]).toEqual([['Oslo', 'Atlantis', 'Broken', 'Broken'], 2]);
  });

  test('a cancel reaches the skill', async () => {
    const run = (_, { signal }) => new Promise((_, reject) => (signal.onabort = reject));
    const { url } = await served(agentOf('cancel', run));
    const configuration = { returnImmediately: true };
    const { task } = await rpc(url, 'SendMessage', { ...message('1', { city: 'Oslo' }), configuration });
    expect((await rpc(url, 'CancelTask', { id: task.id })).status.state).toBe('TASK_STATE_CANCELED');
  });
});

test('an identity token is verifiable, and is exchanged only for less, while its call lasts', async () => {
  const held = barrier();
  let token;
  const agent = await inService('identity', async (input, { identityToken }) => {
    if ((token = identityToken)) await held.wait();
    return sunny(input);
  });
  await box.settled((await start('identity')).id);
  expect(token).toBeUndefined();

  const audience = 'https://orders.example.com';
  const terms = { identityToken: true, tokenAudiences: [audience] };
  const owner = await box.person(['owner']);
  expect((await owner.rest('PUT', `/agents/${agent.id}/identity`, terms)).status).toBe(403);
  await client.call('PUT /agents/{id}/identity', { id: agent.id, ...terms });
  const { id } = await start('identity');
  await held.reached;

  const keys = () => createRemoteJWKSet(new URL('/.well-known/jwks.json', box.url));
  const claimsOf = async (jwt, aud) =>
    (await jwtVerify(jwt, keys(), { issuer: box.url, audience: aud })).payload;
  const expected = { sub: box.admin.id, act: { sub: agent.id }, run_id: id, scope: 'tier:1' };
  expect(await claimsOf(token, agent.url)).toMatchObject(expected);
  expect((await box.admin.rest('GET', '/me', undefined, { authorization: `Bearer ${token}` })).status).toBe(
    401,
  );

  const exchange = async (more = {}) => {
    const body = new URLSearchParams({
      grant_type: 'urn:ietf:params:oauth:grant-type:token-exchange',
      subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
      ...{ subject_token: token, audience, ...more },
    });
    return (await fetch(`${box.url}/oauth/token`, { method: 'POST', body })).json();
  };
  await addSigningKey(box.platform.config.keyFile);
  const { access_token } = await exchange();
  expect(await claimsOf(access_token, audience)).toMatchObject(expected);
  expect(decodeProtectedHeader(access_token).kid).not.toBe(decodeProtectedHeader(token).kid);
  for (const [more, error] of [
    [{ audience: 'https://payroll.example.com' }, 'invalid_target'],
    [{ scope: 'tier:1 tier:3' }, 'invalid_scope'],
    [{ subject_token: access_token }, 'invalid_request'],
    [{ subject_token: `${token.slice(0, -8)}AAAAAAAA` }, 'invalid_request'],
    [{ grant_type: 'password' }, 'unsupported_grant_type'],
  ])
    expect((await exchange(more)).error).toBe(error);
  expect(await box.platform.db.event.count({ where: { type: 'token.exchanged' } })).toBe(1);
  held.release();
  await box.settled(id);
  expect((await exchange()).error).toBe('invalid_request');

  const { keyFile } = box.platform.config;
  const rotatedAt = new Date(Date.now() - 17 * 60_000).toISOString();
  await replaceKeyFile(keyFile, { ...(await readKeyFile(keyFile)), rotatedAt });
  await expect(claimsOf(token, agent.url)).rejects.toThrow('no applicable key');
  expect(await claimsOf(access_token, audience)).toMatchObject(expected);
});

test('a run’s events stream to its end, resume, and stop when the key is revoked; its end is posted', async () => {
  const posts = [];
  const url = await serve(({ headers }, response, body) => response.end(void posts.push({ headers, body })));
  const { secret, id: hookId } = await client.call('POST /webhooks', {
    name: 'Ends',
    url,
    endStates: ['completed'],
  });
  await client.call('POST /webhooks', { name: 'Others', url, endStates: ['failed'] });
  const misspelt = { name: 'Never', url, endStates: ['failed'], useCaseKeys: ['general', 'genral'] };
  await expect(client.call('POST /webhooks', misspelt)).rejects.toThrow('no use case with the key “genral”');
  const held = barrier();
  await inService('streamed', (input) => held.wait().then(() => sunny(input)));
  const { id } = await start('streamed');

  const key = await client.call('POST /keys', { name: 'Watcher', roles: ['admin'] });
  const watching = createClient({ url: box.url, key: key.secret }).events(id);
  await watching.next();
  await box.admin.api.access.revokeKey.mutate({ id: key.id });
  const events = [];
  for await (const event of client.events(id)) if (events.push(event)) held.release();
  const rest = async () => {
    for await (const event of watching) expect(event.data.status).not.toBe('completed');
  };
  await expect(rest()).rejects.toThrow('terminated');

  const { log } = await client.call('GET /runs/{id}/explanation', { id });
  expect(events.flatMap(({ type, data }) => (type === 'log' ? data : []))).toEqual(log);
  expect(events.at(-1)).toMatchObject({ type: 'run', data: { answer: 'Sunny in Oslo' } });
  const headers = { ...box.admin.headers, 'last-event-id': log.at(-2).id };
  const resumed = await (await fetch(`${box.url}/api/v1/runs/${id}/events`, { headers })).text();
  expect(resumed.match(/^event: .*/gm)).toEqual(['event: log', 'event: run', 'event: end']);

  await expect.poll(() => posts.length).toBe(1);
  const [{ headers: signed, body }] = posts;
  expect(JSON.parse(body)).toMatchObject({ type: 'run.completed', data: { runId: id, spentUsd: 0.002 } });
  expect(body).not.toContain('Oslo');
  const mac = createHmac('sha256', Buffer.from(secret.slice(6), 'base64'));
  mac.update(`${signed['webhook-id']}.${signed['webhook-timestamp']}.${body}`);
  expect(signed['webhook-signature']).toBe(`v1,${mac.digest('base64')}`);
  const deliveries = async () => (await client.call('GET /webhooks/{id}/deliveries', { id: hookId })).items;
  await expect.poll(deliveries).toHaveLength(1);
  await client.call('POST /webhooks/{id}/test', { id: hookId });
  expect(await deliveries()).toMatchObject([
    { type: 'run.test', status: 200 },
    { type: 'run.completed', deliveryId: signed['webhook-id'], path: `/runs/${id}`, error: null },
  ]);
  await box.platform.db.webhook.deleteMany();
});

test('the reference page has every call, and loads nothing from elsewhere', async () => {
  const { paths } = await (await fetch(`${box.url}/api/v1/openapi.json`)).json();
  const page = await (await fetch(`${box.url}/api/v1/reference`)).text();
  for (const [path, item] of Object.entries(paths))
    for (const method of Object.keys(item))
      expect(page).toContain(`>${method.toUpperCase()}</b> <code>${path}</code>`);
  expect(page).toContain(`-d '{&#34;request&#34;:&#34;REQUEST&#34;}'`);
  expect(page).toContain('1 to 20,000 characters');
  expect(page).not.toMatch(/<style|<script>|(src|href)="(?![/#]|data:)/);
  expect(paths['/runs/{id}/evidence'].get.parameters).toContainEqual(
    expect.objectContaining({ name: 'content', in: 'query' }),
  );
  expect(paths['/reviews/{id}/decide'].post.security).toEqual([{ Session: [] }]);
});

test('the commands register, run, reply, export and diagnose', async () => {
  async function command(...args) {
    const child = spawnSignalbox(args, { SIGNALBOX_URL: box.url, SIGNALBOX_API_KEY: TEST_KEY });
    return { code: await child.exited, output: child.output() };
  }
  const run = (input, { text }) => {
    if (text !== 'Norway') throw new Unclear('Which country?');
    return sunny(input);
  };
  const tides = agentOf('tides', run);
  tides.skills[0].description = 'Gives the tide table of a harbour.';
  const { cardUrl } = await served(tides);
  expect((await command('agents', 'register', cardUrl, '--accept-claims')).code).toBe(0);
  const asking = await command('run', 'Give the tide table of the harbour', '--input', '{"city": "Oslo"}');
  expect(asking).toMatchObject({ code: 5, output: expect.stringContaining('Which country?') });
  const [, id] = /--reply (\S+)/.exec(asking.output);
  const done = await command('run', '--reply', id, 'Norway');
  expect(done).toMatchObject({ code: 0, output: expect.stringMatching(/^Sunny in Oslo$/m) });

  const folder = mkdtempSync(join(tmpdir(), 'signalbox-export-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [file, none] = [join(folder, 'run.zip'), join(folder, 'none.zip')];
  const url = await serve((request, response) => response.writeHead(500).end());
  await client.call('POST /webhooks/{id}/test', {
    id: (await client.call('POST /webhooks', { name: 'Dead', url })).id,
  });
  const [listed, doctor, ...others] = await Promise.all([
    command('agents', '--json'),
    command('doctor', '--json'),
    command('export', file, '--run', id),
    command('export', none, '--run', id, '--key', 'wrong'),
    command('run', 'Knit a scarf'),
    command('run', 'Tides', '--input', '[]'),
    command('doctor', '--url', url),
  ]);
  expect(JSON.parse(listed.output).items.map(({ name }) => name)).toContain('tides');
  expect(doctor.code).toBe(1);
  const results = Object.fromEntries(
    JSON.parse(doctor.output).checks.map(({ name, result }) => [name, result]),
  );
  expect(results).toMatchObject({
    workers: 'ok',
    dispatch: 'ok',
    alerts: 'ok',
    evidence: 'ok',
    webhooks: 'problem',
  });
  expect(others[2].output).toMatch(/No agent fits/);
  expect(others.map(({ code }) => code)).toEqual([0, 3, 1, 2, 4]);
  expect(unzipSync(readFileSync(file))).toHaveProperty(['manifest.json']);
  expect(existsSync(none)).toBe(false);
});
