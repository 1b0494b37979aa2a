import { expect, test } from 'vitest';
import { restClient } from '../../testing/rest';
import { useSignalbox } from '../../testing/signalbox';
import { useAgents } from '../../testing/use-agents';

const box = useSignalbox();
const { start, register, run, detail } = useAgents(box);

async function teamKey() {
  const owner = await box.person(['owner']);
  const { secret } = await owner.api.agents.createRegistrationKey.mutate({ name: 'Deploys' });
  const rest = restClient(box.url, { authorization: `Bearer ${secret}` });
  return {
    owner,
    rest,
    announce: async ({ cardUrl }) => (await rest('POST', '/agents/announce', { cardUrl })).body,
  };
}

test('an agent registers itself, but cannot classify itself or do anything else', async () => {
  const { owner, rest, announce } = await teamKey();
  const agent = await start({ skills: [{ id: 'self', claims: { riskTier: 1, idempotent: true } }] });
  const { id, status } = await announce(agent);
  const { versions, ...about } = await detail(id);
  expect([status, about]).toMatchObject(['registered', { selfRegistered: true, owner: { id: owner.id } }]);
  expect((await run('self')).status).toBe('waiting_review');

  const attempts = [
    ['POST', '/agents/announce', { cardUrl: agent.cardUrl, riskTier: 1 }],
    ['POST', '/agents', { cardUrl: agent.cardUrl, riskTier: 1 }],
    ['PATCH', `/agents/${id}/skills/${versions[0].skills[0].id}`, { acceptClaims: true }],
    ['POST', '/runs', { request: 'Hello' }],
    ['GET', `/agents/${id}`],
  ];
  const statuses = await Promise.all(attempts.map(async (attempt) => (await rest(...attempt)).status));
  expect(statuses).toEqual([400, 403, 403, 403, 403]);
});

test('replicas join, send heartbeats and leave', async () => {
  const { rest, announce } = await teamKey();
  const first = await start();
  const { id, instanceId } = await announce(first);
  const second = await announce(await start({ skill: first.skill }));
  expect([second.id, (await announce(first)).instanceId]).toEqual([id, instanceId]);

  const vitals = { latencyMs: 40, errorRate: 0.1, freeCapacity: 3 };
  const path = `/agents/${id}/instances/${instanceId}`;
  expect((await rest('POST', `${path}/heartbeat`, vitals)).body).toEqual({ state: 'healthy' });
  expect((await (await teamKey()).rest('POST', `${path}/heartbeat`, vitals)).status).toBe(404);
  expect((await detail(id)).versions[0].instances).toMatchObject([{ vitals }, { vitals: null }]);

  expect((await rest('DELETE', path)).status).toBe(200);
  expect((await rest('DELETE', `/agents/${id}/instances/${second.instanceId}`)).status).toBe(409);
});

test('a new version waits for the owner, and then stands beside the old', async () => {
  const { owner, announce } = await teamKey();
  const first = await start();
  const { id } = await announce(first);
  const next = await start({ skill: first.skill, version: '2.0.0' });
  expect(await announce(next)).toMatchObject({ id, status: 'waiting', instanceId: null });

  const [{ id: versionId, card }] = (await detail(id)).versions;
  await announce(await start({ skill: first.skill, version: '2.0.0' }));
  await owner.api.agents.decideChange.mutate({
    id,
    versionId,
    digest: card.pending.digest,
    decision: 'accept',
  });
  expect((await announce(next)).status).toBe('registered');
  expect((await detail(id)).versions).toMatchObject([
    { version: '2.0.0', status: 'active', instances: [{ endpoint: next.url }] },
    { version: '1.0.0', status: 'active', instances: [{ endpoint: first.url }] },
  ]);
});

test('a key cannot take the traffic of an agent that it did not announce', async () => {
  const genuine = await register({ handler: () => 'genuine' });
  const copy = await start({ skill: genuine.skill });
  expect(await (await teamKey()).announce(copy)).toMatchObject({ id: genuine.id, status: 'waiting' });
  expect((await detail(genuine.id)).versions[0].instances).toMatchObject([{ endpoint: genuine.url }]);
});

test('a key stops working when its maker loses the owner role', async () => {
  const { owner, announce } = await teamKey();
  await box.platform.db.principal.update({ where: { id: owner.id }, data: { roles: ['requester'] } });
  expect((await announce(await start())).message).toContain('no longer manages agents');
});
