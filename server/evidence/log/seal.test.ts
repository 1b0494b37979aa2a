import { expect, test } from 'vitest';
import { actorOf } from '../../domain/event';
import { checkpointText } from '../../domain/evidence/log';
import { emptyFrontier, extend, leafHash, rootOf } from '../../domain/evidence/merkle';
import { SYSTEM } from '../../domain/principal';
import { transaction } from '../../platform/transaction';
import { useSignalbox } from '../../testing/signalbox';
import { append, appendIn } from '../append';
import { canonicalJson } from '../digest';
import { followEvents } from '../follow';
import { isOurs } from '../signing-key';
import { seal } from './seal';
import { readCheckpoint } from './tree';

const box = useSignalbox();
const system = actorOf(SYSTEM);
const write = (stream) =>
  transaction(box.platform, (tx) => appendIn(tx, stream, { type: 'test.noted' }, system));
const leavesOf = async (stream) =>
  (await box.platform.db.leaf.findMany({ where: { stream }, orderBy: { index: 'asc' } })).map(({ entry }) =>
    JSON.parse(entry),
  );

test('a lone event is sealed with nothing after it to prompt the sealer', async () => {
  const { hash } = await write('test:lone');
  await expect.poll(() => leavesOf('test:lone')).toMatchObject([{ stream: hash, seq: 1, hash }]);
  const checkpoint = await readCheckpoint(box.platform.db);
  expect(await isOurs(box.platform, checkpointText(checkpoint), checkpoint)).toBe(true);
});

test('an idle log gets a newer checkpoint over the same root', async () => {
  const first = await seal(box.platform);
  await expect.poll(async () => (await seal(box.platform)).time > first.time).toBe(true);
  expect(await seal(box.platform)).toMatchObject({ size: first.size, root: first.root });
});

test('writers and sealers that race leave one tree that holds every head', async () => {
  const streams = ['test:a', 'test:b', 'test:c'];
  const writers = Array.from({ length: 30 }, async (_, index) => {
    await write(streams[index % 3]);
    await seal(box.platform);
  });
  await Promise.all(writers);
  const checkpoint = await seal(box.platform);
  for (const stream of streams) expect((await leavesOf(stream)).at(-1).seq).toBe(10);

  const frontier = emptyFrontier();
  const where = { index: { lt: checkpoint.size } };
  for (const { entry } of await box.platform.db.leaf.findMany({ where, orderBy: { index: 'asc' } })) {
    expect(entry).toBe(canonicalJson(JSON.parse(entry)));
    extend(frontier, { level: 0, hash: leafHash(entry) });
  }
  expect(rootOf(frontier)).toBe(checkpoint.root);
});

test('an event that commits after a higher id is sealed, and followed once', async () => {
  const { platform } = box;
  const followed = [];
  const follow = () =>
    followEvents(platform, 'test', ['test.late'], async (_tx, events) => void followed.push(...events));
  const [{ id }] = await platform.db.$queryRaw`SELECT nextval('"Event_id_seq"') AS id`;
  await write('test:overtaker');
  await Promise.all([seal(platform), follow()]);

  const row = append({ stream: 'test:late', seq: 0, hash: null }, { type: 'test.late' }, system, new Date());
  await platform.db.event.create({ data: { ...row, id, body: JSON.parse(row.body) } });
  await Promise.all([seal(platform), follow()]);
  await follow();
  expect(await leavesOf('test:late')).toMatchObject([{ hash: row.hash }]);
  expect(followed).toMatchObject([{ stream: 'test:late' }]);
});

test.each(['Event', 'Leaf'])('the database refuses to change or remove a row of %s', async (table) => {
  for (const sql of [`UPDATE "${table}" SET stream = 'x'`, `DELETE FROM "${table}"`, `TRUNCATE "${table}"`]) {
    await expect(box.platform.pool.query(sql)).rejects.toThrow('never changed or removed');
  }
});
