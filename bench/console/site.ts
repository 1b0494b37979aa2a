import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { demoEndpoints } from '../../examples/company/endpoints';
import { sha256 } from '../../server/evidence/digest';
import { start } from '../../server/main';
import { loadConfig, type Config, type Environment } from '../../server/platform/config';
import { openPlatform, type Platform } from '../../server/platform/platform';
import { copyWaitingRun } from '../../server/testing/copy-waiting-run';
import { signIn } from '../support/browser';
import { newSite, removeSite } from '../support/installation';
import { spawnNode } from '../support/processes';
import { MEMBER, QUEUES, TEAMS, growCompany } from './company';
import { multiply } from './multiply';
import { makePatterns } from './originals';
import { findSubjects, type Subjects } from './subjects';

const HISTORY_MS = 365 * 86_400_000;
const RISE = 1.4;
/** One run in this many waits for a reviewer, beside those that the benchmark decides. */
const RUNS_PER_OPEN_ITEM = 500;
const SPARE_ITEMS = 100;

interface Kept {
  settings: Environment;
  schema: string;
  loadedUntil: number;
}

export type Who = 'admin' | 'member';

/** A loaded installation, served by a process of its own. */
export interface LoadedSite {
  runs: number;
  url: string;
  key: string;
  settings: Environment;
  subjects: Subjects;
  cookies: Record<Who, string>;
  close(): Promise<void>;
}

/** As `signalbox demo` has it. */
function configOf(settings: Environment): Config {
  return loadConfig({ ...settings, SIGNALBOX_DATA_DIR: join(settings.SIGNALBOX_DATA_DIR ?? '', 'demo') });
}

function schemaDigest(): string {
  const files = readdirSync('prisma/migrations', { recursive: true, encoding: 'utf8' });
  const migrations = files.filter((file) => file.endsWith('.sql')).sort();
  return sha256(...migrations.map((file) => readFileSync(join('prisma/migrations', file))));
}

async function stockQueue(platform: Platform, runs: number): Promise<void> {
  const { db, pool } = platform;
  const where = { kind: 'approval', state: 'open' } as const;
  const missing = SPARE_ITEMS + runs / RUNS_PER_OPEN_ITEM - (await db.review.count({ where }));
  const { id } = await db.review.findFirstOrThrow({
    where: { ...where, clockOffsetMs: 0 },
    orderBy: { dueAt: 'desc' },
  });
  if (missing >= 1) await copyWaitingRun(platform, id, Math.floor(missing));
  // Their clocks are stopped, so that a database that is kept does not find them all expired.
  await pool.query(
    `UPDATE "Review" SET "alarmAt" = NULL, "expiresAt" = now() + interval '1 day' WHERE "closedAt" IS NULL`,
  );
  await pool.query(
    `UPDATE "Review" r SET "teamId" = t.id, "queueKey" = 'queue-' || t.n % ${QUEUES} FROM bench.team t
     WHERE r."closedAt" IS NULL AND r."queueKey" = 'general' AND t.n = abs(hashtext(r.id::text)) % ${TEAMS}`,
  );
}

/** Loads the history, or on a kept site the runs that it would have had since, so that the last hour is never empty. */
async function addHistory({ pool }: Platform, loadedUntil: number, runs: number): Promise<number> {
  const [first, to] = [loadedUntil === 0, Date.now()];
  const stretch = first
    ? { from: to - HISTORY_MS, to, rise: RISE, runs }
    : { from: loadedUntil, to, rise: 1, runs: Math.floor((runs * RISE * (to - loadedUntil)) / HISTORY_MS) };
  if (stretch.runs === 0) return loadedUntil;
  const db = await pool.connect();
  try {
    await db.query('BEGIN');
    if (first) await makePatterns(db);
    await multiply(db, stretch, first);
    await db.query('COMMIT');
    if (first) await db.query('VACUUM ANALYZE');
    return to;
  } finally {
    db.release(true);
  }
}

async function newCompany(dataDir: string | undefined): Promise<Kept> {
  if (dataDir) mkdirSync(dataDir, { recursive: true });
  const site = await newSite({ SIGNALBOX_DEMO_HISTORY: 'off', SIGNALBOX_DATA_DIR: dataDir });
  try {
    const company = await start(configOf(site.settings), { console: false, demo: demoEndpoints });
    await growCompany(company).finally(() => company.closers.close());
    return { settings: site.settings, schema: schemaDigest(), loadedUntil: 0 };
  } catch (error) {
    await site.remove();
    throw error;
  }
}

async function prepare(
  runs: number,
  folder: string | undefined,
): Promise<{ kept: Kept; subjects: Subjects }> {
  const dataDir =
    folder && resolve(folder, `${process.env.DATABASE_URL ? 'postgresql' : 'embedded'}-${runs}`);
  const file = dataDir && join(dataDir, 'site.json');
  let kept = file && existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as Kept) : null;
  if (kept && kept.schema !== schemaDigest()) {
    await removeSite(kept.settings);
    kept = null;
  }
  if (!kept?.loadedUntil) console.error(`Loading ${runs.toLocaleString('en-US')} runs…`);
  kept ??= await newCompany(dataDir);
  const save = (): void => void (file && writeFileSync(file, JSON.stringify(kept), { mode: 0o600 }));
  save();
  const platform = await openPlatform(configOf(kept.settings));
  try {
    kept.loadedUntil = await addHistory(platform, kept.loadedUntil, runs);
    save();
    await stockQueue(platform, runs);
    return { kept, subjects: await findSubjects(platform) };
  } finally {
    await platform.closers.close();
  }
}

/** Loads a site, or finds it in the folder `keep`. The function that it returns starts serving it. */
export async function loadSite(runs: number, keep?: string): Promise<() => Promise<LoadedSite>> {
  const { kept, subjects } = await prepare(runs, keep);
  const { settings } = kept;
  return async () => {
    const server = spawnNode(['bin/signalbox.js', 'demo'], settings, /is ready at/);
    async function close(): Promise<void> {
      await server.stop();
      if (!keep) await removeSite(settings);
    }
    try {
      const url = (await server.ready).replace(/^.* at /, '');
      const { passwords } = JSON.parse(
        readFileSync(join(configOf(settings).dataDir, 'demo.json'), 'utf8'),
      ) as {
        passwords: { admin: string };
      };
      const cookies = {
        admin: await signIn(url, 'admin@example.com', passwords.admin),
        member: await signIn(url, MEMBER.email, MEMBER.password),
      };
      return { runs, url, key: settings.SIGNALBOX_BOOTSTRAP_KEY ?? '', settings, subjects, cookies, close };
    } catch (error) {
      await close();
      throw error;
    }
  };
}
