import { afterAll, beforeAll, expect, test } from 'vitest';
import { barrier } from '../testing/agents';
import { freshDatabase } from '../testing/database';
import { spawnSignalbox } from '../testing/process';
import { chainOf, useSkills } from '../testing/runs';

let database, server;
const box = { admin: { rest: async (...call) => (await server.ready).rest(...call) } };
const skill = useSkills(box);
const { rest } = box.admin;

beforeAll(async () => {
  database = await freshDatabase();
  server = spawnSignalbox(['serve'], database.settings);
});
afterAll(async () => {
  await server.stop('SIGKILL');
  await database.remove();
});

const start = async (...agents) =>
  (await rest('POST', '/runs', { request: 'Go', plan: chainOf(...agents) })).body.id;
const read = async (id) => (await rest('GET', `/runs/${id}`)).body;
const reaches = (id, expected) => expect.poll(() => read(id)).toMatchObject(expected);

test('after kill -9 every run carries on, and nothing that may have acted is sent again', async () => {
  const gates = { read: barrier(), action: barrier(), task: barrier() };
  const finished = await skill(() => 'first');
  const reading = await skill(() => (reading.calls.length === 1 ? gates.read.wait() : 'second'));
  const acting = await skill(() => gates.action.wait(), { idempotent: false, riskTier: 2 });
  const tasked = await skill(() => ({ working: gates.task.wait().then(() => 'paid') }), {
    idempotent: false,
    riskTier: 2,
  });
  const risky = await skill(() => 'unreached', { idempotent: false, riskTier: 3 });
  const runs = {
    reading: await start(finished, reading),
    acting: await start(acting),
    tasked: await start(tasked),
    waiting: await start(risky),
  };
  await Promise.all(Object.values(gates).map((gate) => gate.reached));
  await reaches(runs.waiting, { status: 'waiting_review' });
  // Commits are made in order, so once a later run has ended the task's id is stored.
  await expect
    .poll(() => tasked.requests.filter(({ method }) => method === 'POST').length)
    .toBeGreaterThan(3);
  await reaches(await start(await skill(() => 'done')), { status: 'completed' });

  await server.stop('SIGKILL');
  gates.task.release();
  server = spawnSignalbox(['serve'], database.settings);

  await reaches(runs.reading, { status: 'completed', answer: 'second' });
  await reaches(runs.acting, {
    status: 'waiting_review',
    reviews: [{ kind: 'unknown_outcome', state: 'open' }],
  });
  await reaches(runs.tasked, { status: 'completed', answer: 'paid' });
  expect(await read(runs.waiting)).toMatchObject({ status: 'waiting_review', reviews: [{ state: 'open' }] });
  expect([finished, reading, acting, tasked, risky].map(({ calls }) => calls.length)).toEqual([
    1, 2, 1, 1, 0,
  ]);
  expect(reading.calls[1].messageId).toBe(reading.calls[0].messageId);
});

test('a clean shutdown lets a call under way return, and the next start does the rest', async () => {
  const gate = barrier();
  const acting = await skill(() => gate.wait().then(() => 'saved'), { idempotent: false, riskTier: 2 });
  const next = await skill(() => 'told');
  const id = await start(acting, next);
  await gate.reached;

  const exited = server.stop('SIGTERM');
  await expect.poll(() => server.output()).toContain('Signalbox is stopping');
  gate.release();
  expect(await exited).toBe(0);
  server = spawnSignalbox(['serve'], database.settings);
  await reaches(id, { status: 'completed', answer: 'told' });
  expect([acting.calls.length, next.calls.length]).toEqual([1, 1]);
});
