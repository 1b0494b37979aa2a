import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pino } from 'pino';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createClosers } from '../platform/closers';
import { startModelServer, toyModelFiles } from '../testing/embeddings';
import { barrier } from '../testing/agents';
import { serve } from '../testing/loopback';
import { embedderStatus, startEmbedder } from './embedder';
import { modelSource } from './settings';
import { dot } from './vector';

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'signalbox-models-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

async function modelServer() {
  const models = await startModelServer();
  onTestFinished(() => models.stop());
  return models;
}

/** The embedder needs no database. */
function start(environment, dataDir = scratch()) {
  const closers = createClosers((error) => expect.unreachable(String(error)));
  const platform = { config: { environment, dataDir }, log: pino({ level: 'silent' }), closers };
  onTestFinished(() => closers.close());
  startEmbedder(platform);
  return platform;
}

async function settled(platform) {
  await expect.poll(() => embedderStatus(platform).state).not.toBe('loading');
  return embedderStatus(platform);
}

async function expectWorking(platform) {
  const { space, reason } = await settled(platform);
  expect(reason).toBeUndefined();
  const [parcel, courier, wages] = await space.embed([
    'Where is my PARCEL?',
    `courier ${'and '.repeat(5000)}`,
    'wages',
  ]);
  expect(dot(parcel, courier)).toBeCloseTo(1);
  expect(dot(parcel, wages)).toBeCloseTo(0);
}

test('a hub model is fetched once, through redirects, and then needs no network', async () => {
  const [models, dataDir] = [await modelServer(), scratch()];
  const settings = { SIGNALBOX_EMBEDDING_MODEL: 'toy/topics', HF_ENDPOINT: `${models.origin}/` };
  await expectWorking(start(settings, dataDir));
  models.requests.length = 0;
  await expectWorking(start(settings, dataDir));
  expect(models.requests).toEqual([]);
});

test('a model is read from a folder', async () => {
  const folder = scratch();
  for (const [path, content] of Object.entries(toyModelFiles())) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), path.endsWith('.json') ? `\ufeff${content}` : content);
  }
  await expectWorking(start({ SIGNALBOX_EMBEDDING_MODEL: folder }));
});

test('an endpoint gets its key, and a text that is too long for it is shortened', async () => {
  const models = await modelServer();
  await expectWorking(start({ ...models.settings, SIGNALBOX_EMBEDDING_KEY: 'secret' }));
  expect(models.requests[0]).toEqual({ path: '/v1/embeddings', authorization: 'Bearer secret' });
});

test('a proxy in the settings is used', async () => {
  const models = await modelServer();
  const proxy = await serve((_request, response) => response.writeHead(403).end());
  const settings = { SIGNALBOX_EMBEDDING_MODEL: 'toy/topics', HF_ENDPOINT: models.origin, HTTP_PROXY: proxy };
  expect((await settled(start(settings))).state).toBe('failed');
  expect(models.requests).toEqual([]);
  await expectWorking(start({ ...settings, NO_PROXY: '127.0.0.1' }));
});

describe('with no model to be had, the cause is kept', () => {
  test('a hub that refuses', async () => {
    const models = Object.assign(await modelServer(), { failWith: 403 });
    const status = await settled(start({ HF_ENDPOINT: models.origin }));
    expect(status).toMatchObject({ state: 'failed', reason: expect.stringContaining('answered 403') });
  });

  test('a download that is no model, which is not kept', async () => {
    const [models, dataDir] = [await modelServer(), scratch()];
    models.files['onnx/model.onnx'] = '<html>Sign in to this network</html>';
    const platform = start({ SIGNALBOX_EMBEDDING_MODEL: 'toy/topics', HF_ENDPOINT: models.origin }, dataDir);
    expect((await settled(platform)).state).toBe('failed');
    expect(readdirSync(join(dataDir, 'models', 'toy'))).toEqual([]);
  });

  test('an empty folder', async () => {
    expect((await settled(start({ SIGNALBOX_EMBEDDING_MODEL: scratch() }))).reason).toContain(
      'tokenizer.json',
    );
  });
});

test('a hub that never answers holds up neither start nor shutdown', async () => {
  const held = barrier();
  const platform = start({ HF_ENDPOINT: await serve(() => held.wait()) });
  await held.reached;
  expect(embedderStatus(platform).state).toBe('loading');
  await platform.closers.close();
  expect(readdirSync(join(platform.config.dataDir, 'models', 'Xenova'))).toEqual([]);
});

test.each([
  [{ SIGNALBOX_EMBEDDING_MODEL: 'not a model' }, 'SIGNALBOX_EMBEDDING_MODEL must be'],
  [{ SIGNALBOX_EMBEDDING_URL: 'http://127.0.0.1/v1' }, 'SIGNALBOX_EMBEDDING_MODEL must name'],
  [{ SIGNALBOX_EMBEDDING_URL: 'ftp://127.0.0.1' }, 'SIGNALBOX_EMBEDDING_URL must be'],
  [{ HF_ENDPOINT: 'mirror' }, 'HF_ENDPOINT must be'],
])('a wrong setting is named: %o', (settings, message) => {
  expect(() => modelSource(settings)).toThrow(message);
});
