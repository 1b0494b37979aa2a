import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { start } from '../../server/main';
import { loadConfig } from '../../server/platform/config';
import { publicUrl } from '../../server/platform/platform';
import { freshDatabase } from '../../server/testing/database';
import { TEST_SETTINGS, restClient } from '../../server/testing/rest';
import { companyOf } from './company';
import { demoEndpoints } from './endpoints';
import { closeNow, listenOnLoopback } from './hosting/host';

test('a restart keeps sign-ins and the agents’ books, and finds the agents on a new port', async () => {
  const database = await freshDatabase();
  const squatter = createServer((_request, response) => response.writeHead(404).end());
  let platform;
  onTestFinished(async () => {
    await platform.closers.close();
    await Promise.all([closeNow(squatter), database.remove()]);
  });
  async function open() {
    platform = await start(loadConfig({ ...TEST_SETTINGS, ...database.settings }), {
      console: false,
      demo: demoEndpoints,
    });
    return companyOf(platform);
  }
  async function answerTo(request) {
    const rest = restClient(publicUrl(platform));
    const { id } = (await rest('POST', '/runs', { request })).body;
    await expect.poll(async () => (await rest('GET', `/runs/${id}`)).body.endedAt).not.toBeNull();
    return (await rest('GET', `/runs/${id}`)).body.answer;
  }

  const before = await open();
  const agents = await platform.db.agent.count();
  expect(await answerTo('Invoice CUS-102 for $300')).toContain('INV-4001');
  await platform.closers.close();

  await listenOnLoopback(squatter, before.host.port);
  const after = await open();
  expect(after.host.port).not.toBe(before.host.port);
  expect(after.signIns).toEqual(before.signIns);
  expect(await platform.db.agent.count()).toBe(agents);
  expect(
    await platform.db.instance.count({ where: { endpoint: { contains: `:${before.host.port}/` } } }),
  ).toBe(0);
  expect(await answerTo('Invoice CUS-102 for $300')).toContain('INV-4002');
});
