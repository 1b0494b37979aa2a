import { randomUUID } from 'node:crypto';
import { readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { claimRuns } from '../runs/claim';
import { committer } from '../runs/commit';
import { initialState } from '../runs/machine/state';
import { ON_POSTGRES, freshDatabase } from '../testing/database';
import { spawnSignalbox } from '../testing/process';
import { createBatcher } from './batcher';
import { loadConfig } from './config';
import { lookup } from './lookup';
import { maintainEmbedded } from './embedded/maintain';
import { openPlatform } from './platform';

const databases = [];
afterAll(() => Promise.all(databases.map((database) => database.remove())));
async function settings() {
  databases.push(await freshDatabase());
  return databases.at(-1).settings;
}

test.each([
  ['PORT', 'eighty'],
  ['PORT', '70000'],
  ['DATABASE_URL', 'mysql://localhost/db'],
  ['SIGNALBOX_PUBLIC_URL', 'signalbox.example.com'],
  ['SIGNALBOX_PUBLIC_URL', 'https://example.com/signalbox'],
  ['SIGNALBOX_BOOTSTRAP_KEY', 'short'],
  ['SIGNALBOX_ALLOWED_NETWORKS', '10.0.0.0/8,intranet'],
])('a wrong %s (%s) is named', (name, value) => {
  expect(() => loadConfig({ [name]: value })).toThrow(new RegExp(`^${name} must`));
});

test('the key file is private, and a missing or different one refuses to start', async () => {
  const [ours, theirs] = [loadConfig(await settings()), loadConfig({ ...(await settings()) })];
  await (await openPlatform(ours)).closers.close();
  expect(statSync(ours.keyFile).mode & 0o777).toBe(0o600);
  const original = readFileSync(ours.keyFile, 'utf8');

  renameSync(ours.keyFile, join(theirs.dataDir, 'moved.json'));
  await expect(openPlatform(ours)).rejects.toThrow(/SIGNALBOX_KEY_FILE/);
  writeFileSync(ours.keyFile, original.replace(/"[\w+/-]{20}/g, `"${'A'.repeat(20)}`));
  await expect(openPlatform(ours)).rejects.toThrow(/SIGNALBOX_KEY_FILE/);
  writeFileSync(ours.keyFile, original);
  await (await openPlatform(ours)).closers.close();
});

test('one bad item does not fail the others in its batch', async () => {
  const sizes = [];
  const halve = createBatcher({ maxSize: 10 }, async (items) => {
    sizes.push(items.length);
    if (items.includes(3)) throw new Error('odd');
    return items.map((item) => item / 2);
  });
  const results = await Promise.allSettled([2, 3, 4].map(halve));
  expect(results.map((result) => result.value ?? result.reason.message)).toEqual([1, 'odd', 2]);
  expect(sizes[0]).toBe(3);
});

test('lookups share a query, but never one that began before they were asked', async () => {
  const [queries, platform] = [[], {}];
  let [stored, finish] = ['old', null];
  const read = lookup(
    async (_platform, keys) => {
      const rows = keys.filter((key) => key !== 'none').map((key) => ({ key, stored }));
      if (queries.push(keys) === 1) await new Promise((resolve) => (finish = resolve));
      return rows;
    },
    ({ key }) => key,
  );
  const early = ['a', 'a', 'none'].map((key) => read(platform, key));
  await expect.poll(() => finish).not.toBeNull();
  stored = 'new';
  const late = read(platform, 'a');
  finish();
  expect((await Promise.all([...early, late])).map((row) => row?.stored)).toEqual([
    'old',
    'old',
    undefined,
    'new',
  ]);
  expect(queries).toEqual([['a', 'none'], ['a']]);
});

test.runIf(ON_POSTGRES)(
  'a run’s prepared statements keep no plan that scans a table which was small',
  async () => {
    const platform = await openPlatform(loadConfig(await settings()));
    onTestFinished(() => platform.closers.close());
    const { pool, byKey } = platform;
    await pool.query('ANALYZE');
    const state = initialState(randomUUID(), {}, 0);
    const change = { version: 0, state, headHash: '', events: [], payloads: [], journal: [], inboxIds: [] };
    await claimRuns(platform, []);
    await committer(platform)(change);

    // Used in turn, the pool has one connection, and so this is the one that holds them.
    const { rows } = await byKey.query(
      'SELECT name, statement, custom_plans::int FROM pg_prepared_statements ORDER BY 1',
    );
    expect(rows).toMatchObject([
      { name: 'claim', custom_plans: 0 },
      { name: 'commit', custom_plans: 0 },
    ]);
    for (const { statement } of rows) {
      const planOn = async (one) =>
        JSON.stringify((await one.query(`EXPLAIN (GENERIC_PLAN) ${statement}`)).rows);
      expect(await planOn(pool)).toContain('Seq Scan');
      expect(await planOn(byKey)).not.toContain('Seq Scan');
    }
  },
);

if (!ON_POSTGRES) {
  describe('the embedded database', () => {
    test('syncs each commit to disk, and analyses a table that has grown', async () => {
      const platform = await openPlatform(loadConfig(await settings()));
      const { pool, embedded } = platform;
      await pool.query('CREATE TABLE grown (n int)');
      const before = await embedded.fsyncCount();
      for (let n = 0; n < 5; n++) await pool.query('INSERT INTO grown SELECT generate_series(1, 100)');
      expect((await embedded.fsyncCount()) - before).toBeGreaterThanOrEqual(5);

      const counted = async () => {
        await maintainEmbedded(platform);
        return (await pool.query(`SELECT reltuples FROM pg_class WHERE relname = 'grown'`)).rows[0].reltuples;
      };
      await expect.poll(counted, { timeout: 15_000 }).toBe(500);
      await platform.closers.close();
    });

    test('refuses a second process on its folder', async () => {
      const shared = await settings();
      const platform = await openPlatform(loadConfig(shared));
      const second = spawnSignalbox(['serve'], shared);
      expect(await second.exited).toBe(1);
      expect(second.output()).toMatch(/Another Signalbox .*SIGNALBOX_DATA_DIR/s);
      expect(second.output()).toContain(shared.SIGNALBOX_DATA_DIR);
      await platform.closers.close();
    });
  });
}
