import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { Pool } from 'undici';
import { principalOfKey } from '../../server/access/api-keys';
import type { Caller } from '../../server/access/caller';
import { start } from '../../server/main';
import { loadConfig, type Environment } from '../../server/platform/config';
import { publicUrl, type Platform } from '../../server/platform/platform';

/** The settings of a new installation, and the function that deletes it. */
export interface Site {
  settings: Environment;
  remove(): Promise<void>;
}

export interface Installation extends Site {
  platform: Platform;
  admin: Caller;
  url: string;
  key: string;
}

async function onServer(serverUrl: string, sql: string): Promise<void> {
  const client = new pg.Client(serverUrl);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

/** A database of its own on the server in DATABASE_URL, or an embedded one when that is empty. */
export async function newSite(overrides: Environment = {}): Promise<Site> {
  const serverUrl = overrides.DATABASE_URL ?? process.env.DATABASE_URL;
  const name = `signalbox_bench_${randomBytes(6).toString('hex')}`;
  if (serverUrl) await onServer(serverUrl, `CREATE DATABASE ${name}`);
  const settings = {
    PORT: '0',
    SIGNALBOX_BOOTSTRAP_KEY: randomBytes(24).toString('hex'),
    SIGNALBOX_ALLOWED_NETWORKS: '127.0.0.0/8',
    SIGNALBOX_LOG_LEVEL: 'error',
    SIGNALBOX_EMBEDDING_MODEL: 'none',
    ...overrides,
    SIGNALBOX_DATA_DIR: overrides.SIGNALBOX_DATA_DIR ?? mkdtempSync(join(tmpdir(), 'signalbox-bench-')),
    DATABASE_URL: serverUrl && Object.assign(new URL(serverUrl), { pathname: name }).href,
  };
  return { settings, remove: () => removeSite(settings, serverUrl) };
}

/** Deletes the database and the data folder that `newSite` made. */
export async function removeSite(
  { DATABASE_URL, SIGNALBOX_DATA_DIR }: Environment,
  serverUrl = process.env.DATABASE_URL,
): Promise<void> {
  if (DATABASE_URL && serverUrl)
    await onServer(serverUrl, `DROP DATABASE ${new URL(DATABASE_URL).pathname.slice(1)} WITH (FORCE)`);
  if (SIGNALBOX_DATA_DIR) rmSync(SIGNALBOX_DATA_DIR, { recursive: true, force: true });
}

/** The whole product but the console, in this process, on a new site. */
export async function install(
  overrides: Environment = {},
  role: 'both' | 'web' = 'both',
): Promise<Installation> {
  const site = await newSite(overrides);
  const platform = await start(loadConfig(site.settings), { console: false, role });
  const key = site.settings.SIGNALBOX_BOOTSTRAP_KEY ?? '';
  const principal = await principalOfKey(platform, key);
  if (!principal) throw new Error('The bootstrap key was not installed.');
  return {
    settings: site.settings,
    platform,
    key,
    admin: { platform, principal },
    url: publicUrl(platform),
    remove: () => platform.closers.close().then(() => site.remove()),
  };
}

export function restOf({
  url,
  key,
}: Installation): (method: string, path: string, body?: object) => Promise<{ id: string; status?: string }> {
  const pool = new Pool(url);
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  return async (method, path, body) => {
    const reply = await pool.request({ method, path: `/api/v1${path}`, headers, body: JSON.stringify(body) });
    if (reply.statusCode >= 300) throw new Error(await reply.body.text());
    return (await reply.body.json()) as { id: string };
  };
}
