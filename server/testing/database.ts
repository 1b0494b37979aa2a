import { randomUUID } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { loadConfig } from '../platform/config';
import { packagePath } from '../platform/package-path';
import { openPlatform } from '../platform/platform';
import { template } from './template';

/** With this set, tests run on that PostgreSQL server, each in a database of its own. */
const SERVER = process.env.TEST_DATABASE_URL;
export const ON_POSTGRES = Boolean(SERVER);

/** PGlite takes many seconds to make a database, so tests copy one. */
export async function buildTemplate() {
  if (SERVER || existsSync(template)) return;
  mkdirSync(packagePath('.cache'), { recursive: true });
  const draft = mkdtempSync(`${template}-`);
  const platform = await openPlatform(loadConfig({ SIGNALBOX_DATA_DIR: draft }));
  await platform.closers.close();
  renameSync(draft, template);
}

async function onServer(sql) {
  const client = new pg.Client(SERVER);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

/** The settings for a fresh installation, and the function that deletes it. */
export async function freshDatabase({ empty = false } = {}) {
  const dataDir = mkdtempSync(join(tmpdir(), 'signalbox-test-'));
  const name = `signalbox_test_${randomUUID().replaceAll('-', '')}`;
  if (SERVER) await onServer(`CREATE DATABASE ${name}`);
  else if (!empty) cpSync(template, dataDir, { recursive: true });
  return {
    settings: {
      SIGNALBOX_DATA_DIR: dataDir,
      DATABASE_URL: SERVER ? Object.assign(new URL(SERVER), { pathname: name }).href : '',
    },
    async remove() {
      if (SERVER) await onServer(`DROP DATABASE ${name} WITH (FORCE)`);
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}
