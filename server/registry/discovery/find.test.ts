import { afterAll, describe, expect, test } from 'vitest';
import { start } from '../../main';
import { loadConfig } from '../../platform/config';
import { embedderStatus } from '../../search/embedder';
import { nearestSkills } from '../../search/stored-vectors';
import { registerTestAgent } from '../../testing/agents';
import { startModelServer } from '../../testing/embeddings';
import { ENDED } from '../../testing/runs';
import { useSignalbox } from '../../testing/signalbox';
import { findCapabilities } from './find';
import { unindexed } from './indexer';
import { foldLessons } from './lessons';
import { refreshVocabularies } from './vocabulary';

const models = await startModelServer();
const agents = [];
afterAll(() => Promise.all([models, ...agents].map((server) => server.stop())));

async function register(box, name, description, { skill = {}, ...settings } = {}) {
  const options = { name, description, skills: [{ id: name, ...skill }] };
  agents.push(await registerTestAgent(box.admin.rest, options, settings));
  return agents.at(-1);
}

async function search(actor, q, more = {}) {
  const { body } = await actor.rest('GET', `/agents/search?${new URLSearchParams({ q, ...more })}`);
  expect(body).toHaveProperty('items');
  return body.items.map(({ name }) => name);
}

async function caughtUp({ platform }) {
  await foldLessons(platform);
  await refreshVocabularies(platform);
  platform.bus.publish('lessons');
  await expect.poll(() => embedderStatus(platform).state).toMatch(/ready|off/);
  await expect.poll(() => unindexed(platform)).toBe(0);
}

async function serve(box, capability, request) {
  const { id } = await box.admin.api.runs.start.mutate({
    request,
    plan: { steps: [{ id: 'only', capability }] },
  });
  await box.settled(id, { status: ENDED });
  await caughtUp(box);
  return id;
}

describe('on text alone', () => {
  const box = useSignalbox();

  test('an agent is found the moment that it is registered, with each part of its score', async () => {
    await register(box, 'Payroll', 'Explains payslips and deductions.');
    const agent = await register(box, 'Benefits', 'Answers questions on staff cover.', {
      skill: { tags: ['pension'], examples: ['How much parental leave do I get?'] },
    });
    for (const q of ['my benefit', 'pensions', 'parental leave'])
      expect(await search(box.admin, q)).toEqual(['Benefits']);
    const { body } = await box.admin.rest('GET', '/agents/search?q=pension&limit=1');
    expect(body.items).toMatchObject([
      { agentId: agent.id, skillId: 'Benefits', reputation: 0.5, samples: 0, budgetFit: 1 },
    ]);
    expect(await box.admin.api.discovery.status.query()).toMatchObject({ state: 'off' });
  });

  test('when nothing fits the list is empty, and the near misses are kept for the planner', async () => {
    const text = 'Book a jazz quartet and a marquee for the staff summer party in Lisbon';
    for (const q of [text, '', '?!', '\0\\%_\'"']) expect(await search(box.admin, q)).toEqual([]);
    const found = await findCapabilities(box.platform, box.admin.caller.principal, { text, limit: 5 });
    expect(found).toMatchObject({
      fits: false,
      items: [{ capability: { agentName: 'Benefits' }, fits: false }],
    });
  });

  test.each(['q=a&limit=0', 'q=a&limit=many'])('?%s is refused', async (query) => {
    expect((await box.admin.rest('GET', `/agents/search?${query}`)).status).toBe(400);
  });

  test('a budget puts the affordable skill first', async () => {
    await register(box, 'Alpha', 'Proofreads drafts.', { costUsd: 0.4 });
    await register(box, 'Beta', 'Proofreads drafts.', { costUsd: 0.01 });
    expect(await search(box.admin, 'proofread', { budgetUsd: '0.05' })).toEqual(['Beta', 'Alpha']);
  });

  test('what a caller may not use is not found, not even as a near miss or an example', async () => {
    await register(box, 'Mergers', 'Values takeover targets.', {
      permittedRoles: ['admin'],
      skill: { examples: ['Value this target'] },
    });
    const requester = await box.person(['requester']);
    expect(await search(box.admin, 'takeover')).toEqual(['Mergers']);
    expect(
      (await findCapabilities(box.platform, requester.caller.principal, { text: 'takeover', limit: 5 }))
        .items,
    ).toEqual([]);
    expect((await requester.api.discovery.examples.query()).items.map(({ agentName }) => agentName)).toEqual([
      'Benefits',
    ]);
    expect((await requester.api.insights.catalog.query({ q: 'Mergers' })).items).toEqual([]);
  });

  test('an agent whose breaker is open is hidden from planners, and shown in the catalog', async () => {
    const { versionId } = await register(box, 'Lifts', 'Reports broken elevators.');
    await box.platform.db.instance.updateMany({ where: { versionId }, data: { state: 'open' } });
    box.platform.bus.publish('registry');
    expect(await search(box.admin, 'elevator')).toEqual([]);
    expect((await box.admin.api.insights.catalog.query({ q: 'elevator' })).items).toMatchObject([
      { name: 'Lifts', health: 'open' },
    ]);
  });

  test('a word is learned from two different requests, and forgotten with either', async () => {
    await register(box, 'Desk', 'Looks after the building.');
    await serve(box, 'Desk', 'The radiator is cold');
    await serve(box, 'Desk', 'The radiator is cold!');
    expect(await search(box.admin, 'radiator')).toEqual([]);
    const id = await serve(box, 'Desk', 'A radiator leaks upstairs');
    expect(await search(box.admin, 'radiator')).toEqual(['Desk']);
    expect(await search(box.admin, 'upstairs')).toEqual([]);

    await box.admin.api.runs.markWrong.mutate({ id });
    await caughtUp(box);
    expect(await search(box.admin, 'radiator')).toEqual([]);
  });
});

describe('with a model', () => {
  const box = useSignalbox(models.settings);

  test('meaning finds what words cannot, and only for those who may use it', async () => {
    await register(box, 'Tracker', 'Follows a shipment.');
    await register(box, 'Ledger', 'Runs the payroll.', { permittedRoles: ['admin'] });
    await caughtUp(box);
    const requester = await box.person(['requester']);
    expect(await search(requester, 'Where is my parcel?')).toEqual(['Tracker']);
    expect(await search(box.admin, 'When are wages due?')).toEqual(['Ledger']);
    expect(await search(requester, 'When are wages due?')).toEqual([]);
    expect(await search(box.admin, 'Will it rain?')).toEqual([]);
    expect(await box.admin.api.discovery.status.query()).toMatchObject({
      state: 'ready',
      model: 'topics',
      index: { done: 2, total: 2 },
    });
    expect(await requester.api.discovery.status.query()).toEqual({
      state: 'ready',
      model: null,
      reason: null,
      index: null,
    });
  });

  test('what was learned from a request is erased in the same transaction as the request', async () => {
    const { db } = box.platform;
    await register(box, 'Clinic', 'Books the dentist.');
    const runIds = [];
    for (const request of [
      'Prune the roses',
      'Weed our garden',
      'Feed roses monthly',
      'Water this garden daily',
    ])
      runIds.push(await serve(box, 'Clinic', request));
    expect(await search(box.admin, 'Roses for my garden')).toEqual(['Clinic']);
    expect(await search(box.admin, 'My teeth hurt')).toEqual(['Clinic']);

    await db.$transaction(async (tx) => {
      await tx.payload.deleteMany({ where: { runId: { in: runIds } } });
      expect(await tx.vector.count({ where: { learned: true } })).toBe(0);
      expect(await tx.vocabulary.count({ where: { sealed: { not: null } } })).toBe(0);
    });
    await caughtUp(box);
    expect(await search(box.admin, 'Roses for my garden')).toEqual([]);
  });

  test('the index keeps to its filter, and finds enough rows that pass it', async () => {
    const { db } = box.platform;
    const { id: agentId, versionId } = await register(box, 'Many', 'Has many skills.');
    const skills = await db.capability.createManyAndReturn({
      data: Array.from({ length: 400 }, (_, n) => ({
        agentId,
        versionId,
        key: `${n}`,
        family: agentId,
        name: '',
        description: '',
        timeoutMs: 1,
        withdrawn: true,
      })),
    });
    const around = (angle) =>
      Float32Array.from({ length: 384 }, (_, at) => [Math.cos(angle), Math.sin(angle)][at] ?? 0);
    const rows = skills.map(({ id }, n) => ({ id, embedding: `[${around(n / 200).join()}]` }));
    await db.$executeRaw`
      INSERT INTO "Vector" ("capabilityId", model, learned, digest, embedding)
      SELECT id, 'circle', false, '', embedding::vector FROM json_to_recordset(${JSON.stringify(rows)}::text::json) AS made (id uuid, embedding text)`;
    const ids = skills.map(({ id }) => id);
    const found = await nearestSkills(box.platform, {
      model: 'circle',
      vector: around(0),
      among: { except: ids.slice(0, 300) },
      also: [],
    });
    expect(found.map(({ capabilityId }) => ids.indexOf(capabilityId)).sort()).toEqual(
      [...ids.keys()].slice(300, 340),
    );
  });

  test('while the model fails, search runs on text and says so; then it recovers', async () => {
    models.failWith = 503;
    expect(await search(box.admin, 'a late shipment')).toEqual(['Tracker']);
    expect(await box.admin.api.discovery.status.query()).toMatchObject({
      state: 'failed',
      reason: expect.stringContaining('503'),
    });
    models.failWith = null;
    await expect.poll(() => search(box.admin, 'Has the courier come?')).toEqual(['Tracker']);
  });

  test('another model replaces the vectors in the background', async () => {
    const { principal } = box.admin.caller;
    await box.platform.closers.close();
    const platform = await start(loadConfig({ ...box.environment, SIGNALBOX_EMBEDDING_MODEL: 'second' }), {
      console: false,
    });
    try {
      const modelsStored = async () =>
        (await platform.db.vector.groupBy({ by: ['model'] })).map(({ model }) => model);
      await expect.poll(modelsStored).toEqual([expect.stringContaining('second')]);
      const { items } = await findCapabilities(platform, principal, { text: 'parcel', limit: 1 });
      expect(items).toMatchObject([{ capability: { agentName: 'Tracker' }, fits: true }]);
    } finally {
      await platform.closers.close();
    }
  });
});
