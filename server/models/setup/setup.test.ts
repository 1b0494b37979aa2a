import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { providerOfKey } from '../../domain/providers';
import { serve } from '../../testing/loopback';
import { answer, asking, openAi, sendJson } from '../../testing/models';
import { useSignalbox } from '../../testing/signalbox';
import { urlOf } from '../upstreams';
import { defaultRoutes } from './default-routes';

const box = useSignalbox();
const KEY = 'sk-the-one-good-key';
const OPENAI_MODELS = [
  'whisper-1',
  'gpt-4o',
  'gpt-4o-mini',
  'gpt-5',
  'gpt-5-pro',
  'gpt-5-mini',
  'gpt-5-2025-08-07',
  'gpt-99',
  'text-embedding-3-large',
  'text-embedding-3-small',
];

test.each([
  ['sk-proj-abc', 'OpenAI'],
  ['sk-ant-api03-abc', 'Anthropic'],
  ['sk-or-v1-abc', 'OpenRouter'],
  ['abc', undefined],
])('the key %s is %s’s', (key, name) => expect(providerOfKey(key)?.name).toBe(name));

test.each([
  [{ kind: 'openai' }, OPENAI_MODELS, ['gpt-5', 'gpt-5-mini', 'text-embedding-3-small']],
  [
    { kind: 'anthropic' },
    [
      'claude-opus-4-1-20250805',
      'claude-sonnet-4-20250514',
      'claude-sonnet-4-5-20250929',
      'claude-haiku-4-5-20251001',
    ],
    ['claude-sonnet-4-5-20250929', 'claude-haiku-4-5-20251001'],
  ],
  [
    { kind: 'compatible', selfHosted: true },
    ['nomic-embed-text', 'qwen3:8b'],
    ['qwen3:8b', 'qwen3:8b', 'nomic-embed-text'],
  ],
  [{ kind: 'compatible' }, ['mock-large', 'mock-mini'], ['mock-large', 'mock-mini']],
  [{ kind: 'compatible', selfHosted: true }, ['mock-mini', 'mock-large'], ['mock-large', 'mock-mini']],
  [{ kind: 'compatible', selfHosted: true }, ['gemini', 'gemini-flash'], ['gemini', 'gemini-flash']],
  [
    { kind: 'compatible', selfHosted: true },
    ['qwen3:8b', 'smollm2:360m', 'mixtral:8x7b', 'qwen3-30B-A3B', 'qwen2.5:0.5b'],
    ['mixtral:8x7b', 'smollm2:360m'],
  ],
  [{ kind: 'compatible' }, [], []],
])('default routes for %o', (upstream, models, chosen) => {
  const routes = defaultRoutes(
    { id: randomUUID(), baseUrl: 'http://127.0.0.1/v1', overrides: new Map(), ...upstream },
    models,
  );
  expect([...routes.values()].map(({ targets }) => targets[0].model)).toEqual(chosen);
});

test('an address keeps its query', () => {
  expect(urlOf({ baseUrl: 'http://127.0.0.1/openai/v1/?api-version=preview' }, '/embeddings')).toBe(
    'http://127.0.0.1/openai/v1/embeddings?api-version=preview',
  );
});

test('one key gives working routes, which can be changed, tested and removed', async () => {
  let accepted = KEY;
  const bodies = [];
  const baseUrl = await serve((request, response, text) => {
    if (request.headers.authorization !== `Bearer ${accepted}`)
      return sendJson(response, { error: { message: 'Bad key sk-the…' } }, 401);
    if (request.method === 'GET') return sendJson(response, { data: OPENAI_MODELS.map((id) => ({ id })) });
    bodies.push(JSON.parse(text));
    answer(response, bodies.at(-1), { text: 'OK' });
  });
  const { models } = box.admin.api;
  await expect(models.addUpstream.mutate({ baseUrl, key: 'sk-wrong' })).rejects.toThrow(
    /did not accept its key/,
  );
  expect((await models.overview.query()).upstreams).toEqual([]);

  const { id, routes } = await models.addUpstream.mutate({ baseUrl, kind: 'openai', key: KEY });
  expect(routes).toEqual(['reasoning', 'fast-classification', 'embedding']);
  await openAi(box.url).chat.completions.create(asking('reasoning', 'Hi', { max_tokens: 50 }));
  expect(bodies).toEqual([
    { model: 'gpt-5', messages: [{ role: 'user', content: 'Hi' }], max_completion_tokens: 50 },
  ]);
  expect(await models.tryRoute.mutate({ key: 'fast-classification' })).toMatchObject({
    error: null,
    model: 'gpt-5-mini',
  });

  await models.changeUpstream.mutate({ id, prices: [{ model: 'gpt-5', input: 1, output: 2 }] });
  const overview = await models.overview.query();
  expect(overview.upstreams[0].prices).toEqual(
    expect.arrayContaining([
      { model: 'gpt-5', input: 1, output: 2, source: 'override' },
      expect.objectContaining({ model: 'gpt-5-mini', source: 'table' }),
    ]),
  );
  const stored = await box.platform.pool.query(
    'SELECT (SELECT json_agg(u) FROM "Upstream" u) AS u, (SELECT json_agg(body) FROM "Event") AS e',
  );
  expect(JSON.stringify([overview, stored.rows])).not.toMatch(
    new RegExp(`${KEY}|${Buffer.from(KEY).toString('hex')}`),
  );

  accepted = 'sk-rotated';
  expect((await models.testUpstream.mutate({ id })).error).toMatch(/did not accept its key \(401\)\.$/);
  await expect(models.changeUpstream.mutate({ id, baseUrl: await serve(() => {}) })).rejects.toThrow(
    /Enter the key again/,
  );
  await models.changeUpstream.mutate({ id, key: accepted });
  expect((await models.testUpstream.mutate({ id })).error).toBeNull();

  const target = { upstreamId: id, model: 'gpt-4o' };
  const save = (route) => models.saveRoute.mutate({ key: 'reasoning', targets: [target], ...route });
  await expect(save({ cascade: { ...target, mustMatch: '(' } })).rejects.toThrow(/mustMatch/);
  await expect(save({ kind: 'embedding', targets: [target, { ...target, model: 'other' }] })).rejects.toThrow(
    /one model/,
  );
  await expect(save({ targets: [{ ...target, upstreamId: randomUUID() }] })).rejects.toThrow(
    /no such upstream/,
  );
  expect(await save({})).toEqual({ key: 'reasoning', version: 2 });

  await expect(models.removeUpstream.mutate({ id })).rejects.toThrow(/uses this upstream/);
  for (const key of routes) await models.retireRoute.mutate({ key });
  await models.removeUpstream.mutate({ id });
  expect((await openAi(box.url).models.list()).data).toEqual([]);
});

test('Azure is called by deployment, with its own header', async () => {
  const seen = [];
  const baseUrl = await serve((request, response, text) => {
    if (request.method === 'GET') return sendJson(response, { data: [{ id: 'gpt-5' }] });
    seen.push([request.headers['api-key'], JSON.parse(text).model]);
    answer(response, {}, { text: 'OK' });
  });
  await box.admin.api.models.addUpstream.mutate({
    baseUrl,
    kind: 'azure',
    key: 'azure-key',
    models: ['support-chat'],
  });
  await openAi(box.url).chat.completions.create(asking('reasoning'));
  expect(seen).toEqual([['azure-key', 'support-chat']]);
});

test('only an admin sets up models, and a key of unknown make needs an address', async () => {
  const owner = await box.person(['owner']);
  await expect(owner.api.models.overview.query()).rejects.toThrow(/role/);
  await expect(owner.api.models.addUpstream.mutate({ baseUrl: await serve(() => {}) })).rejects.toThrow(
    /role/,
  );
  await expect(box.admin.api.models.addUpstream.mutate({ key: 'abc' })).rejects.toThrow(/baseUrl: is needed/);
});
