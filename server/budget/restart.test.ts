import { expect, onTestFinished, test } from 'vitest';
import { freshDatabase } from '../testing/database';
import { asking, openAi, routeTo, startModel } from '../testing/models';
import { spawnSignalbox } from '../testing/process';
import { chainOf, useSkills } from '../testing/runs';

let server;
const rest = async (...call) => (await server.ready).rest(...call);
const skill = useSkills({ admin: { rest } });

test('after kill -9 in the middle of a step’s model call, the run and its budget agree and hold nothing', async () => {
  const database = await freshDatabase();
  server = spawnSignalbox(['serve'], database.settings);
  onTestFinished(() => server.stop('SIGKILL').then(() => database.remove()));
  const model = await startModel(rest, () => model.requests.length > 1 && 'Second time', {
    price: { input: 0, output: 100 },
  });
  const route = await routeTo(rest, [model], { maxOutputTokens: 100 });
  const agent = await skill(
    async ({ metadata: { gatewayUrl, token } }) =>
      (await openAi(new URL(gatewayUrl).origin, token).chat.completions.create(asking(route))).choices[0]
        .message.content,
    { costUsd: 0.2 },
  );
  await rest('PUT', '/budgets', { scope: 'use_case', targetId: 'general', period: 'month', limitUsd: 1 });
  const budget = async () => (await rest('GET', '/budgets')).body.items[0];

  const { id } = (await rest('POST', '/runs', { request: 'Go', plan: chainOf(agent) })).body;
  await expect.poll(() => model.requests.length).toBe(1);
  expect(await budget()).toMatchObject({ spentUsd: 0, heldUsd: 0.21 });
  await server.stop('SIGKILL');
  server = spawnSignalbox(['serve'], database.settings);

  // The attempt that was cut off and its model call stand at their reservations: $0.21. The second costs $0.201.
  await expect
    .poll(async () => (await rest('GET', `/runs/${id}`)).body)
    .toMatchObject({ status: 'completed', spentUsd: 0.411 });
  expect(await budget()).toMatchObject({ spentUsd: 0.411, heldUsd: 0 });
  await expect
    .poll(async () => (await rest('GET', '/costs')).body.totals)
    .toMatchObject({ estimatedUsd: 0.21, declaredUsd: 0.2, meteredUsd: 0.001, resolvedCases: 1 });
});
