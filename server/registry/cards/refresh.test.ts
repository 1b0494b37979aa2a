import { expect, test } from 'vitest';
import { cardFor } from '../../testing/agents';
import { useSignalbox } from '../../testing/signalbox';
import { useAgents } from '../../testing/use-agents';
import { refreshDueCards } from './refresh';

const box = useSignalbox();
const { start, register, run, detail } = useAgents(box);
const refresh = async ({ id }) => (await box.admin.api.agents.refresh.mutate({ id })).items[0].outcome;
const pendingOf = async ({ id }) => (await detail(id)).versions[0].card.pending;
const decide = async (agent, decision, more = {}) => {
  const { id, versionId } = agent;
  return box.admin.api.agents.decideChange.mutate({
    id,
    versionId,
    decision,
    digest: (await pendingOf(agent))?.digest,
    ...more,
  });
};

test('a changed endpoint waits for the owner, and the credential does not follow it', async () => {
  const agent = await register({ handler: () => 'old' }, { credential: { kind: 'bearer', token: 'secret' } });
  const moved = await start({ handler: () => 'new' });
  const owner = await box.person(['owner']);
  expect(await refresh(agent)).toBe('unchanged');
  agent.card.supportedInterfaces[0].url = moved.url;
  expect(await refresh(agent)).toBe('waiting');
  expect((await pendingOf(agent)).changes).toEqual([
    { kind: 'endpoint', subject: 'Endpoint', before: agent.url, after: moved.url },
  ]);
  expect([(await run(agent.skill)).answer, moved.requests]).toEqual(['old', []]);

  expect((await owner.api.notices.list.query({})).items).toMatchObject([
    { kind: 'agent_changed', path: `/catalog/${agent.id}` },
  ]);

  await decide(agent, 'accept');
  expect((await detail(agent.id)).versions).toMatchObject([{ instances: [{ endpoint: moved.url }] }]);
  expect((await run(agent.skill)).answer).toBe('new');
  expect(moved.calls[0].headers.authorization).toBeUndefined();
});

test('accepting keeps the owner’s terms, leaves new skills unclassified and withdraws removed ones', async () => {
  const agent = await register({ skills: [{ id: 'kept' }, { id: 'dropped' }] }, { costUsd: 0.2 });
  const { name, description } = agent.card;
  const skills = [
    { id: 'kept', description: 'Reworded.' },
    { id: 'added', claims: { riskTier: 1 } },
  ];
  agent.card = cardFor(
    { name, description, version: '1.0.0', protocol: '1.0', transport: 'JSONRPC', skills },
    agent.url,
  );
  await refresh(agent);
  expect((await pendingOf(agent)).changes.map(({ subject }) => subject)).toEqual(
    expect.arrayContaining([
      'Skill kept: description',
      'New skill added: claimed tier',
      'Removed skill dropped',
    ]),
  );
  expect((await run('added')).reason).toBe('unknown_capability');

  await decide(agent, 'accept');
  expect((await detail(agent.id)).versions[0].skills).toMatchObject([
    { key: 'kept', description: 'Reworded.', riskTier: 1, costUsd: 0.2 },
    { key: 'added', riskTier: 3, classified: false },
  ]);
  expect((await run('dropped')).reason).toBe('unknown_capability');
});

test('a new version at the same endpoint takes over from the old', async () => {
  const agent = await register();
  agent.card.version = '1.1.0';
  await refresh(agent);
  await decide(agent, 'accept');
  expect((await detail(agent.id)).versions).toMatchObject([
    {
      version: '1.1.0',
      status: 'active',
      skills: [{ riskTier: 1, offered: true }],
      card: { url: agent.cardUrl },
    },
    { version: '1.0.0', status: 'deprecated', skills: [], card: { url: null } },
  ]);
  expect([await refresh(agent), (await run(agent.skill)).status]).toEqual(['unchanged', 'completed']);
});

test('only the change that was shown can be accepted, and a declined one is not offered again', async () => {
  const agent = await register();
  agent.card.skills[0].description = 'First change.';
  await refresh(agent);
  const { digest } = await pendingOf(agent);
  agent.card.skills[0].description = 'Second change.';
  await refresh(agent);
  await expect(decide(agent, 'accept', { digest })).rejects.toThrow(/no longer the one/);

  await decide(agent, 'decline');
  expect([await refresh(agent), await pendingOf(agent)]).toEqual(['declined', null]);
});

test('a change that is undone stops waiting, and the agent’s own description applies at once', async () => {
  const agent = await register();
  agent.card.version = '9.0.0';
  await refresh(agent);
  Object.assign(agent.card, { version: '1.0.0', description: 'Now better described.' });
  expect([await refresh(agent), await pendingOf(agent)]).toEqual(['updated', null]);
  expect((await detail(agent.id)).description).toBe('Now better described.');
});

test('cards are read again when due, and one that cannot be read changes nothing', async () => {
  const [changed, broken] = [await register(), await register()];
  changed.card.version = '2.0.0';
  broken.failCard = 500;
  const where = { agentId: { in: [changed.id, broken.id] } };
  await box.platform.db.agentVersion.updateMany({ where, data: { refreshedAt: new Date(0) } });
  await refreshDueCards(box.platform);
  await expect.poll(() => pendingOf(changed)).not.toBeNull();
  await expect
    .poll(async () => (await detail(broken.id)).versions[0].card.refreshError)
    .toContain('HTTP 500');
  expect((await run(broken.skill)).status).toBe('completed');
});
