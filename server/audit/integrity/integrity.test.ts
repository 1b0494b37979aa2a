import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { afterAll, expect, test } from 'vitest';
import { seal } from '../../evidence/log/seal';
import { tamper } from '../../testing/evidence';
import { noticesOf } from '../../testing/reviews';
import { useSignalbox } from '../../testing/signalbox';
import { outsideOf } from './outside';
import { publishCheckpoint } from './publish';

const hook = { status: 200, received: [] };
const receiver = createServer(async (request, response) => {
  hook.received.push(await json(request));
  response.writeHead(hook.status).end();
});
await once(receiver.listen(0, '127.0.0.1'), 'listening');
afterAll(() => void receiver.close());
const box = useSignalbox({
  SIGNALBOX_CHECKPOINT_WEBHOOK: `http://127.0.0.1:${receiver.address().port}`,
  SIGNALBOX_LOG_LEVEL: 'silent',
});

async function grow() {
  await box.person(['requester']);
  const checkpoint = await seal(box.platform);
  await publishCheckpoint(box.platform);
  return checkpoint;
}
const status = () => box.admin.api.evidence.integrity.query();
const problems = async () =>
  (await box.admin.api.evidence.checkNow.mutate()).alerts.map(({ problem }) => problem);

test('checkpoints reach the folder and the webhook, and a sound log raises no alarm', async () => {
  const { root } = await grow();
  const { folder } = outsideOf(box.platform);
  expect(
    readdirSync(folder)
      .filter((name) => name.endsWith('.jsonl'))
      .map((name) => readFileSync(join(folder, name), 'utf8'))
      .join(),
  ).toContain(root);
  expect(hook.received.map((checkpoint) => checkpoint.root)).toContain(root);
  expect(await problems()).toEqual([]);
  expect((await status()).checkedAt).not.toBeNull();
});

test('a webhook that fails is shown, and gets the checkpoint later', async () => {
  hook.status = 503;
  await grow();
  expect((await status()).publishError).toContain('503');
  hook.status = 200;
  await expect.poll(() => publishCheckpoint(box.platform).then(status)).toMatchObject({ publishError: null });
});

test('a restored older backup alerts once, though the log has since grown past where it was', async () => {
  const auditor = await box.person(['auditor']);
  await seal(box.platform);
  const TABLES = ['Event', 'Leaf', 'LogHead', 'EventCursor'];
  const lock = `SELECT pg_advisory_xact_lock(hashtextextended('cursor:sealer', 0))`;
  await tamper(box, lock, ...TABLES.map((table) => `CREATE TABLE "Old${table}" AS TABLE "${table}"`));
  await grow();
  await tamper(
    box,
    lock,
    ...TABLES.flatMap((table) => [`DELETE FROM "${table}"`, `INSERT INTO "${table}" TABLE "Old${table}"`]),
  );
  await box.person(['requester']);
  await grow();

  expect(await problems()).toEqual([expect.stringContaining('An older backup was restored')]);
  expect(await noticesOf(auditor)).toMatchObject([{ kind: 'integrity', path: '/evidence/integrity' }]);
  const [{ id }] = (await status()).alerts;
  await expect(auditor.api.evidence.acknowledge.mutate({ id })).rejects.toThrow('does not allow');
  await box.admin.api.evidence.acknowledge.mutate({ id });
  expect((await status()).alerts).toMatchObject([{ acknowledged: true }]);
});

test('a changed leaf alerts, and a tree that was rewritten is not signed again', async () => {
  await tamper(box, `UPDATE "Leaf" SET entry = replace(entry, '"seq":', '"seq":1') WHERE index = 0`);
  expect(await problems()).toContain('Leaf 0 of the log was changed or removed.');

  await tamper(
    box,
    `SELECT pg_advisory_xact_lock(hashtextextended('cursor:sealer', 0))`,
    `UPDATE "Leaf" SET hashes = overlay(hashes PLACING sha256('x') FROM length(hashes) - 31)`,
  );
  await box.person(['requester']);
  await expect(seal(box.platform)).rejects.toThrow('differ from the checkpoint');
  expect((await box.admin.rest('GET', '/evidence/bundle')).body.message).toContain('Nothing can be sealed');
});
