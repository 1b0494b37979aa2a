import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { readKeyFile } from '../platform/crypto/keys';
import { barrier, cardFor } from '../testing/agents';
import { privateAuthority } from '../testing/certificates';
import { freshDatabase } from '../testing/database';
import { serve } from '../testing/loopback';
import { asking, openAi, routeTo, sendJson, startModel } from '../testing/models';
import { spawnSignalbox } from '../testing/process';
import { startProxy } from '../testing/proxy';

const folder = mkdtempSync(join(tmpdir(), 'signalbox-serve-'));
afterAll(() => rmSync(folder, { recursive: true }));

test('new-keys writes a key file that only its owner can read, and never over another', async () => {
  const path = join(folder, 'keys.json');
  expect(await spawnSignalbox(['new-keys', path]).exited).toBe(0);
  const made = readFileSync(path, 'utf8');
  expect((await readKeyFile(path)).signingKeys).toHaveLength(1);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(await spawnSignalbox(['new-keys', path]).exited).toBe(1);
  expect(readFileSync(path, 'utf8')).toBe(made);
});

// Node reads NODE_EXTRA_CA_CERTS as it starts, so this takes a process of its own.
test('behind a proxy and a private authority it reaches everything, and drains when told to stop', async () => {
  const { pem, forName, forAddress } = privateAuthority();
  writeFileSync(join(folder, 'ca.pem'), pem);
  const proxy = await startProxy({ credentials: 'me:secret', tls: forAddress });
  const reached = [];
  const skills = [{ id: 'greet' }];
  const origin = await serve(
    ({ url, method }, response, body) => {
      reached.push(url);
      const card = {
        name: 'Greeter',
        description: 'Greets',
        version: '1',
        protocol: '1.0',
        transport: 'JSONRPC',
        skills,
      };
      if (url === '/card') return sendJson(response, cardFor(card, `${secure}/a2a`));
      if (url !== '/a2a' || method !== 'POST')
        return sendJson(response, {}, url === '/v1/traces' ? 200 : 404);
      const message = { messageId: 'reply', role: 'ROLE_AGENT', parts: [{ text: 'Hello' }] };
      sendJson(response, { jsonrpc: '2.0', id: JSON.parse(body).id, result: { message } });
    },
    '127.0.0.1',
    forName,
  );
  // Its certificate has no address, so it passes only if the name is checked though the proxy is given the address.
  const secure = origin.replace('127.0.0.1', 'localhost');
  const network = {
    http_proxy: proxy.url,
    https_proxy: proxy.url,
    no_proxy: '',
    NO_PROXY: '',
    NODE_EXTRA_CA_CERTS: join(folder, 'ca.pem'),
  };
  const database = await freshDatabase();
  const server = spawnSignalbox(['serve'], {
    ...database.settings,
    ...network,
    ...{ SIGNALBOX_EMBEDDING_MODEL: 'some/model', HF_ENDPOINT: secure, OTEL_EXPORTER_OTLP_ENDPOINT: secure },
    ...{ SIGNALBOX_LOG_LEVEL: 'debug', SIGNALBOX_DRAIN_SECONDS: '60' },
  });
  onTestFinished(() => server.stop('SIGKILL').then(database.remove));
  const { url, rest } = await server.ready;
  const { port } = new URL(origin);

  const registered = await rest('POST', '/agents', { cardUrl: `${secure}/card`, riskTier: 1 });
  expect(registered.status, registered.body.message).toBe(200);
  const { id } = (
    await rest('POST', '/runs', { request: 'Hi', plan: { steps: [{ id: 'a', capability: 'greet' }] } })
  ).body;
  expect((await rest('GET', `/runs/${id}?waitSeconds=30`)).body.answer).toBe('Hello');
  expect(proxy.asked).toContain(`CONNECT 127.0.0.1:${port}`);

  await expect.poll(() => reached).toContain('/some/model/resolve/main/tokenizer.json');
  expect(proxy.asked).toContain(`CONNECT localhost:${port}`);

  const command = spawnSignalbox(['agents', 'list', '--url', url], network);
  expect([await command.exited, command.output()]).toEqual([0, expect.stringContaining('Greeter')]);
  expect(proxy.asked).toContainEqual(expect.stringContaining(`GET ${url}/api/v1/agents`));

  const thinking = barrier();
  const model = await startModel(rest, () => thinking.wait().then(() => 'Finished'));
  const reply = openAi(url)
    .chat.completions.create(asking(await routeTo(rest, [model])))
    .then();
  await thinking.reached;
  const stopped = server.stop();
  await expect.poll(async () => (await fetch(`${url}/api/health`)).status).toBe(503);
  thinking.release();
  expect((await reply).choices[0].message.content).toBe('Finished');
  expect(await stopped).toBe(0);
  expect(proxy.asked).toContainEqual(expect.stringMatching(/^POST .*\/v1\/chat\/completions$/));

  expect(reached).toContain('/v1/traces');
  const lines = server
    .output()
    .match(/^\{.*/gm)
    .map((line) => JSON.parse(line));
  expect(lines.find(({ msg }) => msg === 'A run ended')).toMatchObject({
    runId: id,
    traceId: expect.any(String),
  });
});
